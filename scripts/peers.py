"""The peers that scripts/benchmark.py runs: `peers.py ginza FILE`, `peers.py ginza-stdin`, `peers.py baseline FILE`."""

import sys
import time
from pathlib import Path


def print_tokens(document) -> None:
    for token in document:
        print(token.i, token.text, token.lemma_, token.tag_, token.head.i, token.dep_, token.ent_type_, sep="\t")


def ginza(lines: list[str]) -> None:
    import spacy

    for document in spacy.load("ja_ginza").pipe(lines, batch_size=32):
        print_tokens(document)


def ginza_stdin() -> None:
    import spacy

    analyse = spacy.load("ja_ginza")
    for line in sys.stdin:
        print("EOD", flush=True) if line == "EOD\n" else print_tokens(analyse(line.strip()))


def baseline(lines: list[str]) -> None:
    """Stands in for the original KWJA: two plain fp32 DeBERTa-v2-base encoders, a document at a time, on all cores.

    It has no heads, and its weights are random, which does not change the time. Prints the seconds after start-up.
    """
    import torch
    from transformers import DebertaV2Config, DebertaV2Model

    from kwja.lexicon.dictionary import tokenize

    shape = {"hidden_size": 768, "num_hidden_layers": 12, "num_attention_heads": 12, "intermediate_size": 3072}
    attention = {
        "relative_attention": True,
        "pos_att_type": ["c2p", "p2c"],
        "position_buckets": 256,
        "share_att_key": True,
    }
    encoders = [DebertaV2Model(DebertaV2Config(vocab_size=32000, **shape, **attention)).eval() for _ in range(2)]
    lengths = [(len(line), len(tokenize(line))) for line in lines]  # characters, then one subword a word
    start = time.perf_counter()
    with torch.inference_mode():
        for pair in lengths:
            for encoder, length in zip(encoders, pair, strict=True):
                encoder(torch.randint(1, 32000, (1, min(length + 2, 512))))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    if sys.argv[1] == "ginza-stdin":
        ginza_stdin()
    else:
        {"ginza": ginza, "baseline": baseline}[sys.argv[1]](Path(sys.argv[2]).read_text(encoding="utf-8").splitlines())
