"""The networks against their references: transformers' DeBERTa-v2, the BERT it starts from, and ONNX against torch."""

import numpy as np
import pytest
import torch
from transformers import XLMRobertaConfig, XLMRobertaModel

from kwja.backends.onnx import OnnxBackend
from kwja.backends.torch import TorchBackend
from kwja.catalogue import bundled
from kwja.features.char_features import CharFeaturizer
from kwja.features.word_features import WordFeaturizer
from kwja.nn.encoder import FEATURE_WIDTH, Encoder
from kwja.nn.quantization import dequantize, quantize
from kwja.nn.storage import load_network
from kwja.nn.warm_start import _from_bert
from kwja.training.data.vocabularies import fold_text
from kwja.training.optimizers import BatchedMuon, make_optimizers
from kwja.training.settings import Settings, load_settings

SHAPE = {"vocab_size": 50, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}


def token_ids():
    ids = torch.randint(2, 50, (2, 70), generator=torch.Generator().manual_seed(0))
    ids[1, 40:] = 0
    return ids


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"pos_att_type": ["c2p"], "position_biased_input": False, "conv_kernel_size": 3, "conv_act": "gelu"},
        {"norm_rel_ebd": "layer_norm", "position_buckets": 256, "max_position_embeddings": 512, "conv_kernel_size": 3},
    ],
)
def test_the_encoder_equals_transformers(arguments):
    encoder, ids = Encoder(SHAPE | {"initializer_range": 0.3} | arguments, 10).eval(), token_ids()
    ours = encoder(ids, torch.zeros(*ids.shape, FEATURE_WIDTH))
    torch.testing.assert_close(ours[ids > 0], encoder.deberta(ids, (ids > 0).long())[0][ids > 0], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("terms", [["c2p", "p2c"], ["c2p"]])
def test_a_warm_start_equals_its_source(terms):
    source = XLMRobertaModel(XLMRobertaConfig(**SHAPE, layer_norm_eps=1e-5), add_pooling_layer=False).eval()
    for parameter in source.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    encoder, ids = Encoder(SHAPE | {"pos_att_type": terms}, 10).eval(), token_ids()[:1]
    encoder.deberta.load_state_dict(_from_bert(source.state_dict(), 2, terms))
    torch.testing.assert_close(
        encoder(ids, torch.zeros(*ids.shape, FEATURE_WIDTH)), source(ids)[0], atol=1e-4, rtol=1e-4
    )


def test_quantization_copes_with_an_outlier_channel():
    torch.manual_seed(0)
    network, inputs = torch.nn.Sequential(torch.nn.Linear(256, 128)), torch.randn(2000, 256)
    inputs[:, 0] += 60
    network[0].weight.data[:, 0] /= 30  # as in real encoders, the layer has learnt to ignore it
    stored = quantize(network, lambda: network(inputs))
    assert stored["0.input_factors"][0] < 0.5
    error = inputs @ (dequantize(stored)["0.weight"] - network[0].weight).T
    assert error.norm() / network(inputs).norm() < 0.02


def test_batched_muon_equals_torchs():
    torch.manual_seed(0)
    ours = [torch.nn.Parameter(torch.randn(shape)) for shape in ((8, 16), (8, 16), (16, 8))]
    theirs = [torch.nn.Parameter(matrix.detach().clone()) for matrix in ours]
    optimizers = BatchedMuon(ours, 0.1, 0.1), torch.optim.Muon(theirs, 0.1, 0.1, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        for one, other in zip(ours, theirs, strict=True):
            one.grad = torch.randn_like(one)
            other.grad = one.grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(ours, theirs, atol=0.01, rtol=0)


def test_muon_is_muon_on_a_cpu():
    settings = load_settings("char", [], Settings).optimizer
    adam, muon = make_optimizers(load_network(bundled("char")), settings)
    assert isinstance(muon, BatchedMuon)
    assert isinstance(adam, torch.optim.AdamW)


def compare(bundle, graph, inputs):
    """torch in one padded batch against torch a window at a time, and against ONNX."""
    backend = TorchBackend(bundle, "cpu")
    batched = backend.run(graph, inputs)
    for arrays, together, exported in zip(inputs, batched, OnnxBackend(bundle).run(graph, inputs), strict=True):
        (alone,) = backend.run(graph, [arrays])
        assert alone.keys() == exported.keys()
        for name in alone:
            np.testing.assert_allclose(together[name], alone[name], atol=5e-3)
            assert exported[name].shape == alone[name].shape
            # Logits, against their own spread: probabilities of many classes are all too small to differ.
            is_possible = alone[name] > -1000
            assert (is_possible == (exported[name] > -1000)).all(), name
            if name == "discourse":  # the graph scores only pairs of possible clause ends
                numbers = arrays["sentence_numbers"]
                ends = np.append(numbers[1:] != numbers[:-1], True)
                is_possible &= np.triu(np.outer(ends, ends), 1)[..., None]
            ours, theirs = exported[name], alone[name]
            if name in ("replacement", "insertion"):  # a softmax is blind to what all of a row's logits share
                ours, theirs = (logits - logits.mean(-1, keepdims=True) for logits in (ours, theirs))
            ours, theirs = ours[is_possible], theirs[is_possible]
            assert not theirs.size or np.linalg.norm(ours - theirs) < 0.08 * np.linalg.norm(theirs - theirs.mean()), (
                name
            )
    return batched


@pytest.mark.parametrize("name", ["base", "tiny"])
def test_word_backends_agree(golds, name):
    bundle = bundled(name)
    featurize = WordFeaturizer(bundle.tokenizer, bundle.lexicon)
    outputs = compare(bundle, "words", [featurize(gold.words).arrays for gold in golds])
    inputs = [
        {"word_states": each["states"]} | featurize.of_base_phrases(gold.sentences)
        for each, gold in zip(outputs, golds, strict=True)
    ]
    compare(bundle, "base_phrases", inputs)


@pytest.mark.parametrize("name", ["char", "typo"])
def test_char_backends_agree(texts, name):
    featurize = CharFeaturizer(bundled(name).tokenizer, lexical=name == "char")
    outputs = compare(bundled(name), "characters", [featurize(fold_text(text)) for text in texts])
    if name == "typo":
        inputs = [
            {"states": each["states"], "positions": np.arange(count, dtype=np.int32)}
            for count, each in enumerate(outputs, 1)
        ]
        compare(bundled(name), "corrections", inputs)
