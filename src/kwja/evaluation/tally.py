"""Counting right, predicted and gold items into F1 scores."""

from collections.abc import Hashable
from statistics import mean

from kwja.tasks.base import Items, Unscored


class Tally:
    """Scores named GROUP/NAME are averaged into GROUP, over those that the gold has."""

    def __init__(self) -> None:
        self.counts: dict[str, tuple[int, int, int]] = {}

    def add(self, name: str, right: int, predicted: int, gold: int) -> None:
        before = self.counts.get(name, (0, 0, 0))
        self.counts[name] = (before[0] + right, before[1] + predicted, before[2] + gold)

    def compare(self, predicted: Items, gold: Items, suffix: str = "") -> None:
        for name in gold | predicted:
            ours, theirs = predicted.get(name, set()), gold.get(name, set())
            if unscored := {item[0] for item in theirs if isinstance(item, Unscored)}:
                ours, theirs = _without(ours, unscored), _without(theirs, unscored)
            self.add(name + suffix, len(ours & theirs), len(ours), len(theirs))

    def scores(self) -> dict[str, float]:
        groups: dict[str, list[float]] = {}
        for name, (right, predicted, gold) in self.counts.items():
            if gold:
                groups.setdefault(name.partition("/")[0], []).append(200 * right / (predicted + gold))
        return {name: round(mean(values), 2) for name, values in groups.items()}


def _without(items: set[Hashable], starts: set[int]) -> set[Hashable]:
    return {item for item in items if not (isinstance(item, tuple) and item[0] in starts)}
