"""The dependency tree of each sentence, for a terminal."""

from collections.abc import Iterator

from rich.cells import cell_len

from kwja.document import BasePhrase, Document, Link, Sentence
from kwja.formats.knp import comment_line

_ARROWS = {"D": "─", "P": "P", "A": "A", "I": "I"}
_WIDEST = 40  # columns that the arcs of a very long sentence may take


def to_tree(document: Document) -> str:
    return "".join(comment_line(sentence) + "".join(_rows(sentence)) + "\n" for sentence in document.sentences)


def describe(link: Link) -> str:
    return f"{link.label}:{link.target if isinstance(link.target, str) else link.target.head.text}"


def _rows(sentence: Sentence) -> Iterator[str]:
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
        notes = [entities[word] for word in unit.words if word in entities] + list(
            map(describe, unit.links + unit.discourse)
        )
        yield f"{' ' * (width - cell_len(texts[unit]))}{texts[unit]}{''.join(cells)}  {' '.join(notes)}".rstrip() + "\n"
