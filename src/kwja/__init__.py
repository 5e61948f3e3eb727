"""A Japanese text analyzer. `Analyzer()(text)` gives an `Analysis`."""

from typing import TYPE_CHECKING, Any

from kwja.errors import InputError, KwjaError, ModelError, OptionError
from kwja.version import __version__

if TYPE_CHECKING:
    from spacy.language import Language

    from kwja.api import Analysis, Analyzer

__all__ = ["Analysis", "Analyzer", "InputError", "KwjaError", "ModelError", "OptionError", "__version__", "load_spacy"]


def load_spacy(**options: Any) -> "Language":
    """A spaCy pipeline, with the options of `Analyzer`. Needs the `spacy` extra."""
    from kwja.spacy_language import load

    return load(options)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `kwja --version` loads no runtime.
    if name not in ("Analysis", "Analyzer"):
        raise AttributeError(f"module 'kwja' has no attribute {name!r}")
    from kwja import api

    return getattr(api, name)
