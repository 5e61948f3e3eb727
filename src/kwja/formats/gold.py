"""Gold documents in KNP format, as training and evaluation read them."""

import re
from pathlib import Path

from kwja.document import Document, Link, Sentence, Word
from kwja.formats import knp_reader
from kwja.formats.files import read_text
from kwja.lexicon import grammar
from kwja.tasks import discourse, normalization, phrase_features
from kwja.text import parentheses

_CUT_OUT = re.compile(r"括弧始:(\S) 括弧終:(\S) 括弧位置:(\d+)")


def read_blocks(path: Path) -> list[list[knp_reader.Block]]:
    lines = (line.removesuffix("\r") for line in read_text(path).split("\n"))
    return list(knp_reader.group_documents(knp_reader.blocks(enumerate(lines, 1))))


def gold_document(blocks: list[knp_reader.Block]) -> Document:
    return reduce_labels(knp_reader.read_annotated(blocks))


def reduce_labels(document: Document) -> Document:
    """To the tasks' own."""
    for word in document.words:
        standard = grammar.inflect(word.lemma, word.conjugation_type, word.conjugation_form)
        if standard and standard != word.text and normalization.operations_for(word.text, standard):
            word.standard = standard
    for base_phrase in document.base_phrases:
        base_phrase.features = phrase_features.known_features(base_phrase.features)
        labels = [(discourse.known_label(link.label), link.target) for link in base_phrase.discourse]
        base_phrase.discourse = [Link(label, target) for label, target in labels if label]
    return document


def join_texts(golds: list[Document]) -> Document:
    """One document of several, with blank lines between them."""
    joined = Document("", golds[0].id)
    for gold in golds:
        for word in gold.words:
            word.start, word.end = word.start + len(joined.text), word.end + len(joined.text)
        joined.text += gold.text + "\n\n"
        joined.sentences += gold.sentences
    return joined


def is_cut_out(sentence: Sentence) -> bool:
    return "括弧位置" in (sentence.comment or "")


def inline_parentheses(document: Document) -> None:
    """Make a gold document read as it was written. A cut-out whose place is not between two words is dropped."""
    asides: dict[Sentence, list[parentheses.Aside]] = {}
    words: list[Word] = []  # of the current host, with the asides so far
    own: list[parentheses.Aside] = []
    for sentence in document.sentences:
        if not is_cut_out(sentence):
            words, own = list(sentence.words), asides.setdefault(sentence, [])
        elif match := _CUT_OUT.search(sentence.comment or ""):
            end = 0
            index = next((i for i, word in enumerate(words, 1) if (end := end + len(word.text)) == int(match[3])), 0)
            if index:
                opening, closing = symbol(match[1], "括弧始"), symbol(match[2], "括弧終")
                own.append(parentheses.Aside(sentence, opening, closing, words[index - 1]))
                words[index:index] = [opening, *sentence.words, closing]
    document.sentences = list(asides)
    parentheses.splice_all(asides)
    document.reset_text()


def symbol(text: str, subpos: str) -> Word:
    return Word(text, standard=text, reading=text, lemma=text, pos="特殊", subpos=subpos)
