"""What a verifier knows besides its weights: counts of strings and tables of spellings, from raw text."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from kwja.errors import InputError
from kwja.formats.files import read_text
from kwja.lexicon import sudachi
from kwja.lexicon.readings import KANJI
from kwja.proofreading.ngrams import NgramCounts
from kwja.proofreading.spellings import KATAKANA_WORD, Spellings, loose_sounds
from kwja.tasks import typo
from kwja.text.folding import fold_grapheme

_JAPANESE_WORD = re.compile(f"[{typo.JAPANESE}]{{1,20}}")
_MOST_HOMOPHONES = 12
_MOST_KANJI = 40  # of one sound
_LEAST_USES = 4


def count_ngrams(lines: Iterable[str], size: int) -> NgramCounts:
    """A line counts once, however often it is repeated."""
    text = "\n".join(dict.fromkeys(lines))
    return NgramCounts.count(text.translate({ord(each): fold_grapheme(each) for each in set(text) - {"\n"}}), size)


def read_confusions(paths: Iterable[Path]) -> dict[str, str]:
    meant = defaultdict(list)
    for path in paths:
        rows = csv.DictReader(read_text(path).splitlines(), delimiter="\t", restval="")
        if not {"right", "wrong"} <= set(rows.fieldnames or ()):
            raise InputError(f"{path}: expected a TSV with the columns right and wrong")
        for row in rows:
            if len(row["wrong"]) > 1 and row["right"]:
                meant[row["wrong"]].append(row["right"])
    return {wrong: " ".join(rights) for wrong, rights in sorted(meant.items())}


def list_spellings(words: Counter[str], confusions: dict[str, str]) -> Spellings:
    """Homophones are in Sudachi's units, as it is Sudachi that will read the suspect word."""
    by_reading: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.items():
        for token in sudachi.analyse(word) if KANJI.search(word) and _JAPANESE_WORD.fullmatch(word) else ():
            if token.reading and KANJI.search(word, token.start, token.end) and token.tags[1] != "数詞":
                by_reading[token.reading][word[token.start : token.end]] += count
    homophones = {
        reading: " ".join(word for word, count in counts.most_common(_MOST_HOMOPHONES) if count >= _LEAST_USES)
        for reading, counts in sorted(by_reading.items())
    }
    katakana = [word for word, count in words.items() if count > 2 and KATAKANA_WORD.fullmatch(word)]
    letters, by_sound = Counter[str](), defaultdict[str, str](str)
    for word, count in words.items():
        letters.update(dict.fromkeys(KANJI.findall(word), count))
    for letter, count in letters.most_common():
        for sound in loose_sounds(letter) if count >= _LEAST_USES else ():
            by_sound[sound] = (by_sound[sound] + letter)[:_MOST_KANJI]
    return Spellings(
        {reading: listed for reading, listed in homophones.items() if listed},
        confusions,
        " ".join(sorted(filter(sudachi.lookup, katakana))),
        dict(sorted(by_sound.items())),
    )
