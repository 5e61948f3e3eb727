"""Tracing a model folder's network into ONNX graphs, whose weights stay in the folder's safetensors files."""

import inspect
import io
import json
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from kwja.bundle import Bundle
from kwja.document import BasePhrase, Sentence, Word
from kwja.features import document_features
from kwja.features.arrays import Arrays
from kwja.features.char_features import CharFeaturizer
from kwja.features.document_features import SLOTS, SPECIALS, Evidence
from kwja.features.word_features import WordFeaturizer
from kwja.nn.networks import Network
from kwja.nn.quantization import MATRIX_LIMIT
from kwja.nn.storage import load_network, stored_tensors

_OPSET = 20
_SMALL_TABLE = 300_000  # weights; ONNX Runtime turns such a table into floats once, on loading
_SAMPLE = ("今日", "は", "雨", "が", "降った", "ので", "家", "に", "いた")


class _QuantizedProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, columns: Tensor, scales: Tensor, bias: Tensor) -> Tensor:
        return inputs @ columns.float() * scales + bias

    @staticmethod
    def symbolic(graph: Any, inputs: Any, columns: Any, scales: Any, bias: Any) -> Any:
        no_zero_point = graph.op("prim::Constant")
        no_zero_point.setType(torch._C.OptionalType.ofTensor())
        product = graph.op("com.microsoft::DynamicQuantizeMatMul", inputs, columns, scales, no_zero_point, bias)
        sizes = inputs.type().varyingSizes()
        return product.setType(
            inputs.type().with_sizes([*sizes[:-1], columns.type().sizes()[1]]) if sizes else inputs.type()
        )


class _QuantizedLinear(nn.Module):
    def __init__(self, columns: Tensor, scales: Tensor, bias: Tensor | None, input_factors: Tensor | None) -> None:
        super().__init__()
        self.columns, self.scales = nn.Buffer(columns), nn.Buffer(scales)
        self.bias = nn.Buffer(torch.zeros_like(scales) if bias is None else bias)
        self.input_factors = None if input_factors is None else nn.Buffer(input_factors)

    def forward(self, inputs: Tensor) -> Tensor:
        if self.input_factors is not None:
            inputs = inputs * self.input_factors.float()
        if inputs.ndim == 2:  # relative positions. ONNX Runtime computes a plain product of constants once, on loading
            return inputs @ self.columns.float() * self.scales + self.bias
        product: Tensor = _QuantizedProduct.apply(inputs, self.columns, self.scales, self.bias)  # type: ignore[no-untyped-call]
        return product


