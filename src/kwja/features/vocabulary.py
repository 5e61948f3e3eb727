"""A model's tokenizer: a unigram model over single words, whose first ids are fixed."""

from collections.abc import Iterable

from tokenizers import Tokenizer, models, normalizers

SPECIAL_PIECES = ("<pad>", "<s>", "</s>", "<unk>", "<mask>")
PAD, BOS, EOS, UNK, MASK = range(len(SPECIAL_PIECES))


def make_tokenizer(pieces: Iterable[tuple[str, float]], word_prefix: str = "") -> Tokenizer:
    """`pieces` have log probabilities. `word_prefix` is for encoders that were pretrained with a mark on each word."""
    tokenizer = Tokenizer(models.Unigram([*((piece, -99.0) for piece in SPECIAL_PIECES), *pieces], unk_id=UNK))
    if word_prefix:
        tokenizer.normalizer = normalizers.Prepend(word_prefix)
    return tokenizer
