"""Keeping the results of slow preparation between runs, in the user's own cache folder."""

import hashlib
import os
import pickle
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from kwja.version import __version__

T = TypeVar("T")


def source_of(*names: str) -> list[Path]:
    """The files of these modules and packages of kwja, so that a result does not outlive the code that made it."""
    paths = [Path(__file__).parents[2] / name for name in names]
    return [file for path in paths for file in (sorted(path.glob("*.py")) if path.is_dir() else [path])]


def cached(name: str, inputs: Iterable[Path], compute: Callable[[], T]) -> T:
    """`compute` depends on nothing but `name` and the content of `inputs`."""
    digest = hashlib.sha256(f"{__version__} {name}".encode())
    for path in inputs:
        digest.update(path.read_bytes())
    home = os.environ.get("KWJA_CACHE_DIR") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kwja"
    path = Path(home) / f"training-{digest.hexdigest()[:16]}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(pickle.dumps(compute()))
        partial.replace(path)
    result: T = pickle.loads(path.read_bytes())
    return result
