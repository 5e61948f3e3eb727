"""The jobs of `kwja train`, by name."""

import gc
from collections.abc import Sequence

from kwja.training.data.import_corpus import ImportSettings, import_corpora
from kwja.training.data.miswritten import Miswriting
from kwja.training.label import label
from kwja.training.settings import LabelSettings, Settings, load_settings
from kwja.training.train import train
from kwja.training.train_document import train_document
from kwja.training.train_referee import RefereeSettings, train_referee
from kwja.training.verifier import VerifierSettings, train_verifier


def run(job: str, arguments: Sequence[str]) -> None:
    gc.set_threshold(200_000, 50, 100)  # corpora are millions of objects that stay, and each full collection walks them
    if job == "import":
        import_corpora(load_settings(job, arguments, ImportSettings))
    elif job == "verifier":
        train_verifier(load_settings(job, arguments, VerifierSettings))
    elif job in ("draft", "label"):
        label(load_settings("label", arguments, LabelSettings), draft=job == "draft")
    elif job == "document":
        train_document(load_settings(job, arguments, Settings))
    elif job == "referee":
        train_referee(load_settings(job, arguments, RefereeSettings), load_settings(job, arguments, Miswriting))
    else:
        overridden = [argument.partition("=")[0].lstrip("+") for argument in arguments]
        train(load_settings(job, arguments, Settings), overridden)
