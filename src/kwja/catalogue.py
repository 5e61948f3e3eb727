"""Finding the models: those in this package, `large` in its own, and folders that the user names."""

import importlib.util
import logging
from collections.abc import Sequence
from pathlib import Path

from kwja.bundle import MANIFEST, Bundle
from kwja.errors import ModelError

_BUNDLED = Path(__file__).parent / "models"
logger = logging.getLogger("kwja")


def bundled(name: str) -> Bundle:
    return Bundle.open(_BUNDLED / name)


def word_model(size: str) -> Bundle:
    if size != "large":
        return bundled(size)
    if (package := importlib.util.find_spec("kwja_large")) and package.origin:
        return Bundle.open(Path(package.origin).parent)
    logger.warning("the large model is not installed (pip install ./models/large in a clone); using base")
    return bundled("base")


def named(name: str) -> Bundle | None:
    """A model folder, or else a model of ours by its name."""
    if (Path(name) / MANIFEST).exists():
        return Bundle.open(Path(name))
    if name == "large" and not importlib.util.find_spec("kwja_large"):
        raise ModelError("the large model is not installed: pip install ./models/large in a clone")
    return word_model(name) if name in ("tiny", "base", "large", "char", "typo") else None


def choose(modules: Sequence[str], size: str, folders: Sequence[Path]) -> dict[str, Bundle]:
    """A model for each module, and the word model that is the "referee" of corrections, if there is one.

    Each of `folders` replaces the bundled model of the module that it was trained as.
    """
    own = {bundle.manifest.module: bundle for bundle in map(Bundle.open, folders)}
    if "pretrain" in own:
        raise ModelError(f"{own['pretrain'].folder} is a pretrained encoder: train a module from it with init=FOLDER")
    chosen: dict[str, Bundle] = {module: bundle for module, bundle in own.items() if module in modules}
    chosen = {
        module: chosen.get(module) or (word_model(size) if module == "word" else bundled(module)) for module in modules
    }
    if "typo" in modules and "typo" not in own:  # a user's typo model keeps the last word, and its threshold
        referee = own.get("word") or chosen.get("word") or word_model(size)
        if "word" in own and not referee.has_referee:
            referee = word_model(size)
        if referee.has_referee:
            chosen["referee"] = referee
    return chosen
