"""What stands around the text: the people and things, the table of events, and the legend."""

from html import escape

from kwja.document import Document, Word
from kwja.formats.html.labels import MARKS, class_name, class_style
from kwja.formats.html.things import Thing, Things
from kwja.meaning.outline import Argument, Event

_FIRST_THINGS = 10  # the rest are folded away
_ROWS = 50  # to a table, as the browser lays out only the tables in sight
_HEADER = (
    "<thead><tr><th>主語 <i>subject</i></th><th>述語 <i>predicate</i></th>"
    "<th>ほかの項 <i>other arguments</i></th></tr></thead>"
)
_LEGEND = (
    ('<b class="kw-predicate">言った</b>', "述語", "a predicate"),
    ('<span data-lit="overt">ガ 猫</span>', "書かれている項", "an overt argument"),
    ('<span data-lit="omitted">ガ 猫</span>', "省略された項（文脈から推定）", "an omitted one, inferred"),
    ('<span data-lit="chain">彼</span>', "同じ人・物への言及", "a mention of the same thing"),
    ('<span data-lit="related">ノ 家</span>', "橋渡し照応・談話関係", "bridging or a discourse relation"),
    ("<b>P A I</b>", "並列・同格・部分並列の係り受け", "arcs of coordination, apposition, partial coordination"),
    ("<kbd>←</kbd><kbd>→</kbd>", "前後の語", "word to word"),
    ("<kbd>↑</kbd><kbd>↓</kbd>", "前後の述語", "predicate to predicate"),
)


def things(everything: Things) -> str:
    buttons = [_thing(number, thing) for number, thing in everything.listed()]
    if not buttons:
        return ""
    first, rest = buttons[:_FIRST_THINGS], buttons[_FIRST_THINGS:]
    more = f"<details><summary>ほか {len(rest)} 件 <i>more</i></summary><div>{''.join(rest)}</div></details>"
    return (
        '<section class="kw-things"><h2>人と物 <i>People and things</i>'
        "<small>言及 <i>mentions</i> + 省略 <i>omitted</i></small></h2>"
        f"<div>{''.join(first)}</div>{more * bool(rest)}</section>"
    )


def _thing(number: int, thing: Thing) -> str:
    count = f"{len(thing.mentions)}+{len(thing.omissions)}" if thing.omissions else len(thing.mentions)
    content = f"<span>{escape(thing.name)}</span> <i>{count}</i>"
    return f'<button data-thing="{number}"{class_style(thing.label)}>{content}</button>'


def events(everything: list[Event], numbers: dict[Word, int]) -> str:
    rows = [_row(event, numbers[event.base_phrase.head]) for event in everything]
    tables = "".join(
        f"<div><table>{_HEADER * (start == 0)}{''.join(rows[start : start + _ROWS])}</table></div>"
        for start in range(0, len(rows), _ROWS)
    )
    title = f"<summary><h2>出来事 <i>Who did what</i><small>{len(rows)}</small></h2></summary>"
    return f'<details class="kw-events" open>{title}{tables}</details>' if rows else ""


def marks(event: Event) -> list[str]:
    """What sets it apart from the plain form that its lemma is."""
    return [mark for mark in (event.voice, event.tense, "negated" * event.negated) if mark in MARKS]


def _row(event: Event, word: int) -> str:
    subject = " ".join(_argument(argument) for argument in event.arguments.get("ガ", ()))
    others = " ".join(
        _argument(argument, f"<i>{case}</i> ")
        for case, arguments in event.arguments.items()
        if case != "ガ"
        for argument in arguments
    )
    notes = "".join(f" <i>{mark}</i>" for mark in marks(event) if mark != "past")
    predicate = f'<button data-word="{word}">{escape(event.text)}</button>{notes}'
    return f"<tr><td>{subject}</td><td>{predicate}</td><td>{others}</td></tr>"


def _argument(argument: Argument, case: str = "") -> str:
    return f'<span data-lit="{"omitted" if argument.omitted else "overt"}">{case}{escape(argument.name)}</span>'


def legend(document: Document) -> str:
    classes = "".join(
        f'<span class="kw-entity"{class_style(label)}>{escape(class_name(label))}</span> '
        for label in sorted({entity.label for entity in document.entities})
    )
    rows = "".join(f"<dt>{sample}</dt><dd>{japanese} <i>{english}</i></dd>" for sample, japanese, english in _LEGEND)
    return f'<section class="kw-legend"><h2>凡例 <i>Legend</i></h2><p>{classes}</p><dl>{rows}</dl></section>'
