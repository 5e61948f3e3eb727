"""Choosing a model's pieces from the text that it will read."""

import math
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer

from kwja.features.vocabulary import SPECIAL_PIECES, make_tokenizer
from kwja.lexicon import dictionary
from kwja.text.folding import fold, fold_grapheme, fold_graphemes
from kwja.training.data.corpus import Corpus

_GOLD_WEIGHT = 10  # the corpora are small, but nearer to users' text than most of the raw text
_CHARACTER_SHARE = 1 / 3


def fold_text(text: str) -> str:
    """As the char models see it; line ends become blanks."""
    return " ".join(fold_graphemes(list(line)) for line in text.split("\n"))


def count_words(chunks: Iterable[str], corpus: Corpus | None = None) -> Counter[str]:
    counts: Counter[str] = Counter()
    for chunk in chunks:
        counts.update(dictionary.tokenize(fold_text(chunk)))
    for document in corpus or ():
        for word in document.words:
            counts[fold(word.standard)] += _GOLD_WEIGHT
    return counts


def char_tokenizer(texts: Iterable[str], size: int, strings: Iterable[str] = ()) -> Tokenizer:
    """`strings` are longer ones that the typo model may insert."""
    raw_counts: Counter[str] = Counter()
    for text in texts:
        raw_counts.update(text)
    counts: Counter[str] = Counter()
    for character, count in raw_counts.items():
        counts[fold_grapheme(character)] += count
    pieces = list(dict.fromkeys([*strings, *(character for character, _ in counts.most_common())]))
    return make_tokenizer((piece, 0.0) for piece in pieces[: size - len(SPECIAL_PIECES)])


def word_tokenizer(words: Counter[str], size: int, scores: dict[str, float], word_prefix: str) -> Tokenizer:
    """The commonest characters, then the pieces of `scores` that `words` use most; whole words if there are none."""
    total = sum(words.values())
    scores = scores or {word: math.log(count / total) for word, count in words.items()}
    usable = [(piece, score) for piece, score in scores.items() if piece not in SPECIAL_PIECES]
    full = make_tokenizer(usable, word_prefix)
    characters: Counter[str] = Counter()
    pieces: Counter[str] = Counter()
    spellings = [word.replace(" ", "▁") for word in words]
    for spelling, encoding, count in zip(spellings, full.encode_batch(spellings), words.values(), strict=True):
        for character in spelling:
            characters[character] += count
        for piece in encoding.tokens:
            pieces[piece] += count * (piece in scores and piece not in SPECIAL_PIECES)
    kept = [character for character, _ in characters.most_common(int(size * _CHARACTER_SHARE))]
    kept = list(dict.fromkeys(["▁", *kept, *(piece for piece, _ in (+pieces).most_common())]))
    rarest = min(scores.values())
    return make_tokenizer(
        ((piece, scores.get(piece, rarest)) for piece in kept[: size - len(SPECIAL_PIECES)]), word_prefix
    )
