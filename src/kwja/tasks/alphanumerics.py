"""Word boundaries among digits and Latin letters, which the corpora show too seldom for a model to be sure of."""

import re
from itertools import chain

from kwja.features.arrays import Array

ADDRESS = re.compile(
    r"https?://[\w%#?&=+/.:;,@!$*〜-]*[\w/=#]|(?<![\w.+-])\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}", re.ASCII
)
# Digits, a version (3.11.2), and letters up to a laugh (OKww).
_UNBROKEN = re.compile(r"[0-9]+(?:(?:\.[0-9]+){2,})?|(?:w*[A-Za-vx-z])+|w+")
_BEFORE_A_KANJI_DIGIT = re.compile("[0-9](?=[一二三四五六七八九])")  # 第3四半期 has no 34
HOUR = "[0-2]?[0-9]"
ON_THE_HOUR = re.compile(f"(?<![0-9:]){HOUR}:00(?![0-9:])")  # its 00 is not spoken, and so is no word
_SEPARATOR = re.compile("(?<=[0-9])[-/:.,~〜・](?=[0-9])")


def settle(folded: str, starts: Array) -> None:
    """`starts` is true before each character that the model takes for a word's first."""
    for run in chain(_UNBROKEN.finditer(folded), ON_THE_HOUR.finditer(folded)):
        starts[run.start() + 1 : run.end()] = False
    for digit in _BEFORE_A_KANJI_DIGIT.finditer(folded):
        starts[digit.end()] = True
    for mark in _SEPARATOR.finditer(folded):
        if starts[mark.start()] != starts[mark.end()]:  # it belongs to both numbers or to neither
            starts[mark.start() : mark.end() + 1] = mark[0] not in ".,"
