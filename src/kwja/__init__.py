"""A Japanese text analyzer."""

from kwja.version import __version__

__all__ = ["__version__"]
