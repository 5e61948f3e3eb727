"""The 61 base phrase features, clause ends and clause heads among them."""

import numpy as np

from kwja.document import Document, Sentence, Word
from kwja.features.arrays import Array, Arrays
from kwja.tasks.base import Items, Window
from kwja.tasks.heads import Head


def _family(prefix: str, values: str) -> tuple[str, ...]:
    return tuple(prefix + value for value in values.split())


_CLAUSE_ENDS = ("節-区切", "節-区切:補文", "節-区切:連体修飾")
CLAUSE_HEAD = "節-主辞"
_LABELS = (
    *_family("用言:", "動 形 判"),
    "体言",
    *_family("非用言格解析:", "動 形"),
    *_family("時制:", "過去 非過去"),
    "否定表現",
    *_family("モダリティ-", "疑問 意志 勧誘 命令 禁止 評価:弱 評価:強 認識-推量 認識-蓋然性 認識-証拠性 依頼Ａ 依頼Ｂ"),
    "SM-主体",
    *_family("レベル:", "A A- B B+ B- C"),
    *("係:ノ格", "修飾", "状態述語", "動態述語", "可能表現"),
    *_family("敬語:", "尊敬表現 謙譲表現 丁寧表現"),
    "時間",
    *_family("節-機能-", "原因・理由 目的 条件 逆接 条件-逆条件 時間経過-前 時間経過-後 時間経過-同時"),
    *_family("節-機能疑-", "原因・理由 目的 条件 逆接 条件-逆条件"),
    *_family("節-前向き機能-", "原因・理由 原因・理由-逆 目的 条件 否定条件 対比 逆接"),
    *_CLAUSE_ENDS,
    CLAUSE_HEAD,
)
FEATURES = Head("phrase_features", _LABELS, "base_phrase", True)
NAME = "phrase_features"
HEADS = (FEATURES,)
GIVEN = ("chunks",)
_MAYBE_PURPOSE = "節-機能疑-目的"
_KEYS = [label.partition(":")[0] for label in _LABELS]
_FIRST_END = FEATURES.index[_CLAUSE_ENDS[0]]


def known_features(features: list[str]) -> list[str]:
    """Those in the inventory. KNP adds the trigger as a value (節-機能-条件:〜ば), which is dropped."""
    labels = [feature if feature in FEATURES.index else feature.partition(":")[0] for feature in features]
    return [label for label in labels if label in FEATURES.index]


def columns(*keys: str) -> list[int]:
    return [index for index, key in enumerate(_KEYS) if key in keys]


def targets(window: Window) -> Arrays:
    return FEATURES.some_of([base_phrase.features for base_phrase in window.base_phrases])


def decode(window: Window, outputs: Arrays) -> None:
    for sentence, rows in window.base_phrase_spans():
        logits = outputs[FEATURES.name][rows]
        chosen: list[dict[str, int]] = [{} for _ in sentence.base_phrases]
        found_rows, found_columns = np.nonzero(logits[:, :_FIRST_END] > 0)
        for row, column in zip(found_rows.tolist(), found_columns.tolist(), strict=True):
            rival = chosen[row].setdefault(_KEYS[column], column)
            if rival != column and logits[row, column] > logits[row, rival]:
                chosen[row][_KEYS[column]] = column
        for base_phrase, by_key in zip(sentence.base_phrases, chosen, strict=True):
            if _MAYBE_PURPOSE in by_key and _is_place(base_phrase.head):
                del by_key[_MAYBE_PURPOSE]  # KNP marks anything before 行く so, and the models have learnt that
            base_phrase.features = [_LABELS[column] for column in by_key.values()]
        _mark_clauses(sentence, logits[:, _FIRST_END:])


def _is_place(word: Word) -> bool:
    return word.subpos in ("地名", "組織名") or (word.subpos == "普通名詞" and "場所" in word.semantics)


def _mark_clauses(sentence: Sentence, logits: Array) -> None:
    """A clause ends with a phrase, the last one always, and has one head."""
    base_phrases = sentence.base_phrases
    rows = logits.tolist()
    start = 0
    for index, base_phrase in enumerate(base_phrases):
        ends = rows[index][:-1]
        if index == len(base_phrases) - 1 or (max(ends) > 0 and base_phrases[index + 1].starts_phrase):
            base_phrase.features.append(_CLAUSE_ENDS[ends.index(max(ends))])
            base_phrases[max(range(start, index + 1), key=lambda row: rows[row][-1])].features.append(CLAUSE_HEAD)
            start = index + 1


def items(document: Document) -> Items:
    found: Items = {}
    for base_phrase in document.base_phrases:
        for feature in base_phrase.features:
            found.setdefault(f"phrase_features/{feature}", set()).add((base_phrase.start, base_phrase.end))
    return found | {"phrase_features_micro": {(name, span) for name, spans in found.items() for span in spans}}


def marked(document: Document) -> tuple[Head, ...]:
    return HEADS if any(unit.has("体言", "用言") for unit in document.base_phrases) else ()
