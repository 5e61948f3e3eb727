"""Each task: gold → targets → decode gives the gold back. Decoders are checked against brute force."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
import torch

from kwja.catalogue import bundled
from kwja.document import Document, Edit, Sentence, Word, apply_edits
from kwja.evaluation.corpus_scores import with_given_layers
from kwja.features.word_features import WordFeaturizer
from kwja.lexicon import grammar, lemmas, numbers
from kwja.tasks import (
    chunks,
    cohesion,
    dependency,
    discourse,
    entities,
    morphology,
    normalization,
    phrase_features,
    reading,
    registry,
    typo,
)
from kwja.tasks.base import Stretch, Window
from kwja.tasks.heads import Inventory
from kwja.text.layout import Layout, passages
from kwja.text.offsets import restore_offsets
from kwja.training.data import augment
from kwja.training.data.typo_knowledge import list_spellings
from kwja.training.data.typo_noise import Noise
from kwja.training.data.vocabularies import count_words
from kwja.training.losses import crf_loss


def as_logits(targets):
    """What a perfect model would say."""
    return {
        name.removesuffix(".gold"): np.where(target == 2 if target.dtype == np.uint8 else target > 0, 20.0, -20.0)
        for name, target in targets.items()
    }


HEADS = Inventory(registry.HEADS["word"]).heads


@pytest.mark.parametrize("task", [morphology, entities, chunks, phrase_features, dependency, discourse])
def test_targets_decode_to_gold(golds, task):
    seen = 0
    for gold in golds:
        outputs = as_logits(task.targets(Window(gold.sentences))) | {entities.TRANSITIONS: np.zeros((17, 17))}
        predicted = with_given_layers(gold, task.GIVEN)
        task.decode(Window(predicted.sentences, heads=HEADS), outputs)
        assert task.items(predicted) == task.items(gold)
        seen += sum(map(len, task.items(gold).values()))
    assert seen


def test_reading_targets_decode_to_gold(golds):
    featurize = WordFeaturizer(bundled("base").tokenizer, bundled("base").lexicon)
    for gold in golds:
        window = Window(gold.sentences)
        window.candidates = featurize(window.words).readings
        outputs, expected = as_logits(reading.targets(window)), reading.items(gold)
        for word in gold.words:
            word.reading = word.lemma = ""
        reading.decode(window, outputs)
        assert reading.items(gold) == expected


def test_cohesion_targets_decode_to_gold_or_its_coreferents(golds):
    for gold in golds:
        predicted = with_given_layers(gold, cohesion.GIVEN)
        cohesion.decode(Window(predicted.sentences, heads=HEADS), as_logits(cohesion.targets(Window(gold.sentences))))
        to_gold = dict(zip(predicted.base_phrases, gold.base_phrases, strict=True))
        chain_of = cohesion.chains(gold.base_phrases)
        for ours, theirs in to_gold.items():
            found = {link.label: to_gold.get(link.target, link.target) for link in ours.links}
            assert found.keys() == {link.label for link in theirs.links}
            assert all(found[link.label] in chain_of.get(link.target, [link.target]) for link in theirs.links)


def test_segmentation_targets_decode_to_gold(golds):
    for gold in golds:
        (passage,) = passages(gold.text, Layout())
        predicted, outputs = Stretch(passage), {}
        for task in registry.ON_CHARACTERS:
            outputs |= as_logits(task.targets(Stretch(passage, gold.sentences)))
        for task in registry.ON_CHARACTERS:
            task.decode(predicted, outputs)
            assert task.items(Document("", sentences=predicted.sentences)) == task.items(gold)


@pytest.mark.parametrize(
    ("surface", "standard", "operation"),
    [
        ("すごーーい", "すごい", "DELETE"),
        ("だより", "たより", "VOICED"),
        ("なぁ", "なあ", "SMALL"),
        ("もーれつ", "もうれつ", "PROLONG"),
        ("ねー", "ねえ", "PROLONG-E"),
    ],
)
def test_normalization_operations(surface, standard, operation):
    operations = normalization.operations_for(surface, standard)
    assert {normalization.NORMALIZATION.labels[each] for each in operations} == {"KEEP", operation}
    assert normalization.apply(surface, operations) == standard


def test_augmented_words_can_be_normalized_back(golds):
    rng, changed = random.Random(0), 0
    for gold in golds * 3:
        augment.rewrite(gold, rng, colloquial_share=1.0)
        assert gold.words == [word for unit in gold.base_phrases for word in unit.words]
        for word in gold.words:
            assert (
                normalization.apply(word.text, normalization.operations_for(word.text, word.standard)) == word.standard
            )
            changed += word.text != word.standard
    assert changed > 5


def test_synthetic_typos_decode_to_the_clean_text(texts):
    words = count_words([*texts, "機会と機械。彼と枯れ。雨と飴。"] * 4)
    noise, rng = Noise(words, [("本をを読む", Edit(2, 3, ""))], list_spellings(words, {})), random.Random(0)
    corrected = 0
    for clean in texts * 20:
        wrong, edits = noise(clean, 3, rng)
        assert apply_edits(wrong, edits) == clean
        strings = ["<pad>", *sorted({clean[start : start + size] for start in range(len(clean)) for size in (1, 2, 3)})]
        targets = typo.targets(len(wrong), edits, {string: index for index, string in enumerate(strings)})
        outputs = as_logits({name: target for name, target in targets.items() if name.endswith(".gold")})
        positions = typo.suspects(outputs, 0.9)
        for head in (typo.REPLACEMENT, typo.INSERTION):
            table = np.zeros((len(wrong) + 2, len(strings)))
            table[targets["positions"], targets[f"{head.name}.index"]] = 30
            table[:, 0] = 0
            outputs[head.name] = table[positions]
        assert apply_edits(wrong, typo.decode(outputs, positions, strings)) == clean
        corrected += wrong != clean
    assert corrected > 100


def test_minimum_edits():
    assert typo.minimum_edits("人口知能をを使う", "人工知能を使うの") == Counter([("口", "工"), ("を", ""), ("", "の")])
    assert not typo.minimum_edits("同じ", "同じ")


def test_offsets_lead_back_through_edits():
    document = Document("猫がが魚食べた", edits=[Edit(2, 3, ""), Edit(4, 4, "を")])
    assert document.corrected_text == "猫が魚を食べた"
    document.sentences = [Sentence([Word("", *span) for span in itertools.pairwise([0, 1, 2, 3, 4, 7])])]
    restore_offsets(document)
    assert [document.text[word.start : word.end] for word in document.words] == ["猫", "が", "魚", "", "食べた"]


def paths(emissions, transitions):
    """Every tag sequence with its score, between two Os."""
    for path in itertools.product(range(emissions.shape[1]), repeat=len(emissions)):
        steps = itertools.pairwise((0, *path, 0))
        yield sum(transitions[step] for step in steps) + emissions[range(len(path)), path].sum(), list(path)


@pytest.mark.parametrize("seed", range(6))
def test_crf_against_enumeration(seed):
    rng = np.random.default_rng(seed)
    emissions, transitions = 3 * rng.normal(size=(seed % 3 + 1, 17)), rng.normal(size=(17, 17))
    scored = list(paths(emissions, np.where(entities.forbidden(entities.ENTITIES.labels), -np.inf, transitions)))
    score, best = max(scored)
    assert (
        entities.viterbi(emissions, np.where(entities.forbidden(entities.ENTITIES.labels), -np.inf, transitions))
        == best
    )
    padded = [
        torch.tensor(np.pad(array, ((0, 2), (0, 0))))[None] for array in (emissions, np.eye(17, dtype=bool)[best])
    ]
    expected = (np.logaddexp.reduce([each for each, _ in scored]) - score) / len(best)
    assert crf_loss(entities.ENTITIES, padded[0], torch.tensor(transitions), padded[1]).item() == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize("seed", range(30))
def test_best_tree_against_enumeration(seed):
    size = seed % 6 + 1
    scores = np.random.default_rng(seed).normal(size=(size, size))
    trees = [
        list(parents)
        for parents in itertools.product(*(range(node + 1, size) for node in range(size - 1)))
        if not any(i < j < parents[i] < parents[j] for i, j in itertools.combinations(range(size - 1), 2))
    ]
    assert dependency.best_tree(scores) == max(trees, key=lambda parents: scores[range(size - 1), parents].sum())


def test_inventories():
    assert len(phrase_features.FEATURES.labels) == 61
    assert grammar.POS_IDS["接尾辞", "動詞性接尾辞"] == (14, 7)
    assert grammar.CONJUGATION_IDS["判定詞", "デス列基本形"] == (25, 27)
    assert grammar.CONJUGATION_IDS["ナ形容詞", "デアル列基本形"] == (21, 17)


def test_base_form_undoes_inflection():
    for conjugation_type, form in set(grammar.CONJUGATION_IDS) - {("*", "*")}:
        lemma = "語" + grammar.ENDINGS[conjugation_type]["基本形"]
        if form != grammar.FUSED_FORM:
            assert grammar.base_form(grammar.inflect(lemma, conjugation_type, form), conjugation_type, form) == lemma


def test_a_wrong_reading_keeps_the_semantics():
    assert (
        "代表表記:思い描く/おもいえがく"
        in lemmas.identify("思い描いた", "おもいかいた", "動詞", "*", "子音動詞カ行", "タ形").semantics
    )


@pytest.mark.parametrize(
    ("number", "expected"),
    [("2005", "にせんご"), ("3,600", "さんぜんろっぴゃく"), ("二十三", "にじゅうさん"), ("7.5万", "ななてんごまん")],
)
def test_number_readings(number, expected):
    assert numbers.number_readings(number)[0] == expected
