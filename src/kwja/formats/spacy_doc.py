"""An analysis as a spaCy Doc. Needs the `spacy` extra; docs/spacy.md says what goes where."""

from collections.abc import Iterator
from typing import Any

from spacy.lang.ja import Japanese
from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.vocab import Vocab, create_vocab

from kwja.document import Document, Word
from kwja.formats import universal
from kwja.lexicon.kana import to_katakana
from kwja.meaning.outline import Outline

# Their values are plain data, which DocBin can store.
Token.set_extension("arguments", default={}, force=True)
Token.set_extension("event", default=None, force=True)
_SAFE_FEATURE = str.maketrans("|=,", "｜＝，")


def to_doc(document: Document, vocab: Vocab | None = None) -> Doc:
    """Its text is the document's own, so a corrected word keeps its typo, and has the correction as its norm."""
    tokens = {token.word: token for sentence in document.sentences for token in universal.tokens(sentence)}
    texts, spaces, words = (
        zip(*pieces, strict=True) if (pieces := list(_pieces(document.text, tokens))) else ((), (), ())
    )
    place = {word: index for index, word in enumerate(words) if word}
    arcs = list(_arcs(words, tokens, place))
    doc = Doc(
        create_vocab("ja", Japanese.Defaults) if vocab is None else vocab,
        words=list(texts),
        spaces=list(spaces),
        heads=[head for head, _ in arcs],
        deps=[relation for _, relation in arcs],
        lemmas=[word.lemma if word else text for text, word in zip(texts, words, strict=True)],
        pos=[
            tokens[word].upos if word else "SPACE" if text.isspace() else "X"
            for text, word in zip(texts, words, strict=True)
        ],
        tags=[_tag(word) if word else "" for word in words],
        morphs=[_morphology(word) if word else "" for word in words],
    )
    for word, index in place.items():
        doc[index].norm_ = word.standard or word.text

    def span(own: list[Word], label: str | None) -> Span | None:
        indices = [place[word] for word in own if word in place]
        return Span(doc, indices[0], indices[-1] + 1, label or "") if indices else None

    doc.set_ents([found for entity in document.entities if (found := span(entity.words, entity.label))])
    outline = Outline(document)
    groups = {chain: f"chain_{number}" for number, chain in enumerate(outline.chains)}
    for chain, key in groups.items():
        spans = [found for mention in chain.mentions if (found := span(mention.words, mention.label))]
        attributes = {"name": chain.name, "label": chain.label, "exophor": chain.exophor}
        doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attributes)
    for event in outline.events:
        if event.base_phrase.head not in place:
            continue
        arguments: dict[str, list[dict[str, Any]]] = {case: [] for case in event.arguments}
        for case, fillers in event.arguments.items():
            for filler in fillers:
                found = span(filler.mention.words, None) if filler.mention else None
                start, end = (found.start, found.end) if found else (None, None)
                arguments[case].append(
                    {"name": filler.name, "start": start, "end": end, "chain": filler.chain and groups[filler.chain]}
                    | {"omitted": filler.omitted, "confidence": filler.confidence}
                )
        token = doc[place[event.base_phrase.head]]
        token._.arguments = arguments
        token._.event = {name: getattr(event, name) for name in ("lemma", "kind", "voice", "tense", "negated")}
    return doc


def _pieces(text: str, tokens: dict[Word, universal.Token]) -> Iterator[tuple[str, bool, Word | None]]:
    """Each token's text, whether a space follows, and its word. What lies between words is a token without one."""
    position = 0
    words = [word for word in tokens if word.start < word.end]  # not those that a correction inserted
    for word, limit in zip(words, [*(word.start for word in words[1:]), len(text)], strict=False):
        if position < word.start:
            yield text[position : word.start], False, None
        is_spaced = word.end < limit and text[word.end] == " "
        yield text[word.start : word.end], is_spaced, word
        position = word.end + is_spaced
    if position < len(text):
        yield text[position:], False, None


def _arcs(
    words: tuple[Word | None, ...], tokens: dict[Word, universal.Token], place: dict[Word, int]
) -> Iterator[tuple[int, str]]:
    """A blank leans on the word before it, or at the start on the one after."""
    neighbour = min(place.values(), default=0)
    for index, word in enumerate(words):
        if word is None:
            yield neighbour, "dep" if neighbour != index else "ROOT"
            continue
        neighbour, parent = index, tokens[word].parent
        while parent and parent not in place:
            parent = tokens[parent].parent
        yield (place[parent], tokens[word].relation) if parent else (index, "ROOT")


def _tag(word: Word) -> str:
    return word.pos if word.subpos == "*" else f"{word.pos}-{word.subpos}"


def _morphology(word: Word) -> str:
    """Under the keys that spaCy's own Japanese and GiNZA use."""
    features = {"Reading": to_katakana(word.reading).translate(_SAFE_FEATURE)}
    if word.conjugation_type != "*":
        features["Inflection"] = f"{word.conjugation_type};{word.conjugation_form}"
    return "|".join(f"{key}={value}" for key, value in features.items() if value)
