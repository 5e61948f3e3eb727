"""Choosing how to write a document."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from kwja.document import Document
from kwja.formats import knp, plain
from kwja.options import Normalize, Options, OutputFormat


class Writer(NamedTuple):
    write: Callable[[Document], str]
    suffix: str
    head: str = ""  # before and after all the documents of a file or a reply
    tail: str = ""
    ends_with_eod: bool = False
    needs_whole: bool = False  # the others are given a long document section by section


def writer(output_format: OutputFormat | None, options: Options) -> Writer:
    """Without a format, the last task decides. Only the writer in use is imported."""
    match output_format or options.stages[-1]:
        case "typo":
            return Writer(
                partial(plain.to_text, one_line=options.normalize is Normalize.NFKC), "txt", ends_with_eod=True
            )
        case "char":
            return Writer(plain.to_words, "txt")
        case "seq2seq":
            return Writer(partial(knp.to_jumanpp, tagged=False), "jumanpp")
        case OutputFormat.JUMANPP:
            return Writer(knp.to_jumanpp, "jumanpp")
        case OutputFormat.JSONL:
            from kwja.formats.jsonl import to_json

            return Writer(lambda document: to_json(document) + "\n", "jsonl", needs_whole=True)
        case OutputFormat.CONLLU:
            from kwja.formats.conllu import to_conllu

            return Writer(to_conllu, "conllu")
        case OutputFormat.TREE:
            from kwja.formats.tree import to_tree

            return Writer(to_tree, "txt")
        case OutputFormat.EVENTS:
            from kwja.formats import events

            return Writer(events.to_events, "csv", events.HEAD)
        case OutputFormat.HTML:
            from kwja.formats import html

            return Writer(html.to_html, "html", html.HEAD, html.TAIL, needs_whole=True)
        case OutputFormat.SUGGESTIONS:
            from kwja.formats.suggestions import to_suggestions

            return Writer(to_suggestions, "txt")
        case _:
            return Writer(knp.to_knp, "knp")
