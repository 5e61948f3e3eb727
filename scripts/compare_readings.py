"""Score the readings of kwja, Sudachi and pyopenjtalk-plus, on JSUT's sentences and on a grid of numbers and counters.

    python scripts/compare_readings.py DATA/reading/jsut_dev.tsv.xz [MODEL ...] [--openjtalk PYTHON]

MODEL is a size or a model folder. PYTHON is that of an environment with pyopenjtalk-plus.
"""

import argparse
import json
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from kwja import Analyzer
from kwja.formats.files import read_text
from kwja.lexicon import sudachi
from kwja.lexicon.kana import VOWEL_OF, to_hiragana

GRID = Path(__file__).parents[1] / "tests/data/counters.txt"
NUMBERS = [*zip([*map(str, range(1, 11)), "100"], "一二三四五六七八九十百", strict=True), ("何",)]
SAME_SOUND = str.maketrans("はへをづぢ", "わえおずじ")
FREE_VARIANTS = {"ゆう": "いう", "ゆっ": "いっ", "にっぽん": "にほん", "わたくし": "わたし", "じっ": "じゅっ"}
OPENJTALK = """
import json, sys, pyopenjtalk
print(json.dumps([pyopenjtalk.g2p(text, kana=True) for text in json.load(sys.stdin)]))
"""

Reader = Callable[[list[str]], list[str]]


def sound(kana: str) -> str:
    """One spelling for one sound. Particles' spellings and a few free variants make no difference."""
    heard = ""
    for letter in filter(str.isalnum, to_hiragana(kana).translate(SAME_SOUND)):
        vowel = VOWEL_OF.get(heard[-1:], "")
        heard += vowel if letter == "ー" or vowel + letter in ("おう", "えい") else letter
    for variant, usual in FREE_VARIANTS.items():
        heard = heard.replace(variant, usual)
    return heard


def holds(heard: str, part: str) -> bool:
    """After で, `sound` takes the い of いっぷん for a long vowel."""
    return sound(part) in heard or sound(f"え{part}")[1:] in heard


def grid() -> list[tuple[str, list[str]]]:
    """Sentences, each with the right readings of its number and counter."""
    rows = [line.split() for line in read_text(GRID).splitlines()[1:]]
    return [
        (frame.format(number), right.split("/"))
        for frame, *cells in rows
        for spellings, right in zip(NUMBERS, cells, strict=True)
        for number in spellings
        if right != "-"
    ]


def by_kwja(model: str, texts: list[str]) -> list[str]:
    analyzer = Analyzer(model=model) if Path(model).is_dir() else Analyzer(model_size=model)
    return ["".join(word.reading for word in document.words) for document in analyzer.pipe(texts)]


def by_sudachi(texts: list[str]) -> list[str]:
    def read(text: str) -> str:
        tokens = (token for token in sudachi.analyse(text) if token.tags[0] not in ("補助記号", "空白"))
        return "".join(token.reading or text[token.start : token.end] for token in tokens)

    return list(map(read, texts))


def by_openjtalk(python: str, texts: list[str]) -> list[str]:
    run = subprocess.run(
        [python, "-c", OPENJTALK], input=json.dumps(texts), stdout=subprocess.PIPE, text=True, check=True
    )
    readings: list[str] = json.loads(run.stdout.splitlines()[-1])
    return readings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jsut", type=Path)
    parser.add_argument("models", nargs="*", default=["base"])
    parser.add_argument("--openjtalk", metavar="PYTHON")
    arguments = parser.parse_args()
    readers: dict[str, Reader] = {f"kwja {model}": partial(by_kwja, model) for model in arguments.models}
    readers["Sudachi"] = by_sudachi
    if arguments.openjtalk:
        readers["pyopenjtalk-plus"] = partial(by_openjtalk, arguments.openjtalk)
    sentences, cells = [line.split("\t")[1:] for line in read_text(arguments.jsut).splitlines()[1:]], grid()
    print(f"| | JSUT, {len(sentences)} sentences | counters, {len(cells)} cases |\n|---|---|---|")
    for name, read in readers.items():
        heard = list(map(sound, read([text for text, _ in (*sentences, *cells)])))
        whole = sum(got == sound(right) for got, (_, right) in zip(heard, sentences, strict=False))
        pairs = zip(heard[len(sentences) :], cells, strict=True)
        counted = sum(any(holds(got, each) for each in right) for got, (_, right) in pairs)
        print(f"| {name} | {100 * whole / len(sentences):.1f} | {100 * counted / len(cells):.1f} |")


if __name__ == "__main__":
    main()
