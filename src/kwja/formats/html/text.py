"""The running text. It holds the user's characters and no others, so that searching and copying just work."""

from html import escape

from kwja.document import Document, Ruby, Sentence, Word
from kwja.formats.html.labels import class_style
from kwja.lexicon.kanji import KANJI
from kwja.meaning.outline import Outline

_LONGEST_PARAGRAPH = 3000  # characters; the browser lays out only the paragraphs in sight
_LONGEST_SPELLING = 4  # kana over digits or letters; those of 1951 would tear the line apart, and are on the card


def running_text(document: Document, outline: Outline) -> str:
    predicates = {word for event in outline.events for word in event.words}
    pieces = ['<div class="kw-text" tabindex="0" role="group" aria-label="本文 text"><p>']
    position = start = document.sentences[0].start
    for sentence in document.sentences:
        before, line_end, indent = _blanks(document.text[position : sentence.start]).rpartition("\n")
        if line_end or sentence.start - start > _LONGEST_PARAGRAPH:
            pieces.append('</p><p class="kw-apart">' if "\n" in before else "</p><p>")
            start = sentence.start
        pieces += [indent, _sentence(sentence, document.text, predicates)]
        position = sentence.end
    return "".join(pieces) + "</p></div>"


def _blanks(gap: str) -> str:
    """Between words there may also be control characters, and what a typo correction deleted."""
    return gap and "".join(filter(str.isspace, "\n".join(f"{gap}.".splitlines())))


def _sentence(sentence: Sentence, text: str, predicates: set[Word]) -> str:
    firsts = {entity.words[0]: entity.label for entity in sentence.entities}
    lasts = {entity.words[-1] for entity in sentence.entities}
    pieces, position = [], sentence.start
    for word in sentence.words:
        pieces.append(_blanks(text[position : word.start]))
        if word in firsts:
            pieces.append(f'<span class="kw-entity"{class_style(firsts[word])}>')
        pieces.append('<span class="kw-w kw-predicate">' if word in predicates else '<span class="kw-w">')
        pieces += map(_with_furigana, word.ruby)
        pieces.append("</span></span>" if word in lasts else "</span>")
        position = word.end
    return "".join(pieces)


def _with_furigana(piece: Ruby) -> str:
    """The style sheet draws the reading from the attribute, which keeps it out of the text."""
    if not piece.reading or (len(piece.reading) > _LONGEST_SPELLING and not KANJI.search(piece.text)):
        return escape(piece.text)
    return f'<ruby>{escape(piece.text)}<rt data-kana="{escape(piece.reading)}"></rt></ruby>'
