"""Errors that a user can act on. The command prints them as one line."""


class KwjaError(Exception):
    """The base of every error that kwja raises on purpose."""


class InputError(KwjaError):
    """A text or file can't be analysed as given."""


class ModelError(KwjaError):
    """A model folder is missing, damaged or of a newer format."""


class OptionError(KwjaError):
    """An option has a bad value, or options don't go together."""
