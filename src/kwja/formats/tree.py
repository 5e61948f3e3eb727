"""The dependency tree of each sentence, for a terminal."""

from collections.abc import Iterator

from rich.cells import cell_len

from kwja.document import BasePhrase, Document, Sentence
from kwja.formats.knp import comment_line
from kwja.meaning.outline import CASES, Outline

_ARROWS = {"D": "─", "P": "P", "A": "A", "I": "I"}
_WIDEST = 40  # columns that the arcs of a very long sentence may take
_LONGEST_NAME = 24  # characters


def to_tree(document: Document) -> str:
    outline = Outline(document)
    return "".join(comment_line(sentence) + "".join(_rows(sentence, outline)) + "\n" for sentence in document.sentences)


def _notes(unit: BasePhrase, outline: Outline) -> Iterator[str]:
    """Its links, each with the name of its target."""
    if event := outline.event(unit):
        yield from (f"{case}:{_shorten(event.name(case))}" for case in event.arguments)
    for link in unit.links:
        if link.label not in CASES:
            yield f"{link.label}:{_shorten(outline.name(link.target))}"
    for link in unit.discourse:
        if isinstance(link.target, BasePhrase):
            yield f"{link.label}:{link.target.head.text}"


def _shorten(name: str) -> str:
    """A long clause keeps its end, where its predicate is."""
    return " ".join((name if len(name) <= _LONGEST_NAME else "…" + name[1 - _LONGEST_NAME :]).split())


def _rows(sentence: Sentence, outline: Outline) -> Iterator[str]:
    """A base phrase stands one step left of its parent, and its line runs down into the parent's left side."""
    units = sentence.base_phrases
    texts = {unit: unit.text.replace("\t", " ") for unit in units}
    depth: dict[BasePhrase | None, int] = {None: -1}
    for unit in reversed(units):
        depth[unit] = depth[unit.parent] + 1
    deepest = min(max(depth.values()), _WIDEST // 2)
    width = min(max(map(cell_len, texts.values())), _WIDEST)
    entities = {entity.words[-1]: f"[{entity.label} {entity.text}]" for entity in sentence.entities}
    waiting: list[BasePhrase] = []  # the parents that have a line open
    for unit in units:
        cells = ["  "] * (deepest + 1)
        has_children = bool(waiting) and waiting[-1] is unit
        if has_children:
            waiting.pop()
        own = max(deepest - depth[unit], 0)
        cells[:own] = ["──"] * own
        if has_children and own:
            cells[own - 1] = "─┴"
        has_sibling = bool(waiting) and waiting[-1] is unit.parent
        cells[own] = _ARROWS[unit.dependency_type] + ("●" if unit.parent is None else "┤" if has_sibling else "┐")
        for parent in waiting[:deepest]:
            if (column := deepest - depth[parent] - 1) > own:
                cells[column] = " │"
        if unit.parent and not has_sibling:
            waiting.append(unit.parent)
        notes = [entities[word] for word in unit.words if word in entities] + list(_notes(unit, outline))
        yield f"{' ' * (width - cell_len(texts[unit]))}{texts[unit]}{''.join(cells)}  {' '.join(notes)}".rstrip() + "\n"
