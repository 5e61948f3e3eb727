"""What runs a model's graphs: named arrays in, named arrays out, an element of each list a window."""

from collections.abc import Sequence
from typing import Protocol

from kwja.features.arrays import Arrays


class Backend(Protocol):
    batch_size: int  # how many windows it is worth giving at once

    def run(self, graph: str, inputs: Sequence[Arrays]) -> list[Arrays]: ...
