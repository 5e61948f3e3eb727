"""A picture of a document: readings as ruby, entities, dependency arcs above the text, and other links below it."""

from collections.abc import Iterator
from html import escape
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len

from kwja.document import BasePhrase, Document, Link, Sentence, Word
from kwja.formats.tree import describe
from kwja.lexicon.readings import KANJI

STYLE = """<style>
.kwja{font:20px/1.3 "Hiragino Sans","Noto Sans CJK JP","Yu Gothic",sans-serif;color:#1d232b;background:#fff;padding:8px}
.kwja section{overflow-x:auto;padding:10px 0;border-bottom:1px solid #e3e6ea}
.kwja svg{display:block;font-size:12px;fill:none;stroke-width:1.4;max-width:none}
.kwja text{fill:currentColor;stroke:#fff;stroke-width:9;stroke-linejoin:round;paint-order:stroke;text-anchor:middle}
.kwja path{stroke:currentColor}
.kwja .row{display:flex;width:max-content;white-space:pre}
.kwja .unit{display:flex;flex:none;box-sizing:border-box;justify-content:center;align-items:flex-end;margin:0 3px;
padding:13px 0;border-radius:6px;background:#f1f3f6}
.kwja .unit:target{outline:2px solid #d9822b}
.kwja .word{flex:none;text-align:center;position:relative}
.kwja rt{font-size:10px;color:#5c6672}
.kwja .entity{background:linear-gradient(#0b7a75,#0b7a75) bottom/100% 2px no-repeat}
.kwja .entity b{position:absolute;left:0;top:calc(100% + 1px);font:600 8px/10px sans-serif;color:#0b7a75}
.kwja .dependency{color:#5c6672}.kwja .argument{color:#1f5fbf}.kwja .bridging{color:#2e7d32}
.kwja .coreference{color:#c2362b}.kwja .discourse{color:#7b3fb3}
</style>"""
HEAD = f'<!doctype html>\n<html lang="ja"><meta charset="utf-8"><title>kwja</title>\n{STYLE}\n'
TAIL = "</html>\n"
_KINDS = {"ノ": "bridging", "=": "coreference"}
_STEP, _MARGIN, _PADDING = 17, 3, 12  # pixels


class _Arc(NamedTuple):
    source: float
    target: float
    label: str
    kind: str
    anchor: str = ""


def to_html(document: Document) -> str:
    """A fragment, to stand after STYLE."""
    anchors = {
        unit: f"{sentence.id}-{index}"
        for sentence in document.sentences
        for index, unit in enumerate(sentence.base_phrases)
    }
    sections = "".join(_section(sentence, anchors) for sentence in document.sentences)
    return f'<div class="kwja" lang="ja">{sections}</div>\n' if sections else ""


def _has_ruby(word: Word) -> bool:
    return word.reading != word.standard and (word.subpos == "数詞" or KANJI.search(word.text) is not None)


def _word_width(word: Word) -> int:
    return max(11 * cell_len(word.text), 5 * cell_len(word.reading) + 2 if _has_ruby(word) else 0, 10)


def _section(sentence: Sentence, anchors: dict[BasePhrase, str]) -> str:
    """Boxes get fixed widths, so that the arcs meet them in any font and without a script."""
    units = sentence.base_phrases
    inside = set(units)
    widths = [_unit_width(unit, inside) for unit in units]
    edges = list(accumulate((width + 2 * _MARGIN for width in widths), initial=0))
    middles = {unit: (left + right) / 2 for unit, left, right in zip(units, edges, edges[1:], strict=False)}
    above = [
        _Arc(middles[unit] + 5, middles[unit.parent] - 5, unit.dependency_type.strip("D"), "dependency")
        for unit in units
        if unit.parent
    ]
    below = [arc for unit in units for arc in _links(unit, middles, anchors)]
    labels = {word: "" if at else entity.label for entity in sentence.entities for at, word in enumerate(entity.words)}
    boxes = "".join(_box(unit, anchors[unit], width, labels) for unit, width in zip(units, widths, strict=True))
    row = f'<div class="row">{boxes}</div>'
    return f"<section>{_svg(above, edges[-1], up=True)}{row}{_svg(below, edges[-1], up=False)}</section>"


def _box(unit: BasePhrase, anchor: str, width: int, entities: dict[Word, str]) -> str:
    words, title = "".join(_word(word, entities.get(word)) for word in unit.words), escape(" ".join(unit.features))
    return f'<div class="unit" id="{escape(anchor)}" style="width:{width}px" title="{title}">{words}</div>'


def _outside_label(link: Link) -> str:
    return describe(link)[:14]


def _unit_width(unit: BasePhrase, inside: set[BasePhrase]) -> int:
    labels = [_outside_label(link) for link in unit.links + unit.discourse if link.target not in inside]
    return max([sum(map(_word_width, unit.words)) + _PADDING, *(7 * cell_len(label) for label in labels)])


def _word(word: Word, entity: str | None) -> str:
    text = f"<ruby>{escape(word.text)}<rt>{escape(word.reading)}</rt></ruby>" if _has_ruby(word) else escape(word.text)
    title = escape(" ".join(tag for tag in (word.lemma, word.pos, word.subpos, word.conjugation_form) if tag != "*"))
    kind, label = "word" if entity is None else "word entity", f"<b>{entity}</b>" if entity else ""
    return f'<span class="{kind}" style="width:{_word_width(word)}px" title="{title}">{text}{label}</span>'


def _links(unit: BasePhrase, middles: dict[BasePhrase, float], anchors: dict[BasePhrase, str]) -> Iterator[_Arc]:
    """A link that leaves the sentence is a label that names its target."""
    links = unit.links + unit.discourse
    for index, link in enumerate(links):
        kind = "discourse" if link in unit.discourse else _KINDS.get(link.label, "argument")
        if isinstance(link.target, BasePhrase) and link.target in middles:
            yield _Arc(middles[unit] + 7 * index - 3.5 * (len(links) - 1), middles[link.target], link.label, kind)
        else:
            anchor = "" if isinstance(link.target, str) else anchors[link.target]
            yield _Arc(middles[unit], middles[unit], _outside_label(link), kind, anchor)


def _svg(arcs: list[_Arc], width: float, *, up: bool) -> str:
    placed: list[tuple[_Arc, int]] = []
    skyline = [0] * (int(width) // 4 + 2)  # the level reached over each few pixels
    for arc in sorted(arcs, key=lambda arc: abs(arc.source - arc.target)):
        left, right = int(min(arc[:2])) // 4, int(max(arc[:2])) // 4 + 1
        level = max(skyline[left:right]) + 1
        skyline[left:right] = [level] * (right - left)
        placed.append((arc, level))
    height = max(skyline) * _STEP + 10
    base, sign = (height, -1) if up else (0, 1)
    paths, labels = [], []
    for arc, level in placed:
        y = base + sign * level * _STEP
        if arc.source != arc.target:
            tip = f"M{arc.target - 3} {base + 6 * sign}L{arc.target} {base}L{arc.target + 3} {base + 6 * sign}"
            paths.append(f'<path class="{arc.kind}" d="M{arc.source} {base}V{y}H{arc.target}V{base}{tip}"/>')
        text = f'<text class="{arc.kind}" x="{(arc.source + arc.target) / 2}" y="{y + 4}">{escape(arc.label)}</text>'
        labels.append(f'<a href="#{escape(arc.anchor)}">{text}</a>' if arc.anchor else text if arc.label else "")
    return f'<svg width="{width}" height="{height}">{"".join(paths + labels)}</svg>'
