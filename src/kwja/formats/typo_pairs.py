"""Real typos with their corrections, and which pairs and raw text are held out of training."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kwja.errors import InputError
from kwja.features.arrays import bucket
from kwja.formats.files import read_text

_HELD_OUT_WITHIN = 5000  # lines of a file, so that a large one loses few
_TEXT_PARTS = 30


class Pair(NamedTuple):
    wrong: str
    right: str
    held_out: bool  # for choosing the threshold


def read_pairs(paths: Sequence[Path]) -> list[Pair]:
    """JSONL with `pre_text` and `post_text`, as JWTD v2 is. Pairs of one commit or page are held out together."""
    pairs = []
    for path in paths:
        for number, line in enumerate(read_text(path).rstrip().split("\n"), 1):
            try:
                record = json.loads(line)
                group = str(record.get("commit") or record.get("page") or record["post_text"])
                pairs.append(
                    Pair(record["pre_text"], record["post_text"], bucket(group, 3) == 0 and number <= _HELD_OUT_WITHIN)
                )
            except (ValueError, KeyError, AttributeError) as error:
                raise InputError(f"{path}, line {number}: expected JSON with pre_text and post_text") from error
    return pairs


class TextParts(NamedTuple):
    """The lines of a file of raw text, by what a verifier does with their document."""

    counted: list[str]  # the network learns from these too
    fitted: list[str]
    unseen: list[str]


def split_text(path: Path) -> TextParts:
    parts = TextParts([], [], [])
    uses = dict.fromkeys(range(6), parts.fitted) | {2: parts.unseen}
    for document in map(str.strip, read_text(path).replace("\r\n", "\n").split("\n\n")):
        uses.get(bucket(document, _TEXT_PARTS), parts.counted).extend(filter(str.strip, document.split("\n")))
    return parts
