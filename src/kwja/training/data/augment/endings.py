"""The ways in which a casual sentence ends: commands, requests, plain negatives and the like."""

import random
from typing import NamedTuple

from kwja.document import Link, Sentence
from kwja.training.data.augment.editing import conjugate, named_words, respell, sync
from kwja.training.data.augment.predicates import CHA, TE, can_command, function_word, mark_predicate

_COMMAND, _PAST, _PRESENT, _NEGATIVE = "モダリティ-命令", "時制:過去", "時制:非過去", "否定表現"
_OF_THE_ENDING = ("時制", "モダリティ", "敬語", _NEGATIVE, "動態述語", "状態述語")


class _Ending(NamedTuple):
    weight: float
    form: str  # of the verb
    words: tuple[tuple[str, str], ...]  # the lemma and the form of each that follows it
    features: tuple[str, ...]
    particles: str  # one of which may come last


_STATED = "よ ね な わ よ ね し けど"
_ENDINGS = (
    _Ending(7, "命令形", (), (_COMMAND,), "よ"),
    _Ending(0.5, "基本連用形", (("なさる", "命令形"),), (_COMMAND,), "よ"),
    _Ending(1.5, "基本形", (("な", "*"),), ("モダリティ-禁止", _NEGATIVE), "よ"),
    _Ending(1, "基本形", (("の", "*"),), (_PRESENT,), "よ"),
    _Ending(1, "基本形", (("んだ", "基本形"),), (_PRESENT,), "よ ね けど"),
    _Ending(1, "タ形", (("んだ", "基本形"),), (_PAST,), "よ ね けど"),
    _Ending(1, "タ形", (), (_PAST,), _STATED + " じゃん"),
    _Ending(1, TE, (), ("モダリティ-依頼Ａ",), "ね よ"),
    _Ending(0.5, "省略意志形", (), ("モダリティ-意志",), "よ"),
    _Ending(2, TE, (("いる", "基本形"),), (_PRESENT,), _STATED + " の じゃん"),
    _Ending(1, TE, (("いる", "タ形"),), (_PAST,), _STATED),
    _Ending(0.7, TE, (("いる", "未然形"), ("ない", "基本形")), (_PRESENT, _NEGATIVE), _STATED),
    _Ending(
        0.3,
        TE,
        (("いる", "未然形"), ("られる", "未然形"), ("ない", "基本形")),
        (_PRESENT, _NEGATIVE, "可能表現"),
        "よ",
    ),
    _Ending(1.5, TE, (("しまう", "基本形"),), (_PRESENT,), _STATED),
    _Ending(2, TE, (("しまう", "タ形"),), (_PAST,), _STATED),
    _Ending(1, TE, (("おく", "基本形"),), (_PRESENT,), "ね よ わ"),
    _Ending(1, TE, (("おく", TE),), ("モダリティ-依頼Ａ",), "ね よ"),
    _Ending(0.5, TE, (("おく", "タ形"),), (_PAST,), "よ"),
    _Ending(0.4, TE, (("おく", "命令形"),), (_COMMAND,), "よ"),
    _Ending(5, "未然形", (("ない", "基本形"),), (_PRESENT, _NEGATIVE), _STATED),
    _Ending(1, "未然形", (("ない", "タ形"),), (_PAST, _NEGATIVE), _STATED),
    _Ending(1, "未然形", (("ない", "音便条件形２"),), (_NEGATIVE,), "ね"),
    _Ending(0.5, "未然形", (("ない", CHA),), (_NEGATIVE,), "ね"),
)


def end_anew(sentence: Sentence, rng: random.Random) -> None:
    """Give a last verb that has only ます or ください after it one of the endings of casual speech."""
    unit = sentence.base_phrases[-1]
    place = max((index for index, word in enumerate(unit.words) if word.pos == "動詞"), default=-1)
    verb, tail = unit.words[place], [word for word in unit.words[place + 1 :] if word.pos != "特殊"]
    if (
        not (can_command(verb) and unit.has("動態述語") and unit.words[place + 1 :][: len(tail)] == tail)
        or any(word.lemma not in ("ます", "いる", "くださる", "下さる") or word is unit.head for word in tail)
        or not named_words(sentence).isdisjoint([verb, *tail])
    ):
        return
    subjects = [link.target for link in unit.links if link.label == "ガ"]
    has_subject = any(each in sentence.base_phrases for each in subjects)
    endings = [
        ending
        for ending in _ENDINGS
        if not (ending.features[0].startswith("モダリティ") and (has_subject or unit.has("可能表現")))
    ]
    ending = rng.choices(endings, [ending.weight for ending in endings])[0]
    is_suru = ending.form == "未然形" and verb.conjugation_type in ("サ変動詞", "ザ変動詞")
    if not conjugate(verb, "基本連用形" if is_suru else ending.form):
        return
    words = [function_word(*each) for each in ending.words]
    if rng.random() < 0.4:
        words.append(function_word(rng.choice(ending.particles.split()), "*"))
    unit.words[place + 1 : place + 1 + len(tail)] = words
    kept = [feature for feature in unit.features if not feature.startswith(_OF_THE_ENDING)]
    is_state = any(lemma == "ない" for lemma, _ in ending.words)
    unit.features = list(dict.fromkeys([*kept, *ending.features, "状態述語" if is_state else "動態述語"]))
    if ending.features[0] in (_COMMAND, "モダリティ-禁止", "モダリティ-依頼Ａ"):
        unit.links = [link for link in unit.links if link.label != "ガ"] + [Link("ガ", "読者")]
    if ending.form == "命令形" and unit.words[-1].text == "。" and rng.random() < 0.5:
        respell(unit.words[-1], "！")
        unit.words[-1].subpos = "記号"
    mark_predicate(unit)
    sync(sentence)
