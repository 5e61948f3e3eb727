"""A network's weights in a model folder. They are stored once, as int8, for ONNX Runtime, torch and fine-tuning."""

from dataclasses import replace
from pathlib import Path

from safetensors.torch import load_file, save
from torch import Tensor

from kwja.bundle import FORMAT_VERSION, SPELLINGS, VERIFIER, Bundle, Manifest
from kwja.nn.networks import CharNetwork, Network, PretrainNetwork, TypoNetwork
from kwja.nn.quantization import dequantize
from kwja.nn.word import WordNetwork
from kwja.tasks import registry

_NETWORKS = {"typo": TypoNetwork, "char": CharNetwork, "word": WordNetwork, "pretrain": PretrainNetwork}
_GROUPS = {"encoder": 0, "typo_referee": 2}
_FILE_BYTES = 40_000_000


def build_network(manifest: Manifest) -> Network:
    heads = [
        replace(head, labels=tuple(manifest.labels.get(head.name, head.labels)))
        for head in registry.HEADS[manifest.module]
        if head.name in manifest.labels or head.name in manifest.untrained
    ]
    network: Network = _NETWORKS[manifest.module](manifest.encoder, heads, **manifest.heads)
    return network


def save_weights(tensors: dict[str, Tensor], folder: Path) -> None:
    for stale in [*folder.glob("weights-*.safetensors"), *folder.glob("*.onnx"), folder / VERIFIER, folder / SPELLINGS]:
        stale.unlink(missing_ok=True)
    shards: list[dict[str, Tensor]] = []
    for group in range(3):  # apart, so that training the heads or the referee alone leaves the other files as they are
        room = 0
        for name in sorted(name for name in tensors if _GROUPS.get(name.partition(".")[0], 1) == group):
            if tensors[name].nbytes > room:
                shards.append({})
                room = _FILE_BYTES
            shards[-1][name] = tensors[name].cpu().contiguous()
            room -= tensors[name].nbytes
    for number, shard in enumerate(shards):
        (folder / f"weights-{number}.safetensors").write_bytes(save(shard))


def stored_tensors(bundle: Bundle) -> dict[str, Tensor]:
    return {name: tensor for path in bundle.weight_files for name, tensor in load_file(path).items()}


def load_weights(bundle: Bundle) -> dict[str, Tensor]:
    weights = dequantize(stored_tensors(bundle))
    # Format 1 has the reading head's weights at the top level.
    return {f"reading.{name}" if name.startswith("candidate") else name: each for name, each in weights.items()}


def load_network(bundle: Bundle) -> Network:
    network = build_network(bundle.manifest)
    network.load_state_dict(load_weights(bundle), strict=bundle.manifest.format_version == FORMAT_VERSION)
    return network
