"""The share of verbs and adjectives whose lemma is in neither JUMAN's dictionary nor Sudachi's.

    kwja --filename chat.txt --output-format jsonl | python scripts/score_lemmas.py

It needs no gold, so it can be run on any text. A lemma that is a word may still be the wrong one.
"""

import json
import sys
import unicodedata
from collections import Counter

from kwja.lexicon import dictionary, sudachi


def is_listed(lemma: str) -> bool:
    """As a verb or an adjective. Sudachi lists 静かだ without its だ."""
    narrow = unicodedata.normalize("NFKC", lemma)
    return (
        any(
            entry.pos in ("動詞", "形容詞") and entry.conjugation_form == "基本形" for entry in dictionary.lookup(lemma)
        )
        or any(
            entry.tags[0] in ("動詞", "形容詞") and entry.dictionary_form == narrow for entry in sudachi.lookup(narrow)
        )
        or (narrow.endswith("だ") and any("形状詞" in "".join(entry.tags) for entry in sudachi.lookup(narrow[:-1])))
    )


words = Counter(
    (word["text"], word["lemma"])
    for line in sys.stdin.buffer
    for sentence in json.loads(line)["sentences"]
    for word in sentence["words"]
    if word["pos"] in ("動詞", "形容詞")
)
unlisted = Counter({pair: count for pair, count in words.items() if not is_listed(pair[1])})
print(f"{unlisted.total()} of {words.total()} in no dictionary: {100 * unlisted.total() / words.total():.2f}%")
print(" ".join(f"{text}→{lemma}" for (text, lemma), _ in unlisted.most_common(100)))
