"""The parts of a word model that are trained apart, while the rest of it stays as it is."""

import shutil
from pathlib import Path
from typing import Any

import msgspec
from lightning import seed_everything
from torch import Tensor

from kwja import catalogue
from kwja.bundle import FORMAT_VERSION, LEXICON, TOKENIZER, Bundle, Manifest
from kwja.errors import OptionError
from kwja.nn.storage import build_network, load_weights, save_weights, stored_tensors
from kwja.tasks.heads import Head
from kwja.training.export import export
from kwja.training.manifests import file_names
from kwja.training.settings import Settings


class Part:
    def __init__(self, settings: Settings, name: str, prefix: str) -> None:
        """`name` is the part's among the network's arguments, and `prefix` that of its weights."""
        seed_everything(settings.seed, verbose=False)
        start, self._folder = catalogue.named(settings.init or ""), Path(settings.output)
        if not (start and start.manifest.module == "word" and start.has_graphs):
            raise OptionError("init= must be a word model")
        if start.manifest.format_version < FORMAT_VERSION:
            raise OptionError(f"{start.folder} has an older format: run kwja train word frozen=true steps=0 on it")
        if start.folder.resolve() == self._folder.resolve():
            raise OptionError("output= would overwrite the model of init=: give another folder")
        start.verify()
        self.start, self._name, self._prefix, self._shape = start, name, prefix, settings.heads

    def plan(self, paths: list[Path], heads: list[Head]) -> tuple[Manifest, Any]:
        """The new manifest and the whole network. A part of the same shape goes on from its weights."""
        earlier = self.start.manifest
        manifest = msgspec.structs.replace(
            earlier,
            heads=earlier.heads | {self._name: self._shape},
            labels=earlier.labels | {head.name: list(head.labels) for head in heads},
            data=list(dict.fromkeys(earlier.data + file_names(paths))),
        )
        network, weights = build_network(manifest), load_weights(self.start)
        is_same = earlier.heads.get(self._name) == self._shape
        network.load_state_dict(weights if is_same else self._others(weights), strict=False)
        self._folder.mkdir(parents=True, exist_ok=True)
        return manifest, network

    def save(self, manifest: Manifest, tensors: dict[str, Tensor]) -> Bundle:
        own = {self._prefix + name: tensor for name, tensor in tensors.items()}
        save_weights(self._others(stored_tensors(self.start)) | own, self._folder)
        for name in {TOKENIZER, LEXICON} & self.start.manifest.checksums.keys():
            shutil.copyfile(self.start.folder / name, self._folder / name)
        export(bundle := Bundle(self._folder, manifest))
        return bundle

    def _others(self, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
        return {name: tensor for name, tensor in tensors.items() if not name.startswith(self._prefix)}
