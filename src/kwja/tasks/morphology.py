"""Parts of speech and conjugation."""

from functools import lru_cache

import numpy as np

from kwja.document import Document, Word
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.lexicon import grammar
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
_MISFIT_PENALTY = 12.0  # not infinite, as odd spellings (カワイイ) fit no form


def targets(window: Window) -> Arrays:
    return (
        POS.one_of([f"{word.pos}-{word.subpos}" for word in window.words])
        | TYPE.one_of([word.conjugation_type for word in window.words])
        | FORM.one_of([word.conjugation_form for word in window.words])
    )


def decode(window: Window, outputs: Arrays) -> None:
    tags, types, forms = (outputs[head.name][window.first_word :] for head in HEADS)
    best = zip(tags.argmax(-1).tolist(), types.argmax(-1).tolist(), forms.argmax(-1).tolist(), strict=True)
    for row, (word, choice) in enumerate(zip(window.words[window.first_word :], best, strict=True)):
        if not _agree(word.standard, *choice):
            choice = _best_that_agrees(word, tags[row], types[row], forms[row])
        word.pos, word.subpos = _TAGS[choice[0]]
        word.conjugation_type, word.conjugation_form = TYPE.labels[choice[1]], FORM.labels[choice[2]]


@lru_cache(maxsize=1 << 13)
def _agree(surface: str, tag: int, conjugation_type: int, form: int) -> bool:
    if surface.isspace() != (tag == _BLANK):
        return False
    if not _INFLECTS[tag]:
        return conjugation_type == form == 0
    return grammar.fits(surface, TYPE.labels[conjugation_type], FORM.labels[form])


_PAIRS = [pair for pair in grammar.CONJUGATION_IDS if pair != ("*", "*")]
_PAIR_TYPES = np.array([TYPE.index[conjugation_type] for conjugation_type, _ in _PAIRS])
_PAIR_FORMS = np.array([FORM.index[form] for _, form in _PAIRS])


@lru_cache(maxsize=1 << 10)
def _penalties(surface: str) -> Array:
    return np.array([0 if grammar.fits(surface, *pair) else _MISFIT_PENALTY for pair in _PAIRS], dtype=np.float32)


def _best_that_agrees(word: Word, tags: Array, types: Array, forms: Array) -> tuple[int, int, int]:
    if word.standard.isspace():
        return _BLANK, 0, 0
    tags, types, forms = log_softmax(tags), log_softmax(types), log_softmax(forms)
    pair_scores = types[_PAIR_TYPES] + forms[_PAIR_FORMS] - _penalties(word.standard[-10:])
    pair = pair_scores.argmax()
    totals = tags + np.where(_INFLECTS, pair_scores[pair], types[0] + forms[0])
    totals[_BLANK] = -np.inf
    tag = int(totals.argmax())
    return (tag, int(_PAIR_TYPES[pair]), int(_PAIR_FORMS[pair])) if _INFLECTS[tag] else (tag, 0, 0)


def items(document: Document) -> Items:
    names = {"pos": "pos", "subpos": "subpos", "conjugation_type": TYPE.name, "conjugation_form": FORM.name}
    return {
        name: {(word.start, word.end, getattr(word, field)) for word in document.words} for field, name in names.items()
    }


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS if any((word.pos, word.subpos) in grammar.POS_IDS for word in document.words) else ()
