"""The config file, which gives defaults for some options."""

import os
from pathlib import Path
from typing import Any

from kwja.errors import InputError, OptionError


def read_config(path: Path | None) -> dict[str, Any]:
    """A file that the user has named must exist; the one in the usual place need not."""
    if path is None and os.environ.get("KWJA_CONFIG_FILE"):
        path = Path(os.environ["KWJA_CONFIG_FILE"])
    if path is None:
        path = Path(os.environ.get("XDG_CONFIG_HOME") or Path("~/.config").expanduser()) / "kwja" / "config.yaml"
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a home that can't be entered)
            return {}
    import yaml

    try:
        config = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise OptionError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if config is not None and not isinstance(config, dict):
        raise OptionError(f"{path} must hold `key: value` lines")
    return {key: value for key, value in (config or {}).items() if value is not None}
