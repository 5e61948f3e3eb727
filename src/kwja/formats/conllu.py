"""CoNLL-U. See docs/formats.md."""

import unicodedata
from collections.abc import Iterator

from kwja.document import Document, Sentence
from kwja.formats import universal

_SAFE_MISC = str.maketrans("|= ", "｜＝＿")


def to_conllu(document: Document) -> str:
    origin, sentences = document.origin, [sentence for sentence in document.sentences if sentence.text.strip()]
    lines = [f"# newdoc id = {' '.join(document.id.split())}\n"] if sentences and origin.index == 0 else []
    for sentence in sentences:
        after = document.text[sentence.end : sentence.end + 1] or origin.following
        ends_document = origin.is_last and sentence is sentences[-1]
        lines += _lines(sentence, origin.offset, is_spaced=ends_document or after.isspace())
    return "".join(unicodedata.normalize("NFC", line) for line in lines)  # as UD requires


def _lines(sentence: Sentence, offset: int, *, is_spaced: bool) -> Iterator[str]:
    """Blanks are no words here: they show as the lack of SpaceAfter=No."""
    words = [word for word in sentence.words if not word.text.isspace()]
    numbers = {word: number for number, word in enumerate(words, 1)}
    spaced = {word for word, after in zip(sentence.words, sentence.words[1:], strict=False) if after.text.isspace()}
    spaced.update(words[-1:] if is_spaced else ())
    tags = {
        word: f"{'I' if at else 'B'}-{entity.label}"
        for entity in sentence.entities
        for at, word in enumerate(entity.words)
    }
    text = "".join(word.text + " " * (word in spaced) for word in words).rstrip()
    yield f"# sent_id = {sentence.id}\n# text = {text}\n"
    for word, upos, parent, relation in universal.tokens(sentence):
        xpos = "-".join(universal.juman_tags(word))
        misc = [f"NE={tags[word]}"] if word in tags else []
        misc += [f"Reading={word.reading.translate(_SAFE_MISC)}", *["SpaceAfter=No"] * (word not in spaced)]
        misc.append(f"TokenRange={offset + word.start}:{offset + word.end}")
        head = numbers[parent] if parent else 0
        columns = (numbers[word], word.text, word.lemma, upos, xpos, "_", head, relation, "_", "|".join(misc))
        yield "\t".join(map(str, columns)) + "\n"
    yield "\n"
