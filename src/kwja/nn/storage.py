"""A network's weights in a model folder. They are stored once, as int8, for ONNX Runtime, torch and fine-tuning."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from kwja.bundle import Bundle, Manifest
from kwja.nn.networks import CharNetwork, Network, PretrainNetwork, TypoNetwork
from kwja.nn.word import WordNetwork

_NETWORKS = {"typo": TypoNetwork, "char": CharNetwork, "word": WordNetwork, "pretrain": PretrainNetwork}
_SMALLEST_QUANTIZED = 16384
_FILE_BYTES = 40_000_000
# Seven bits: on x86 without VNNI, ONNX Runtime adds pairs of uint8 × int8 products in 16 bits, which eight overflow.
_MATRIX_LIMIT = 63
_EMBEDDING_LIMIT = 127


def build_network(manifest: Manifest) -> Network:
    network: Network = _NETWORKS[manifest.module](manifest.encoder, **manifest.heads)
    return network


def quantize(network: Network, input_scales: dict[str, Tensor]) -> dict[str, Tensor]:
    """A large matrix NAME.weight becomes NAME.rows (embeddings) or NAME.columns (linear layers), and NAME.scales.

    A linear layer may also have NAME.input_factors, by which its input is to be multiplied first.
    """
    tensors = {name: tensor.detach().float().cpu() for name, tensor in network.state_dict().items()}
    for name, module in network.named_modules():
        if isinstance(module, nn.Linear | nn.Embedding) and module.weight.numel() >= _SMALLEST_QUANTIZED:
            is_linear = isinstance(module, nn.Linear)
            limit = _MATRIX_LIMIT if is_linear else _EMBEDDING_LIMIT
            weight = tensors.pop(f"{name}.weight")
            if name in input_scales:
                tensors[f"{name}.input_factors"] = factors = input_scales[name].half()
                weight = weight / factors
            scales = weight.abs().amax(1).clamp(min=1e-12) / limit
            codes = (weight / scales[:, None]).round().to(torch.int8)
            tensors |= {f"{name}.columns": codes.T} if is_linear else {f"{name}.rows": codes}
            tensors[f"{name}.scales"] = scales
    return {name: tensor.contiguous().clone() for name, tensor in tensors.items()}


def save_weights(tensors: dict[str, Tensor], folder: Path) -> None:
    for stale in [*folder.glob("weights-*.safetensors"), *folder.glob("*.onnx")]:
        stale.unlink()
    shards: list[dict[str, Tensor]] = [{}]
    for name, tensor in sorted(tensors.items()):
        if sum(other.nbytes for other in shards[-1].values()) + tensor.nbytes > _FILE_BYTES:
            shards.append({})
        shards[-1][name] = tensor
    for number, shard in enumerate(shards):
        (folder / f"weights-{number}.safetensors").write_bytes(save(shard))


def stored_tensors(bundle: Bundle) -> dict[str, Tensor]:
    return {name: tensor for path in bundle.weight_files for name, tensor in load_file(path).items()}


def load_weights(bundle: Bundle) -> dict[str, Tensor]:
    tensors = stored_tensors(bundle)
    for name in [name.removesuffix(".scales") for name in tensors if name.endswith(".scales")]:
        codes = tensors.pop(f"{name}.rows") if f"{name}.rows" in tensors else tensors.pop(f"{name}.columns").T
        tensors[f"{name}.weight"] = codes * tensors.pop(f"{name}.scales")[:, None] * tensors.pop(f"{name}.input_factors", 1)
    return tensors


def load_network(bundle: Bundle) -> Network:
    network = build_network(bundle.manifest)
    network.load_state_dict(load_weights(bundle))
    return network
