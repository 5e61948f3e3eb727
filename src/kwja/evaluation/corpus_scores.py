"""Scoring the char and word modules on a gold corpus, through the stages that users run."""

import copy
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from kwja.backends import Backend
from kwja.bundle import Bundle
from kwja.document import BasePhrase, Document, Sentence, Word
from kwja.evaluation import cohesion_scores
from kwja.evaluation.tally import Tally
from kwja.features.arrays import Arrays
from kwja.formats.gold import gold_document, inline_parentheses, is_cut_out
from kwja.formats.knp_reader import Block
from kwja.stages.batching import batched
from kwja.stages.char import CharStage
from kwja.stages.word import WordStage
from kwja.tasks import chunks, cohesion, discourse, normalization, phrase_features, registry, segmentation
from kwja.text.folding import tidy
from kwja.text.layout import Layout

_SCORED_APART = (discourse.NAME,)  # it is labelled in some documents only

# By the name of a set of labels, and then by document id. A document that is in no set is not labelled.
DiscourseGold = dict[str, dict[str, list[Block]]]


class _Remembering:
    """Each setting encodes the same windows again; this encodes them once."""

    def __init__(self, backend: Backend) -> None:
        self.batch_size, self._backend = backend.batch_size, backend
        self.known: dict[bytes, Arrays] = {}

    def run(self, graph: str, inputs: Sequence[Arrays]) -> list[Arrays]:
        keys = [b"|".join(array.tobytes() for array in arrays.values()) for arrays in inputs]
        missing = {key: arrays for key, arrays in zip(keys, inputs, strict=True) if key not in self.known}
        self.known |= zip(missing, self._backend.run(graph, list(missing.values())), strict=True)
        return [self.known[key] for key in keys]


@dataclass
class Result:
    papers: Tally = field(default_factory=Tally)
    end_to_end: Tally = field(default_factory=Tally)


class Evaluator:
    def __init__(self, models: dict[str, tuple[Bundle, Backend]]) -> None:
        self._char = CharStage(*models["char"])
        self._char_by_line = CharStage(*models["char"], layout=Layout(join_lines=False))
        self._backend = _Remembering(models["word"][1])
        self._word = WordStage(models["word"][0], self._backend)

    def __call__(
        self,
        corpus: list[list[Block]],
        discourse_gold: DiscourseGold,
        end_to_end: bool = True,
    ) -> Result:
        result = Result()
        for group in batched(corpus, self._backend.batch_size):
            golds = list(map(gold_document, group))
            self._score_segmentation(result.papers, golds)
            analysed = self._score_with_gold_layers(result.papers, golds)
            for predicted, blocks in zip(analysed, group, strict=True):
                cohesion_scores.score(result.papers, predicted, blocks)
                for name, labelled in discourse_gold.items():
                    if predicted.id in labelled:
                        gold_items = discourse.items(gold_document(labelled[predicted.id]))
                        result.papers.compare(discourse.items(predicted), gold_items, f"_{name}")
            if end_to_end:
                self._score_raw_text(result.end_to_end, golds, analysed, group, discourse_gold)
            self._backend.known.clear()
        return result

    def _score_segmentation(self, tally: Tally, golds: list[Document]) -> None:
        hosts = [[sentence for sentence in gold.sentences if not is_cut_out(sentence)] for gold in golds]
        whole = [_of_words(sentences) for sentences in hosts]
        single = [_of_words([sentence]) for sentences in hosts for sentence in sentences]
        for stage, references, names in (
            (self._char, whole, ("sentence",)),
            (self._char_by_line, single, ("word", "normalization")),
        ):
            analysed = [Document(reference.text) for reference in references]
            stage(analysed)
            for pair in zip(analysed, references, strict=True):
                found = [segmentation.items(document) | normalization.items(document) for document in pair]
                tally.compare({name: found[0][name] for name in names}, {name: found[1][name] for name in names})

    def _score_with_gold_layers(self, tally: Tally, golds: list[Document]) -> list[Document]:
        """Gives the analyses of cohesion's setting."""
        analyses = {}
        for given in dict.fromkeys(task.GIVEN for task in registry.WORD_TASKS):
            analyses[given] = [with_given_layers(gold, given) for gold in golds]
            self._word(analyses[given], given)
            for predicted, gold in zip(analyses[given], golds, strict=True):
                for task in registry.WORD_TASKS:
                    if given == task.GIVEN and task.NAME not in _SCORED_APART:
                        tally.compare(task.items(predicted), task.items(gold))
        return analyses[cohesion.GIVEN]

    def _score_raw_text(
        self,
        tally: Tally,
        golds: list[Document],
        carriers: list[Document],
        group: list[list[Block]],
        discourse_gold: DiscourseGold,
    ) -> None:
        """`carriers` have the gold's base phrases, and carry the predicted links to cohesion-tools."""
        units = [gold.base_phrases for gold in golds]
        for gold in golds:
            inline_parentheses(gold)
        analysed = [Document(gold.text) for gold in golds]
        self._char(analysed)
        self._word(analysed)
        for predicted, gold, gold_units, carrier, blocks in zip(analysed, golds, units, carriers, group, strict=True):
            for task in registry.TASKS:
                if task.NAME not in _SCORED_APART:
                    tally.compare(task.items(predicted), task.items(gold))
            written = set(gold.base_phrases)
            pairs = list(zip(carrier.base_phrases, gold_units, strict=True))
            for unit, _ in pairs:
                unit.links = []
            cohesion_scores.project(tally, predicted, {unit: (at.start, at.end) for unit, at in pairs if at in written})
            cohesion_scores.score(tally, carrier, blocks)
            for name, labelled in discourse_gold.items():
                if gold.id in labelled:
                    reference = gold_document(labelled[gold.id])
                    inline_parentheses(reference)
                    tally.compare(discourse.items(predicted), discourse.items(reference), f"_{name}")


def _of_words(sentences: list[Sentence]) -> Document:
    document = Document("", sentences=[Sentence(list(map(copy.copy, sentence.words))) for sentence in sentences])
    document.reset_text()
    return document


def with_given_layers(gold: Document, given: Collection[str]) -> Document:
    """A copy with nothing but its words and the layers of the `given` tasks."""
    document = Document(gold.text, gold.id)
    for source in gold.sentences:
        words = {word: Word(word.text, word.start, word.end, tidy(word.text)) for word in source.words}
        sentence = Sentence(list(words.values()), id=source.id)
        for unit in source.base_phrases if chunks.NAME in given else ():
            sentence.base_phrases.append(
                BasePhrase([words[word] for word in unit.words], words[unit.head], unit.starts_phrase)
            )
            sentence.base_phrases[-1].features = list(unit.features) if phrase_features.NAME in given else []
        document.sentences.append(sentence)
    return document
