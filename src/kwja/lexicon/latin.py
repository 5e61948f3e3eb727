"""Readings of Latin words and acronyms in Japanese sentences."""

import re
import unicodedata
from string import ascii_lowercase

from kwja.lexicon import sudachi
from kwja.lexicon.kana import to_katakana
from kwja.lexicon.transliteration import from_english, from_romaji

WORD = re.compile("[A-Za-zÀ-ÖØ-öø-ſ]+(?:['’][a-z]+)?")
_LETTER_NAMES = (
    "えー びー しー でぃー いー えふ じー えいち あい じぇー けー える えむ "
    "えぬ おー ぴー きゅー あーる えす てぃー ゆー ぶい だぶりゅー えっくす わい ぜっと"
)
_LETTERS = dict(zip(ascii_lowercase, _LETTER_NAMES.split(), strict=True))
_ROMAN = {"II": "に", "III": "さん", "IV": "よん", "VI": "ろく", "VII": "なな", "VIII": "はち", "IX": "きゅう"}
_SHORT_WORDS = {
    "am": "あむ",
    "an": "あん",
    "as": "あず",
    "at": "あっと",
    "if": "いふ",
    "in": "いん",
    "is": "いず",
    "it": "いっと",
    "or": "おあ",
    "to": "とぅ",
    "us": "あす",
    "mr": "みすたー",
    "mrs": "みせす",
    "dr": "どくたー",
}
_SYLLABLE = re.compile(r"[^aeiouAEIOU][aeiou][^aeiou]|[aeiouAEIOU]([a-z])\1")
_IS_KANA = re.compile("[ぁ-ゔー]+").fullmatch
_ENGLISH_VOWEL = re.compile("[^aeiou]e$|oo|ee")
_HUMPS = re.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LONGEST_ACRONYM, _SHORTEST_PART = 4, 3


def listed(word: str) -> str:
    """Sudachi's reading. It ignores case, and so would read US as us, and git as GIT."""
    if word in _ROMAN or (not word.isupper() and word.lower() in _SHORT_WORDS):
        return _ROMAN.get(word) or _SHORT_WORDS[word.lower()]
    entries = [entry for entry in sudachi.lookup(word) if _IS_KANA(entry.reading) and entry.tags[0] != "補助記号"]
    if len(word) == 1 or (word.isupper() and word.isalpha() and len(word) < _SHORTEST_PART):
        return ""
    if _SYLLABLE.fullmatch(word):
        entries = [entry for entry in entries if entry.reading != _spelt(word)]

    def misfit(entry: sudachi.Entry) -> tuple[bool, ...]:
        is_acronym = entry.normalized_form.isupper() and entry.normalized_form.isascii()
        return is_acronym != word.isupper(), "助数詞" in entry.tags[2], entry.tags[2] == "人名"

    return min(entries, key=misfit).reading if entries else ""


def _spelt(letters: str) -> str:
    return "".join([_LETTERS.get(letter, letter) for letter in letters.lower()])


def read(word: str) -> str:
    """Of a match of WORD."""
    if reading := listed(word):
        return reading
    letters = "".join(re.findall("[A-Za-z]", unicodedata.normalize("NFKD", word)))
    if len(humps := _HUMPS.findall(letters)) > 1:
        return "".join(map(read, humps))
    lower = letters.lower()
    is_acronym = letters.isupper() and (len(letters) <= _LONGEST_ACRONYM or re.search("[^aeiouy]{3}", lower))
    if is_acronym or len(letters) < _SHORTEST_PART or not re.search("[aeiouy]", lower):
        return _spelt(letters) or word
    return listed(lower) or _derived(lower) or _guessed(lower)


def _guessed(word: str) -> str:
    """English that is also good romaji, as node is, gives itself away by a loanword of its English sound."""
    romaji, joined, english = from_romaji(word), _joined(word), from_english(word)
    guesses = [romaji, joined, english if _ENGLISH_VOWEL.search(word) else ""]
    return next(filter(_is_loanword, guesses if romaji else ()), "") or romaji or joined or english


def _is_loanword(reading: str) -> bool:
    return bool(reading) and any(entry.tags[1] == "普通名詞" for entry in sudachi.lookup(to_katakana(reading)))


def _derived(word: str) -> str:
    if word.endswith("s") and len(word) > _SHORTEST_PART and (stem := listed(word[:-1])):
        return re.sub("とず$", "つ", re.sub("どず$", "ず", re.sub("(?<=[くぷふ])ず$", "す", stem + "ず")))
    return ""


def _joined(word: str) -> str:
    """Two listed words, of lengths as even as can be."""
    cuts = sorted(range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1), key=lambda cut: abs(2 * cut - len(word)))
    for cut in cuts:
        parts = [_plain_word(word[:cut]), _plain_word(word[cut:])]
        if all(parts):
            return "".join(parts)
    return ""


def _plain_word(part: str) -> str:
    reading = listed(part)
    return reading if reading != _spelt(part) and re.search("[aeiouy]", part) else ""
