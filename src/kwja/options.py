"""What an analysis can be asked for. Light to import, so that `--help` is quick."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

from kwja.errors import OptionError

STAGES = ("typo", "char", "seq2seq", "word")  # users choose them with --tasks, as in the original
MAX_DOCUMENT_LENGTH = 2_000_000  # characters, where a document is held whole


class _Choice(StrEnum):
    @classmethod
    def parse(cls, value: str, name: str) -> Self:
        try:
            return cls(str(value).lower())
        except ValueError:
            raise OptionError(f"{name} must be one of {', '.join(cls)}, not {value!r}") from None


class ModelSize(_Choice):
    TINY = "tiny"
    BASE = "base"
    LARGE = "large"


class Device(_Choice):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"


class Normalize(_Choice):
    NONE = "none"
    NFKC = "nfkc"


class Sentences(_Choice):
    AUTO = "auto"
    LINE = "line"


class Documents(_Choice):
    EOD = "eod"
    LINE = "line"
    PARAGRAPH = "paragraph"
    FILE = "file"


class InputFormat(_Choice):
    RAW = "raw"
    JUMANPP = "jumanpp"
    KNP = "knp"
    JSONL = "jsonl"

    @property
    def has_words(self) -> bool:
        return self in (InputFormat.JUMANPP, InputFormat.KNP)


class OutputFormat(_Choice):
    KNP = "knp"
    JUMANPP = "jumanpp"
    JSONL = "jsonl"
    CONLLU = "conllu"
    TREE = "tree"
    HTML = "html"
    EVENTS = "events"
    SUGGESTIONS = "suggestions"


@dataclass(frozen=True, kw_only=True)
class Options:
    """Everything that decides an analysis."""

    stages: tuple[str, ...] = ("char", "word")
    model_size: ModelSize = ModelSize.BASE
    models: tuple[Path, ...] = ()
    device: Device = Device.CPU
    normalize: Normalize = Normalize.NONE
    sentences: Sentences = Sentences.AUTO
    user_dict: Path | None = None
    typo_threshold: float | None = None  # by default the model's own

    def __post_init__(self) -> None:
        threshold = self.typo_threshold
        if threshold is not None and (
            isinstance(threshold, bool) or not isinstance(threshold, int | float) or not 0 < threshold <= 1
        ):
            raise OptionError(f"typo_threshold must be a number above 0 and at most 1, not {threshold!r}")

    @property
    def starts_from_text(self) -> bool:
        return self.stages[0] in ("typo", "char")

    @property
    def modules(self) -> list[str]:
        """The models that the stages need. The word model also serves seq2seq."""
        return list(dict.fromkeys("word" if stage == "seq2seq" else stage for stage in self.stages))


def parse_stages(text: str, input_format: InputFormat = InputFormat.RAW) -> tuple[str, ...]:
    """In the order in which they run."""
    names = [name.strip() for name in text.split(",")]
    for name in names:
        if name not in STAGES:
            raise OptionError(f"unknown task {name!r}: choose among {', '.join(STAGES)}")
        if names.count(name) > 1:
            raise OptionError(f"the task {name} is given twice")
    stages = tuple(stage for stage in STAGES if stage in names)
    if "char" not in stages and stages != ("typo",) and (stages[0] == "typo" or not input_format.has_words):
        hint = "" if stages[0] == "typo" else ", or give words with --input-format jumanpp or knp"
        raise OptionError(f"the task {stages[-1]} needs words: add the task char{hint}")
    return stages


def check_output(output_format: OutputFormat | None, stages: tuple[str, ...]) -> None:
    """JSON holds whatever layers there are; the other formats need tagged words or base phrases."""
    enough = ("seq2seq", "word") if output_format is OutputFormat.JUMANPP else ("word",)
    if output_format is OutputFormat.SUGGESTIONS:
        if "typo" not in stages:
            raise OptionError(f"the output format {output_format} needs the task typo: pass --tasks typo")
    elif output_format not in (None, OutputFormat.JSONL) and stages[-1] not in enough:
        raise OptionError(f"the output format {output_format} needs the task word")
