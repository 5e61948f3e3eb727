"""Word normalization: an operation for each character that turns a colloquial or old spelling into the standard one."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kwja.document import Document, Word
from kwja.features.arrays import Array, Arrays
from kwja.lexicon import conjugated, dictionary, kana, sudachi
from kwja.lexicon.old_kanji import modernize
from kwja.tasks.base import Items, Stretch
from kwja.tasks.heads import Head
from kwja.text.folding import fold_grapheme, tidy
from kwja.text.graphemes import graphemes
from kwja.text.layout import Passage

_OPERATIONS = ("KEEP", "DELETE", "VOICED", "SMALL", "PROLONG", "PROLONG-E", "OLD", "OLD-LONG")
NORMALIZATION = Head("normalization", _OPERATIONS, "character")
NAME = "normalization"
HEADS = (NORMALIZATION,)
GIVEN: tuple[str, ...] = ()
KEEP, DELETE, VOICED, SMALL, PROLONG, PROLONG_E, OLD, OLD_LONG = range(len(NORMALIZATION.labels))

_CLIPPED = re.compile(r"っ(?<=[\u3400-\u9fff]っ)(?![ぁ-ヺ\u3400-\u9fff])")  # 高っ！: no standard spelling stops there
_CLIPPED_KANA = re.compile(r"っ(?<=[ぁ-ゔ]っ)(?![ぁ-ヺー\u3400-\u9fff])")  # さむっ！, if it leaves an adjective's stem
_DRAWLED_DEMONSTRATIVE = re.compile("[こそど][ー〜](?![ー〜]*[んっ])")  # そーだ lengthens no そだ
# Standard spellings that look like drawl or old kana: the っ of a past form or of っけ, and a つ that doubles nothing.
_STANDARD = re.compile("(?<=[^っ])っ(?=[たてけ])|つ(?![かきくけこさそたちてとぱぴぷぺぽ])")
_PROLONGED = "ー〜"
_DELETABLE = frozenset(_PROLONGED + "っッぁぃぅぇぉァィゥェォあいうえおアイウエオ")
_LONG_VOWELS = {"あ": "あ", "い": "い", "う": "う", "え": "い", "お": "う"}
# The kana of before 1946: 思ふ, ゐる, 言つた; and before the う of a long vowel, さう, でせう.
_OLD_KANA = {
    OLD: dict(zip("はひふへほゐゑをぢづつやゆよ", "わいうえおいえおじずっゃゅょ", strict=True)),
    OLD_LONG: kana.LONG_O | {"は": "お", "せ": "しょ", "け": "きょ"},
}


def _result(operation: int, character: str, previous: str) -> str | None:
    """What an operation makes of a character; None where it does not apply."""
    if operation == KEEP:
        return character
    folded = fold_grapheme(character)
    if operation == DELETE:
        return "" if previous and folded in _DELETABLE else None
    if operation in _OLD_KANA:
        return _OLD_KANA[operation].get(folded)
    if operation in (VOICED, SMALL):
        return (kana.UNVOICED if operation == VOICED else kana.LARGE).get(folded)
    vowel = kana.VOWEL_OF.get(kana.to_hiragana(previous))
    if folded not in _PROLONGED or vowel is None:
        return None
    long_vowel = _LONG_VOWELS[vowel] if operation == PROLONG else "え"
    return long_vowel if previous in kana.VOWEL_OF else kana.to_katakana(long_vowel)


def apply(characters: Sequence[str], operations: Sequence[int]) -> str:
    """The standard spelling of one word. An operation that does not apply keeps the character."""
    standard = ""
    for character, operation in zip(map(tidy, characters), operations, strict=True):
        result = _result(operation, character, standard[-1:])
        standard += character if result is None else result
    return standard


def operations_for(surface: str, standard: str) -> list[int] | None:
    """The operations that turn one into the other, keeping as early as it can; None if there are none."""
    characters = [tidy(character) for character in graphemes(surface)]
    if "".join(characters) == standard:
        return [KEEP] * len(characters)
    paths: dict[int, list[int]] = {0: []}  # by how much of `standard` they have made
    for character in characters:
        extended: dict[int, list[int]] = {}
        for made, path in paths.items():
            for operation in range(len(NORMALIZATION.labels)):
                result = _result(operation, character, standard[max(made - 1, 0) : made])
                if result is not None and standard.startswith(result, made):
                    extended.setdefault(made + len(result), [*path, operation])
        paths = extended
    return paths.get(len(standard))


def _word_operations(word: Word) -> list[int]:
    return operations_for(word.text, word.standard) or [KEEP] * len(graphemes(word.text))


def targets(stretch: Stretch) -> Arrays:
    words = [word for sentence in stretch.sentences for word in sentence.words]
    return NORMALIZATION.one_of(
        [NORMALIZATION.labels[operation] for word in words for operation in _word_operations(word)]
    )


def _likeliest(folded: str, outputs: Arrays) -> Array:
    best: Array = outputs[NORMALIZATION.name].argmax(-1)
    best[[match.start() for match in _STANDARD.finditer(folded)]] = KEEP
    return best


def _mistaken_for_old(passage: Passage, bounds: Sequence[int], best: Array) -> list[int]:
    """Where the model sees old kana, unless a word of the passage can be nothing else. Most text is modern."""
    places: list[int] = (best >= OLD).nonzero()[0].tolist()
    for place in places:
        following = bisect_right(bounds, place)
        word = slice(bounds[following - 1], bounds[following])
        written, standard = passage.folded[word], apply(passage.graphemes[word], best[word].tolist())
        is_mended = dictionary.lookup(modernize(standard)) and not dictionary.lookup(written)
        if passage.folded[place] in "ゐゑ" or (is_mended and not _may_be_particle(passage.folded, place)):
            return []
    return places


def _may_be_particle(folded: str, place: int) -> bool:
    return folded[place] in "はへ" and sudachi.tokens_from(folded, place)[0].tags[0] == "助詞"


def swallowed_particles(passage: Passage, starts_word: Array, outputs: Arrays) -> list[int]:
    """Those that the model takes for the ending of an old verb, as in 損はない."""
    best = _likeliest(passage.folded, outputs)
    places = _mistaken_for_old(passage, starts_word.nonzero()[0].tolist(), best) if best.max() >= OLD else []
    return [place for place in places if _may_be_particle(passage.folded, place)]


def decode(stretch: Stretch, outputs: Arrays) -> None:
    best = _likeliest(stretch.passage.folded, outputs)
    best[[match.start() for match in _CLIPPED.finditer(stretch.passage.folded)]] = DELETE
    for match in _CLIPPED_KANA.finditer(stretch.passage.folded):
        start = stretch.bounds[bisect_right(stretch.bounds, match.start()) - 1]
        if conjugated.is_adjective_stem(stretch.passage.folded[start : match.start()]):
            best[match.start()] = DELETE
    for match in _DRAWLED_DEMONSTRATIVE.finditer(stretch.passage.folded):
        if (
            best[match.end() - 1] == DELETE
            and stretch.bounds[bisect_right(stretch.bounds, match.start()) - 1] == match.start()
        ):
            best[match.end() - 1] = PROLONG
    for start, end in stretch.own_words:
        best[start:end] = KEEP
    if not best.any():
        return
    best[_mistaken_for_old(stretch.passage, stretch.bounds, best)] = KEEP
    operations, words = best.tolist(), (word for sentence in stretch.sentences for word in sentence.words)
    for word, (start, end) in zip(words, pairwise(stretch.bounds), strict=True):
        if any(operations[start:end]):
            word.standard = apply(stretch.passage.graphemes[start:end], operations[start:end])


def _edits(document: Document) -> Iterator[tuple[int, int]]:
    for word in document.words:
        yield from (edit for edit in enumerate(_word_operations(word), word.start) if edit[1] != KEEP)


def items(document: Document) -> Items:
    return {"normalization": set(_edits(document))}


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS
