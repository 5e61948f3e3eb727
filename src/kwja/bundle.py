"""A model folder: a manifest, a tokenizer, int8 weights, and ONNX graphs that point into those weights."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import msgspec
from tokenizers import Tokenizer

from kwja.errors import ModelError
from kwja.lexicon.readings import Lexicon
from kwja.tasks import registry
from kwja.tasks.heads import Inventory

FORMAT_VERSION = 2
MANIFEST, TOKENIZER, LEXICON = "manifest.json", "tokenizer.json", "lexicon.json"
VERIFIER, SPELLINGS = "verifier.safetensors", "spellings.json"  # of a typo model, if it has a verifier
REFEREE = "referee.onnx"  # of a word model, if it has a referee of corrections

Module = Literal["typo", "char", "word", "pretrain"]


class Manifest(msgspec.Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    module: Module
    encoder: dict[str, Any]  # arguments of transformers' DebertaV2Config
    heads: dict[str, Any] = {}  # arguments of the module's network
    labels: dict[str, list[str]] = {}  # of each trained head
    untrained: list[str] = []  # the network's other heads, which have seen no labels
    thresholds: dict[str, float] = {}
    scores: dict[str, dict[str, float]] = {}  # by corpus
    data: list[str] = []  # what it was trained on
    checksums: dict[str, str] = {}  # SHA-256 of every other file


class _Version(msgspec.Struct):
    format_version: int


_HEADS_OF_FORMAT_1 = {
    "typo": "operation inserts replacement insertion",
    "char": "boundaries normalization",
    "word": "pos conjugation_type conjugation_form reading entities word_features phrase_features arcs "
    "dependency_types arguments bridging coreference discourse",
    "pretrain": "pieces",
}


def _from_format_1(manifest: Manifest) -> Manifest:
    """Its graphs lack the later inputs, and its weights the tables for them, which is as if those were zero."""
    manifest.heads.pop("untrained", None)
    manifest.untrained = [name for name in _HEADS_OF_FORMAT_1[manifest.module].split() if name not in manifest.labels]
    return manifest


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path) -> "Bundle":
        """Reads the manifest alone. Call `verify` before reading more."""
        try:
            content = (folder / MANIFEST).read_bytes()
            version = msgspec.json.decode(content, type=_Version).format_version
            if version > FORMAT_VERSION:
                raise ModelError(
                    f"{folder} has model format {version}, newer than this kwja's {FORMAT_VERSION}: upgrade kwja"
                )
            manifest = msgspec.json.decode(content, type=Manifest)
            return cls(folder, _from_format_1(manifest) if version == 1 else manifest)
        except OSError as error:
            raise ModelError(f"{folder} is not a model folder: {MANIFEST}: {error.strerror}") from error
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ModelError(f"{folder} is damaged: {MANIFEST}: {error}") from error

    def verify(self) -> None:
        for name, expected in self.manifest.checksums.items():
            path = self.folder / name
            if not path.is_file() or _checksum(path) != expected:
                raise ModelError(
                    f"{self.folder} is damaged: {name} is missing or has changed; install or copy it again"
                )

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(msgspec.json.encode([self.manifest.checksums, self.manifest.thresholds])).hexdigest()

    @property
    def has_graphs(self) -> bool:
        return any(name.endswith(".onnx") for name in self.manifest.checksums)

    @property
    def has_referee(self) -> bool:
        return REFEREE in self.manifest.checksums

    @property
    def weight_files(self) -> list[Path]:
        return sorted(self.folder.glob("weights-*.safetensors"))

    @property
    def inventory(self) -> Inventory:
        heads = (*registry.HEADS[self.manifest.module], *registry.HEADS["document"])
        return Inventory(heads, self.manifest.labels, self.manifest.thresholds)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.folder / TOKENIZER))

    @cached_property
    def lexicon(self) -> Lexicon:
        path = self.folder / LEXICON
        return msgspec.json.decode(path.read_bytes(), type=Lexicon) if LEXICON in self.manifest.checksums else {}

    def seal(self) -> None:
        """Write the manifest, with the checksums of what the folder holds now."""
        patterns = (TOKENIZER, LEXICON, VERIFIER, SPELLINGS, "weights-*.safetensors", "*.onnx")
        files = sorted(path for pattern in patterns for path in self.folder.glob(pattern))
        self.manifest.checksums = {path.name: _checksum(path) for path in files}
        (self.folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(self.manifest), indent=1) + b"\n")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
