"""The jobs of `kwja train`, by name."""

from collections.abc import Sequence
from pathlib import Path

from kwja.bundle import Bundle
from kwja.training.export import export
from kwja.training.label import label
from kwja.training.settings import LabelSettings, Settings, load_settings
from kwja.training.train import train


def run(job: str, arguments: Sequence[str]) -> None:
    if job == "export":
        for folder in arguments:
            export(Bundle.open(Path(folder)))
    elif job in ("draft", "label"):
        label(load_settings("label", arguments, LabelSettings), draft=job == "draft")
    else:
        train(load_settings(job, arguments, Settings))
