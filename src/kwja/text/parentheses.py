"""Parentheses. The corpora cut them out into sentences of their own, so the word model reads text that way too.

`cut` does so before the analysis, and `splice_all` puts them back into their hosts after it.
"""

from typing import NamedTuple

from kwja.document import BasePhrase, Sentence, Word

_OPENING, _CLOSING = ("(", "（"), (")", "）")
_WEEKDAYS = dict(zip("月火水木金土日", ("げつ", "か", "すい", "もく", "きん", "ど", "にち"), strict=True))
_OF_A_PREDICATE = ("用言", "時制", "レベル", "状態述語")
_OF_A_CLAUSE = ("節-区切", "節-主辞")
_OF_THE_LAST_WORDS = ("節-区切", "係")


class Aside(NamedTuple):
    sentence: Sentence
    opening: Word
    closing: Word
    after: Word  # the word before the opening parenthesis


def cut(sentence: Sentence) -> list[Aside]:
    """Take the outermost parentheses out of a sentence that has only words yet. One that starts it stays."""
    words = sentence.words
    spans: list[tuple[int, int]] = []
    unclosed = []
    for index, word in enumerate(words):
        if word.text in _OPENING:
            unclosed.append(index)
        elif word.text in _CLOSING and unclosed:
            start = unclosed.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, index))
    if not spans:
        return []
    first_visible = next(index for index, word in enumerate(words) if not word.text.isspace())
    asides, position = [], 0
    sentence.words = []
    for start, end in spans:
        inside = words[start + 1 : end]
        if start > first_visible and not all(word.text.isspace() for word in inside):
            asides.append(Aside(Sentence(inside), words[start], words[end], words[start - 1]))
            sentence.words += words[position:start]
            _read_weekday(words[start - 1], inside)
            for word, subpos in ((words[start], "括弧始"), (words[end], "括弧終")):  # the model will not see them
                word.reading = word.lemma = word.text
                word.pos, word.subpos, word.semantics = "特殊", subpos, f"代表表記:{word.text}/{word.text}"
            position = end + 1
    sentence.words += words[position:]
    return asides


def _read_weekday(before: Word, inside: list[Word]) -> None:
    """The model will not see the date that tells 17日(水) from water."""
    follows_date = before.text.endswith("日") or before.text[-1].isdecimal()
    if follows_date and (len(inside) == 1 or inside[1].text in ("・", "祝")):
        inside[0].reading = inside[0].reading or _WEEKDAYS.get(inside[0].text, "")


def _splice(host: Sentence, asides: list[Aside]) -> dict[BasePhrase, BasePhrase]:
    """Put analysed asides back, in order. Gives the base phrases that have handed their clause end to another."""
    if not asides:
        return {}
    following = {aside.after: aside for aside in asides}
    for entity in host.entities:
        entity.words = _with_asides(entity.words[:-1], following) + entity.words[-1:]
    pending, host.base_phrases = host.base_phrases[::-1], []
    moved = {}
    while pending:
        base_phrase = pending.pop()
        anchor = next((word for word in base_phrase.words if word in following), None)
        if anchor is None:
            host.base_phrases.append(base_phrase)
            continue
        pieces = _insert(base_phrase, following.pop(anchor))
        pending += reversed(pieces)
        if pieces[-1] is not base_phrase and pieces[-1].ends_clause:
            moved[base_phrase] = pieces[-1]
    host.words = [word for base_phrase in host.base_phrases for word in base_phrase.words]
    _merge_entities(host, asides)
    return moved


def _with_asides(words: list[Word], following: dict[Word, Aside]) -> list[Word]:
    joined = []
    for word in words:
        joined.append(word)
        while aside := following.get(joined[-1]):
            joined += [aside.opening, *aside.sentence.words, aside.closing]
    return joined


def _insert(host: BasePhrase, aside: Aside) -> list[BasePhrase]:
    """The base phrases that stand for `host` with the aside in it."""
    inner = aside.sentence.base_phrases
    root = inner[-1]
    _make_part_of_clause(inner)
    inner[0].words = [aside.opening, *inner[0].words]
    root.words = [*root.words, aside.closing]
    split = host.words.index(aside.after) + 1
    front, tail = host.words[:split], host.words[split:]
    if host.head in tail:
        prefix = BasePhrase(front, front[-1], host.starts_phrase, parent=host)
        host.words, host.starts_phrase, root.parent = tail, False, host
        return [prefix, *inner, host]
    # The aside takes over the particles, and shares its host's parent: the host's own arc stays as it was.
    host.words = front
    root.words += tail
    root.parent, root.dependency_type = host.parent, host.dependency_type
    host.parent = host.parent or root
    root.features += [feature for feature in host.features if feature.startswith(_OF_THE_LAST_WORDS)]
    host.features = [feature for feature in host.features if not feature.startswith(_OF_THE_LAST_WORDS)]
    root.discourse, host.discourse = host.discourse, []
    return [host, *inner]


def _make_part_of_clause(base_phrases: list[BasePhrase]) -> None:
    for base_phrase in base_phrases:
        base_phrase.features = [feature for feature in base_phrase.features if not feature.startswith(_OF_A_CLAUSE)]
        base_phrase.discourse = []
    root = base_phrases[-1]
    if "用言:判" in root.features and all(word.pos != "判定詞" for word in root.words):
        # A bare noun is a predicate only at the end of a sentence.
        root.features = [feature for feature in root.features if not feature.startswith(_OF_A_PREDICATE)]
        for word in root.words:
            word.features = ()


def _merge_entities(host: Sentence, asides: list[Aside]) -> None:
    """An aside's entity gives way where it lies within one of the host's, or would end in the same base phrase."""
    place = {word: index for index, base_phrase in enumerate(host.base_phrases) for word in base_phrase.words}
    covered = {word for entity in host.entities for word in entity.words}
    by_place = {place[entity.words[-1]]: entity for entity in host.entities}
    for aside in asides:
        for entity in aside.sentence.entities:
            if entity.words[-1] not in covered:
                by_place.setdefault(place[entity.words[-1]], entity)
    host.entities = [by_place[index] for index in sorted(by_place)]


def splice_all(asides: dict[Sentence, list[Aside]]) -> None:
    """Put back the asides of each sentence of a document. Discourse relations follow the clause ends that move."""
    moved: dict[BasePhrase, BasePhrase] = {}
    for host, own in asides.items():
        moved |= _splice(host, own)
    for sentence in asides:
        for base_phrase in sentence.base_phrases:
            for link in base_phrase.discourse:
                while link.target in moved:
                    link.target = moved[link.target]
            base_phrase.discourse = [
                link
                for link in base_phrase.discourse
                if isinstance(link.target, BasePhrase) and link.target.ends_clause
            ]
