"""Parts of speech and conjugation."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from kwja.document import Document, Word
from kwja.features.arrays import Array, Arrays
from kwja.lexicon import conjugated, grammar, sudachi
from kwja.tasks.base import Items, Window
from kwja.tasks.heads import Head

_TAGS = tuple(grammar.POS_IDS)
POS = Head("pos", tuple(f"{pos}-{subpos}" for pos, subpos in _TAGS), "word")
TYPE = Head("conjugation_type", grammar.TYPES, "word")
FORM = Head("conjugation_form", grammar.FORMS, "word")
NAME = "morphology"
HEADS = (POS, TYPE, FORM)
GIVEN: tuple[str, ...] = ()

_INFLECTS = np.array([grammar.inflects(*tag) for tag in _TAGS])
_BLANK = _TAGS.index(("特殊", "空白"))
_MISFIT_PENALTY = 15.0  # not infinite, as odd spellings (カワイイ) fit no form
_UNLISTED_PENALTY = 11.0  # for a lemma that is in no dictionary


def targets(window: Window) -> Arrays:
    return (
        POS.one_of([f"{word.pos}-{word.subpos}" for word in window.words])
        | TYPE.one_of([word.conjugation_type for word in window.words])
        | FORM.one_of([word.conjugation_form for word in window.words])
    )


def decode(window: Window, outputs: Arrays) -> None:
    tags, types, forms = (outputs[head.name] for head in HEADS)
    best = zip(tags.argmax(-1).tolist(), types.argmax(-1).tolist(), forms.argmax(-1).tolist(), strict=True)
    for row, (word, choice) in enumerate(zip(window.words, best, strict=True)):
        if not _agree(word.standard, *choice) or _is_clipped(word):
            choice = _best_that_agrees(word, tags[row], types[row], forms[row])
        word.pos, word.subpos = _TAGS[choice[0]]
        word.conjugation_type, word.conjugation_form = TYPE.labels[choice[1]], FORM.labels[choice[2]]
        if word.pos == "動詞" and word.standard.startswith(("いって", "いった")) and _is_going(window.words, row):
            word.conjugation_type = "子音動詞カ行促音便形"


def _is_going(words: Sequence[Word], row: int) -> bool:
    """いった is of いく, いう or いる. Sudachi leans so far to いう that its いく can be believed."""
    before, after = (
        "".join([word.standard for word in part]) for part in (words[max(row - 4, 0) : row], words[row : row + 4])
    )
    token = sudachi.tokens_from(before + after, len(before))[0]
    return token.reading == "いっ" and token.tags[4] == "五段-カ行"


@lru_cache(maxsize=1 << 13)
def _agree(surface: str, tag: int, conjugation_type: int, form: int) -> bool:
    """Whether these tags make a real word of it."""
    if surface.isspace() != (tag == _BLANK):
        return False
    if not _INFLECTS[tag]:
        return conjugation_type == form == 0 and not _plain_penalty(surface)
    return not _penalty(surface, _TAGS[tag][0], TYPE.labels[conjugation_type], FORM.labels[form])


def _is_clipped(word: Word) -> bool:
    """高っ！ and さむっ！ are adjectives, though their standard spellings could be nouns."""
    return word.text[-1] == "っ" and (word.standard[-1] > "ヿ" or conjugated.is_adjective_stem(word.standard))


def _plain_penalty(surface: str) -> float:
    """New nouns are common, so only one that ends as a conjugated word does is doubted."""
    return _UNLISTED_PENALTY if "ぁ" <= surface[-1] <= "ん" and not conjugated.is_plain_word(surface) else 0


def _penalty(surface: str, pos: str, conjugation_type: str, form: str) -> float:
    if not grammar.fits(surface, conjugation_type, form):
        return _MISFIT_PENALTY
    lemma = conjugated.lemma_of(surface, pos, conjugation_type, form)
    return 0 if conjugated.is_listed(lemma, pos, conjugation_type) else _UNLISTED_PENALTY


_PAIRS = [pair for pair in grammar.CONJUGATION_IDS if pair != ("*", "*")]
_PAIR_TYPES = np.array([TYPE.index[conjugation_type] for conjugation_type, _ in _PAIRS])
_PAIR_FORMS = np.array([FORM.index[form] for _, form in _PAIRS])
_INFLECTING, _PLAIN = np.flatnonzero(_INFLECTS), np.setdiff1d(np.flatnonzero(~_INFLECTS), _BLANK)


def _best_that_agrees(word: Word, tags: Array, types: Array, forms: Array) -> tuple[int, int, int]:
    """Tries the model's choices from the likeliest down, until no penalty could be made up for."""
    surface = word.standard
    if surface.isspace():
        return _BLANK, 0, 0
    tag = int(_PLAIN[tags[_PLAIN].argmax()])
    doubt = _UNLISTED_PENALTY if _is_clipped(word) else _plain_penalty(surface)
    best, choice = tags[tag] + types[0] + forms[0] - doubt, (tag, 0, 0)
    scores = (tags[_INFLECTING, None] + types[_PAIR_TYPES] + forms[_PAIR_FORMS]).ravel()
    rivals = np.flatnonzero(scores > max(best, scores.max() - _MISFIT_PENALTY - 1))
    for rival in rivals[np.argsort(-scores[rivals], kind="stable")].tolist():
        if scores[rival] <= best:
            break
        tag, pair = int(_INFLECTING[rival // len(_PAIRS)]), rival % len(_PAIRS)
        score = scores[rival] - _penalty(surface, _TAGS[tag][0], *_PAIRS[pair])
        if score > best:
            best, choice = score, (tag, int(_PAIR_TYPES[pair]), int(_PAIR_FORMS[pair]))
    return choice


def items(document: Document) -> Items:
    names = {"pos": "pos", "subpos": "subpos", "conjugation_type": TYPE.name, "conjugation_form": FORM.name}
    return {
        name: {(word.start, word.end, getattr(word, field)) for word in document.words} for field, name in names.items()
    }


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS if any((word.pos, word.subpos) in grammar.POS_IDS for word in document.words) else ()