class _QuantizedConvolution(nn.Module):
    """As one int8 product. Its weights are stored whole, and ONNX Runtime rounds them once, on loading."""

    def __init__(self, convolution: nn.Conv1d) -> None:
        super().__init__()
        self.weight, self.bias, (self.size,) = convolution.weight, convolution.bias, convolution.kernel_size

    def forward(self, inputs: Tensor) -> Tensor:
        rows = nn.functional.pad(inputs.transpose(1, 2), (0, 0, self.size // 2, self.size // 2))
        shifted = [rows[:, start : start + 1 - self.size or None] for start in range(self.size)]
        matrix = self.weight.permute(2, 1, 0).flatten(0, 1)
        scales = matrix.abs().amax(0).clamp(min=1e-12) / MATRIX_LIMIT
        columns = (matrix / scales).round().to(torch.int8)
        product: Tensor = _QuantizedProduct.apply(torch.cat(shifted, dim=-1), columns, scales, self.bias)  # type: ignore[no-untyped-call]
        return product.transpose(1, 2)


class _QuantizedEmbedding(nn.Module):
    def __init__(self, rows: Tensor, scales: Tensor) -> None:
        super().__init__()
        self.rows, self.scales = nn.Buffer(rows), nn.Buffer(scales)

    def forward(self, ids: Tensor) -> Tensor:
        if self.rows.numel() <= _SMALL_TABLE:
            return (self.rows.float() * self.scales.unsqueeze(-1))[ids]
        return self.rows[ids].float() * self.scales[ids].unsqueeze(-1)


class _Graph(nn.Module):
    """One graph of a network, for one window: its inputs and outputs have no batch axis."""

    def __init__(self, network: Network, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, *inputs: Tensor) -> dict[str, Tensor]:
        outputs = getattr(self.network, self.name)(*(tensor.unsqueeze(0) for tensor in inputs))
        return {name: tensor[0] for name, tensor in outputs.items()}


def export(bundle: Bundle) -> None:
    network, stored = load_network(bundle).eval(), stored_tensors(bundle)
    network.encoder.unpadded = True
    for name in [name.removesuffix(".scales") for name in stored if name.endswith(".scales")]:
        scales = stored[f"{name}.scales"]
        if f"{name}.rows" in stored:
            network.set_submodule(name, _QuantizedEmbedding(stored[f"{name}.rows"], scales))
        else:
            bias, factors = stored.get(f"{name}.bias"), stored.get(f"{name}.input_factors")
            network.set_submodule(name, _QuantizedLinear(stored[f"{name}.columns"], scales, bias, factors))
    if (layer := network.encoder.deberta.encoder.conv) is not None:
        layer.conv = _QuantizedConvolution(layer.conv)
    known = {name: torch.from_numpy(array) for name, array in _sample_inputs(bundle).items()}
    for name in network.graphs:
        parameters = inspect.signature(getattr(network, name)).parameters.values()
        inputs = {each.name: known[each.name] for each in parameters if each.kind is not each.KEYWORD_ONLY}
        graph = _Graph(network, name).eval()
        with torch.no_grad():
            outputs = graph(*inputs.values())
        known |= outputs | ({"word_states": outputs["states"]} if "states" in outputs else {})
        model = _trace(graph, inputs, list(outputs))
        _point_to_weights(model, bundle)
        (bundle.folder / f"{name}.onnx").write_bytes(model.SerializeToString())
    bundle.seal()


def _sample_inputs(bundle: Bundle) -> Arrays:
    if bundle.manifest.module in ("char", "typo"):
        arrays = CharFeaturizer(bundle.tokenizer, lexical=bundle.manifest.module == "char")("".join(_SAMPLE))
        return arrays | {"positions": arrays["token_ids"][:3] * 0}
    featurize = WordFeaturizer(bundle.tokenizer, {})
    words = [Word(text, standard=text) for text in _SAMPLE]
    sentence = Sentence(words, [BasePhrase(words[start : start + 3], words[start]) for start in (0, 3, 6)])
    evidence = Evidence(np.zeros((3, 1)), np.zeros((3, SLOTS, SPECIALS + 3)), 0)
    of_document = document_features.featurize("", [sentence], [evidence]).arrays
    arrays = featurize(words).arrays
    of_referee = {"marks": np.ones((len(arrays["token_ids"]), 2), np.float32), "claims": np.ones(2, np.float32)}
    return arrays | featurize.of_base_phrases([sentence]) | of_document | of_referee


def _trace(graph: _Graph, inputs: dict[str, Tensor], outputs: list[str]) -> onnx.ModelProto:
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            graph,
            tuple(inputs.values()),
            buffer,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: [0, 1] if name == "matches" else [0] for name in inputs},
            opset_version=_OPSET,
            do_constant_folding=False,  # it would copy weights into the graph; ONNX Runtime folds on loading
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    # torch's names would be a quarter of the file. Older runtimes need distinct ones, to name what they fuse.
    for number, node in enumerate(model.graph.node):
        node.name = str(number)
    return model


def _point_to_weights(model: onnx.ModelProto, bundle: Bundle) -> None:
    places = {}
    for path in bundle.weight_files:
        with path.open("rb") as file:
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            for name, entry in header.items():
                start, end = entry["data_offsets"]
                places[f"network.{name}"] = (path.name, file.tell() + start, end - start)
    for tensor in model.graph.initializer:
        if tensor.name in places:
            onnx.external_data_helper.set_external_data(tensor, *places[tensor.name])
            tensor.ClearField("raw_data")
