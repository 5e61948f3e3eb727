"""What the rewrites share."""

from kwja.document import Sentence, Word
from kwja.lexicon import grammar

UNREAD = "*"  # matches no candidate, so the word's reading is not learnt


def plain_word(text: str, pos: str, subpos: str) -> Word:
    return Word(text, standard=text, reading=text, lemma=text, pos=pos, subpos=subpos)


def respell(word: Word, text: str, reading: str = "") -> None:
    word.text = word.standard = text
    word.reading = reading or text
    word.lemma = grammar.base_form(text, word.conjugation_type, word.conjugation_form)


def sync(sentence: Sentence) -> None:
    sentence.words = [word for base_phrase in sentence.base_phrases for word in base_phrase.words]


def named_words(sentence: Sentence) -> set[Word]:
    return {word for entity in sentence.entities for word in entity.words}


def is_hiragana(text: str) -> bool:
    return bool(text) and all("ぁ" <= character <= "ゖ" for character in text)


def is_regular(word: Word) -> bool:
    """Whether its spelling and its reading are both what the grammar makes of its form."""
    kind, form = word.conjugation_type, word.conjugation_form
    return (
        word.text == word.standard
        and form != grammar.FUSED_FORM
        and is_hiragana(word.reading)
        and grammar.fits(word.text, kind, form)
        and grammar.fits(word.reading, grammar.in_kana(kind), form)
    )


def conjugate(word: Word, form: str) -> bool:
    """Put a word into another form, if it has that one."""
    kind = word.conjugation_type
    if not is_regular(word):
        return False
    text = grammar.inflect(grammar.base_form(word.text, kind, word.conjugation_form), kind, form)
    reading = grammar.inflect(
        grammar.base_reading(word.reading, kind, word.conjugation_form), grammar.in_kana(kind), form
    )
    if not text or not reading:
        return False
    word.conjugation_form = form
    respell(word, text, reading)
    return True
