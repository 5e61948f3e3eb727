"""The reading view: a document as running text, with its people and things, and who did what.

The text and both lists are plain HTML. `view.js` adds what follows a choice, from the data of `details`.
"""

from importlib.resources import files

from kwja.document import Document
from kwja.formats.html import details, lists, text
from kwja.formats.html.things import Things
from kwja.meaning.outline import Outline

_STYLE, _SCRIPT = ((files(__name__) / name).read_text("utf-8") for name in ("view.css", "view.js"))
ASSETS = f"<style>\n{_STYLE}</style>\n<script>\n{_SCRIPT}</script>\n"
HEAD = (
    '<!doctype html>\n<html lang="ja"><meta charset="utf-8">'
    f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>kwja</title>\n{ASSETS}'
)
TAIL = "</html>\n"
_TOOLS = (
    '<div class="kw-tools"><span>語を選んでください <i>Choose a word</i></span>'
    '<label><input type="checkbox" class="kw-furigana" checked> ふりがな <i>furigana</i></label></div>'
)


def to_html(document: Document) -> str:
    """A fragment, to stand after ASSETS."""
    if not document.sentences:
        return ""
    outline = Outline(document)
    things = Things(document, outline)
    numbers = {word: number for number, word in enumerate(document.words)}
    return (
        f'<div class="kwja" lang="ja"><div class="kw-columns"><div class="kw-main">{lists.things(things)}{_TOOLS}'
        f"{text.running_text(document, outline)}{lists.events(outline.events, numbers)}</div>"
        f'<div class="kw-side"><aside class="kw-card" aria-live="polite" hidden></aside>{lists.legend(document)}</div>'
        f'</div><script type="application/json">{details.to_json(document, outline, things, numbers)}</script></div>\n'
    )
