"""A network's weights in a model folder. They are stored once, as int8, for ONNX Runtime, torch and fine-tuning."""

from pathlib import Path

from safetensors.torch import load_file, save
from torch import Tensor

from kwja.bundle import Bundle, Manifest
from kwja.nn.networks import CharNetwork, Network, PretrainNetwork, TypoNetwork
from kwja.nn.quantization import dequantize
from kwja.nn.word import WordNetwork

_NETWORKS = {"typo": TypoNetwork, "char": CharNetwork, "word": WordNetwork, "pretrain": PretrainNetwork}
_FILE_BYTES = 40_000_000


def build_network(manifest: Manifest) -> Network:
    network: Network = _NETWORKS[manifest.module](manifest.encoder, **manifest.heads)
    return network


def save_weights(tensors: dict[str, Tensor], folder: Path) -> None:
    for stale in [*folder.glob("weights-*.safetensors"), *folder.glob("*.onnx")]:
        stale.unlink()
    shards: list[dict[str, Tensor]] = [{}]
    for name, tensor in sorted(tensors.items()):
        if sum(other.nbytes for other in shards[-1].values()) + tensor.nbytes > _FILE_BYTES:
            shards.append({})
        shards[-1][name] = tensor.cpu().contiguous()
    for number, shard in enumerate(shards):
        (folder / f"weights-{number}.safetensors").write_bytes(save(shard))


def stored_tensors(bundle: Bundle) -> dict[str, Tensor]:
    return {name: tensor for path in bundle.weight_files for name, tensor in load_file(path).items()}


def load_weights(bundle: Bundle) -> dict[str, Tensor]:
    return dequantize(stored_tensors(bundle))


def load_network(bundle: Bundle) -> Network:
    network = build_network(bundle.manifest)
    network.load_state_dict(load_weights(bundle))
    return network
