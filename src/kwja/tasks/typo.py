"""Typo correction: each character is kept, deleted or replaced, and may have a string inserted before it.

REPLACE:x and INSERT:x are each factored into whether and which, so that the large vocabulary of x is scored only
where an edit is likely.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

import numpy as np

from kwja.document import Edit
from kwja.features.arrays import Array, Arrays, log_softmax
from kwja.tasks.heads import Head

OPERATION = Head("operation", ("KEEP", "DELETE", "REPLACE"), "character")
INSERTS = Head("inserts", ("NOTHING", "INSERT"), "character")
REPLACEMENT = Head("replacement", ())  # the labels of these two are the model's vocabulary
INSERTION = Head("insertion", ())
HEADS = (OPERATION, INSERTS, REPLACEMENT, INSERTION)
KEEP, DELETE, REPLACE = range(3)

JAPANESE = "ぁ-ゖァ-ヺー々\u3400-\u9fff"
_ALL_JAPANESE = re.compile(f"[{JAPANESE}]*")
_DIGITS = "0-9〇一二三四五六七八九十百千万億兆"
# URLs, code spans and numbers. Latin text is safe in any case, as only Japanese characters are ever edited.
_PROTECTED = re.compile(rf"(?:https?://|www\.)[^ 、。「」()]+|`[^`]{{1,200}}`|[!-~]+(?: [!-~]+)*|[{_DIGITS}]{{2,}}")
_APART = 2  # characters
_NUMERAL = re.compile(f"[{_DIGITS}]")


def shared_length(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def trim(start: int, wrong: str, right: str) -> Edit:
    """The least edit that turns `wrong` into `right`, as late as it can stand: equal errors get equal labels."""
    prefix = shared_length(wrong, right)
    wrong, right = wrong[prefix:], right[prefix:]
    suffix = shared_length(wrong[::-1], right[::-1])
    return Edit(start + prefix, start + prefix + len(wrong) - suffix, right[: len(right) - suffix])


def diff(wrong: str, right: str) -> list[Edit]:
    whole = trim(0, wrong, right)
    if whole.end - whole.start <= 3 and len(whole.replacement) <= 3:
        return [whole] if wrong != right else []
    matcher = SequenceMatcher(None, wrong[whole.start : whole.end], whole.replacement, autojunk=False)
    return [
        Edit(whole.start + start, whole.start + end, whole.replacement[right_start:right_end])
        for tag, start, end, right_start, right_end in matcher.get_opcodes()
        if tag != "equal"
    ]


def targets(length: int, edits: Sequence[Edit], vocabulary: dict[str, int]) -> Arrays:
    """Rows are tokens: the start mark, the characters, and the end mark, before which a string may be inserted."""
    operations = np.zeros((length + 2, len(OPERATION.labels)), dtype=bool)
    operations[1:-1, KEEP] = True
    inserts = np.zeros((length + 2, len(INSERTS.labels)), dtype=bool)
    inserts[1:, 0] = True
    rows = [(0, 0, 0)]  # token, replacement, insertion; the padding id is left out of the loss
    for edit in edits:
        for token in range(edit.start + 1, edit.end + 1):
            character = edit.replacement[token - edit.start - 1 :][:1]
            operations[token] = np.arange(len(OPERATION.labels)) == (REPLACE if character else DELETE)
            if character:
                rows.append((token, vocabulary.get(character, 0), 0))
        if inserted := edit.replacement[edit.end - edit.start :]:
            inserts[edit.end + 1] = (False, True)
            rows.append((edit.end + 1, 0, vocabulary.get(inserted, 0)))
    positions, replacements, insertions = np.array(rows, dtype=np.int32).T
    chosen = {f"{REPLACEMENT.name}.index": replacements, f"{INSERTION.name}.index": insertions}
    return OPERATION.gold(operations) | INSERTS.gold(inserts) | chosen | {"positions": positions}


def suspects(outputs: Arrays, threshold: float) -> Array:
    """The tokens that may be part of an edit as sure as `threshold`; none if there can be no such edit."""
    doubts = 1 - np.exp(np.minimum(*(log_softmax(outputs[head.name])[:, 0] for head in (OPERATION, INSERTS))))
    doubts[0] = 0
    return np.flatnonzero((doubts > min(threshold, 0.3)) & (doubts.max() > threshold)).astype(np.int32)


def decode(outputs: Arrays, positions: Array, strings: Sequence[str]) -> list[Edit]:
    """Neighbouring operations form one edit, which is as sure as the least sure of them."""
    operations, inserts = (np.exp(log_softmax(outputs[head.name][positions])) for head in (OPERATION, INSERTS))
    replacements, insertions = (np.exp(log_softmax(outputs[head.name])) for head in (REPLACEMENT, INSERTION))
    steps = []
    for row, index in enumerate((positions - 1).tolist()):
        if inserts[row, 1] > 0.3:
            steps.append(Edit(index, index, strings[insertions[row].argmax()], inserts[row, 1] * insertions[row].max()))
        if operations[row, KEEP] > 0.7 or index + 2 == len(outputs[OPERATION.name]):
            continue
        delete = Edit(index, index + 1, "", operations[row, DELETE])
        replacement = strings[replacements[row].argmax()]
        replace = Edit(index, index + 1, replacement, operations[row, REPLACE] * replacements[row].max())
        steps.append(max(delete, replace, key=lambda step: step.confidence))
    edits: list[Edit] = []
    for step in steps:
        if edits and edits[-1].end == step.start:
            last = edits.pop()
            step = Edit(
                last.start, step.end, last.replacement + step.replacement, min(last.confidence, step.confidence)
            )
        edits.append(Edit(step.start, step.end, step.replacement, min(float(step.confidence), 1.0)))
    return edits


def without_rivals(edits: Iterable[Edit]) -> list[Edit]:
    """In order. Edits that stand close mostly mend the same typo in different ways, so only the surest is kept."""
    kept, taken = [], set[int]()
    for edit in sorted(edits, key=lambda edit: -edit.confidence):
        if taken.isdisjoint(range(edit.start, edit.end + 1)):
            kept.append(edit)
            taken.update(range(edit.start - _APART, edit.end + _APART + 1))
    return sorted(kept, key=lambda edit: edit.start)


def may_change(wrong: str, right: str) -> bool:
    return wrong != right and bool(_ALL_JAPANESE.fullmatch(wrong + right)) and not _NUMERAL.search(wrong)


def permitted(folded: str, edits: list[Edit], own_words: Iterable[tuple[int, int]] = ()) -> list[Edit]:
    """Those that change Japanese into Japanese, and touch no URL, code, number or word of the user's dictionary."""
    if not edits:
        return edits
    inside = np.zeros(len(folded) + 1, dtype=bool)  # of the places between characters
    for start, end in [*(match.span() for match in _PROTECTED.finditer(folded)), *own_words]:
        inside[start + 1 : end] = True
    return [
        edit
        for edit in edits
        if may_change(folded[edit.start : edit.end], edit.replacement) and not inside[edit.start : edit.end + 1].any()
    ]


def minimum_edits(source: str, target: str) -> Counter[tuple[str, str]]:
    """The single-character edits of a shortest alignment, by content: what the paper's F1 counts."""
    span = trim(0, source, target)
    source, target = source[span.start : span.end], span.replacement
    costs = np.add.outer(np.arange(len(source) + 1), np.arange(len(target) + 1))
    for i, j in np.ndindex(len(source), len(target)):
        costs[i + 1, j + 1] = min(costs[i, j] + (source[i] != target[j]), costs[i, j + 1] + 1, costs[i + 1, j] + 1)
    edits: Counter[tuple[str, str]] = Counter()
    i, j = len(source), len(target)
    while i or j:
        if i and j and costs[i, j] == costs[i - 1, j - 1] + (source[i - 1] != target[j - 1]):
            i, j = i - 1, j - 1
            edits[source[i], target[j]] += source[i] != target[j]
        elif i and costs[i, j] == costs[i - 1, j] + 1:
            i -= 1
            edits[source[i], ""] += 1
        else:
            j -= 1
            edits["", target[j]] += 1
    return +edits
