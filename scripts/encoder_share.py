"""How near the word graph runs to this CPU's limit: that of ONNX Runtime's int8 product on large matrices.

    python scripts/encoder_share.py TEXT [SIZE ...]

TEXT has one document a line. Everything runs on one thread. Needs the `train` extra.
"""

import sys
import timeit
from pathlib import Path

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from kwja import catalogue
from kwja.backends.onnx import OnnxBackend, onnxruntime
from kwja.document import Document
from kwja.features.word_features import WordFeaturizer
from kwja.stages.char import CharStage
from kwja.stages.word import Reshaped, windows

SIDE, TRIES = 1024, 30


def limit() -> float:
    """Multiplications a second, at best."""
    weights = numpy_helper.from_array(np.random.default_rng(0).integers(-63, 64, (SIDE, SIDE), np.int8), "weights")
    ends = [
        [helper.make_tensor_value_info(name, kind, [SIDE, SIDE])]
        for name, kind in (("x", TensorProto.UINT8), ("y", TensorProto.INT32))
    ]
    graph = helper.make_graph([helper.make_node("MatMulInteger", ["x", "weights"], ["y"])], "product", *ends, [weights])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 20)])
    session, inputs = onnxruntime.InferenceSession(model.SerializeToString(), options), np.ones((SIDE, SIDE), np.uint8)
    return SIDE**3 / min(timeit.repeat(lambda: session.run(None, {"x": inputs}), number=1, repeat=TRIES))


def rate(size: str, documents: list[Document]) -> float:
    """Multiplications a second, counting only those of the encoder's weights and attention."""
    bundle = catalogue.named(size)
    featurize, shape = WordFeaturizer(bundle.tokenizer, bundle.lexicon), bundle.manifest.encoder
    inputs = [
        featurize([word for sentence in window.sentences[window.context :] for word in sentence.words]).arrays
        for document in documents
        for window in windows(Reshaped(document, featurize).sentences, featurize, document.text)
    ]
    tokens, width = np.array([len(arrays["token_ids"]) for arrays in inputs]), shape["hidden_size"]
    of_a_layer = tokens * width * (4 * width + 2 * shape["intermediate_size"] + 2 * tokens)
    backend = OnnxBackend(bundle)
    return shape["num_hidden_layers"] * of_a_layer.sum() / timeit.timeit(lambda: backend.run("words", inputs), number=1)


if __name__ == "__main__":
    texts = list(map(Document, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()))
    CharStage(catalogue.bundled("char"), OnnxBackend(catalogue.bundled("char")))(texts)
    best = limit()
    print(f"limit: {best / 1e9:.1f} G multiplications a second")
    for name in sys.argv[2:] or ["base"]:
        print(f"{name}: {100 * rate(name, texts) / best:.0f}% of it")
