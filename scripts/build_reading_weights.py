"""Write src/kwja/lexicon/reading_weights.npy: the weights of the linear model that votes on readings.

    python scripts/build_reading_weights.py DATA labels/*readings.jsonl.gz

It learns from DATA/corpora/*/train.knp, the files of DATA/reading but for dev, and the compounds in Sudachi's
dictionary. Needs the `train` extra, SciPy and SudachiPy 0.7.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import sudachipy
from scipy import sparse

from kwja import catalogue
from kwja.backends.onnx import OnnxBackend
from kwja.document import Document, Word
from kwja.features import reading_cues
from kwja.features.arrays import Array
from kwja.features.reading_features import ReadingFeaturizer
from kwja.features.word_features import WordFeaturizer
from kwja.formats.gold import gold_document, read_blocks
from kwja.formats.labelled import Labelled, Reading, read_labelled
from kwja.lexicon import kanji, readings, sudachi
from kwja.lexicon.kana import to_hiragana
from kwja.lexicon.old_kanji import modernize
from kwja.stages.char import CharStage
from kwja.stages.word import Reshaped, WordStage
from kwja.tasks.reading import gold_readings
from kwja.text.folding import fold
from kwja.training.data.cache import cached
from kwja.training.data.ruby import read_as_marked

# By file: an example's weight, and how far its readings are as frequent there as in today's speech.
SOURCES = {
    "train": (0.15, 0.2),  # its readings lean to JUMAN's first
    "anthy": (1, 1),
    "anthy3": (1, 1),
    "ita": (1, 1),
    "rohan": (1, 1),
    "wiki_leads": (0.5, 0.5),
    "aozora_ruby": (0.2, 0),
    "compounds": (0.5, 0.7),
    "found_readings": (1.5, 1),
}
WRITTEN_FOR_HETERONYMS = (1, 0.7)
OLD_KANA = re.compile("[ゐゑゝ]|[あ-ん\u4e00-\u9fff]つ[たて]|やう|さう|[\u4e00-\u9fff][ふひへ]")
MOST_OF_A_KIND, MOST_RUBY_OF_A_KIND, MOST_COMPOUNDS_OF_A_KIND = 300, 12, 16
PENALTY = 0.25
STEPS, RATE, SKEW_RATE, DAMPING = 40, 0.3, 2.0, 1.0

Tagged = tuple[str, str, str, str, str, str]  # standard spelling, the four tags, and the reading where it is known
Question = tuple[list[Word], int, tuple[readings.Candidate, ...], list[bool]]  # and which candidates are right


class Example(NamedTuple):
    cues: Array
    is_right: list[bool]
    source: str


def tagged(word: Word, reading: str) -> Tagged:
    return word.standard, word.pos, word.subpos, word.conjugation_type, word.conjugation_form, reading


def untagged(row: Tagged) -> Word:
    text, pos, subpos, conjugation_type, form, reading = row
    return Word(text, 0, 0, text, reading, "", pos, subpos, conjugation_type, form)


def read_corpus(path: Path) -> list[list[Tagged]]:
    sentences = (each for document in map(gold_document, read_blocks(path)) for each in document.sentences)
    return [[tagged(word, word.reading) for word in sentence.words] for sentence in sentences]


def useful_ruby(records: list[Labelled]) -> Iterator[Labelled]:
    """The clauses, in today's spelling, around a limited number of each ruby that the dictionaries offer."""
    seen: Counter[tuple[str, str]] = Counter()
    random.Random(0).shuffle(records)
    for record in records:
        ends = [0, *(match.end() for match in re.finditer("(?<=.{8})[、。]", record.text)), len(record.text)]
        for start, end in pairwise(ends) if not OLD_KANA.search(record.text) else ():
            spans = [span for span in record.readings if start <= span.start and span.end <= end]
            pairs = [(record.text[span.start : span.end], span.reading) for span in spans]
            if any(seen[pair] < MOST_RUBY_OF_A_KIND and is_a_choice(*pair) for pair in pairs):
                seen.update(pairs)
                moved = [Reading(span.start - start, span.end - start, span.reading) for span in spans]
                yield Labelled(record.text[start:end], None, moved)


def is_a_choice(surface: str, reading: str) -> bool:
    on, others, _, _ = kanji.sounds(surface)
    listed = {entry.reading for entry in sudachi.lookup(surface)} | {*on, *others[:4]}
    return reading in listed and len(listed) > 1


def analyse(path: Path) -> list[list[Tagged]]:
    records = read_labelled(path)
    if "leads" in path.name:  # only the head word is marked
        records = [Labelled(each.text[: each.readings[-1].end + 6], None, each.readings) for each in records]
    char, word = catalogue.bundled("char"), catalogue.bundled("tiny")
    segment, tag = CharStage(char, OnnxBackend(char)), WordStage(word, OnnxBackend(word), words_only=True)
    featurize, found = WordFeaturizer(word.tokenizer, word.lexicon), []
    for record in useful_ruby(records) if "aozora" in path.name else records:
        segment([document := Document(record.text)])
        document.sentences = Reshaped(document, featurize).sentences
        tag([document], {"reading", "entities", "chunks"})
        marked = set(read_as_marked(document, record.readings, featurize))
        found += [[tagged(each, each.reading * (each in marked)) for each in one.words] for one in document.sentences]
    return found


def compounds() -> list[list[Tagged]]:
    """Sudachi's common nouns of several parts, as nouns in a row."""
    found = []
    for entry in sudachipy.Dictionary().entries():
        if entry.part_of_speech()[1] != "普通名詞" or not kanji.KANJI.search(surface := entry.surface()):
            continue
        parts = entry.split(sudachipy.SplitMode.A)
        texts = [part.surface() for part in parts]
        pieces = (
            len(texts) > 1 and "".join(texts) == surface and kanji.align(surface, to_hiragana(entry.reading_form()))
        )
        if pieces:
            sounds = ["".join(pieces[start:end]) for start, end in pairwise(accumulate(map(len, texts), initial=0))]
            found.append(
                [(text, "名詞", "普通名詞", "*", "*", sound) for text, sound in zip(texts, sounds, strict=True)]
            )
    random.Random(0).shuffle(found)
    return found


def candidates_of(words: list[Word], featurize: ReadingFeaturizer) -> list[tuple[readings.Candidate, ...]]:
    surfaces = [fold(word.text) for word in words]
    text = modernize("".join(surfaces))
    return featurize(surfaces, list(accumulate(map(len, surfaces), initial=0)), text, sudachi.analyse(text))[1]


def questions(sentences: Iterable[list[Tagged]], source: str, featurize: ReadingFeaturizer) -> Iterator[Question]:
    """Compounds stand for those that Sudachi lacks, so its opinion of them is left out."""
    is_compound = source == "compounds"
    most = MOST_COMPOUNDS_OF_A_KIND if is_compound else MOST_OF_A_KIND
    seen: Counter[tuple[str, bool]] = Counter()
    for sentence in sentences:
        kinds = {index: (row[0], is_compound and index > 0) for index, row in enumerate(sentence) if row[-1]}
        kinds = {index: kind for index, kind in kinds.items() if kanji.KANJI.search(kind[0]) and seen[kind] < most}
        if not kinds:
            continue
        seen.update(kinds.values())
        words = list(map(untagged, sentence))
        in_context = None if is_compound else candidates_of(words, featurize)
        for index in kinds:
            choices = in_context[index] if in_context else readings.candidates(words[index].text, {}, "", "alone")
            is_right = [choice.reading in gold_readings(words[index]) for choice in choices]
            if any(is_right) and not all(is_right):
                yield words, index, choices, is_right


def examples(asked: Iterable[Question], source: str) -> Iterator[Example]:
    for _, group in groupby(asked, lambda question: question[0]):
        same = list(group)
        cues = reading_cues.cues([same[0][0]], {words[index]: choices for words, index, choices, _ in same})
        for (*_, is_right), end in zip(same, accumulate(len(each[2]) for each in same), strict=True):
            yield Example(cues[end - len(is_right) : end], is_right, source)


class Table(NamedTuple):
    names: Array  # of the cues that occur more than once
    matrix: sparse.csr_array  # [candidates, cues]
    is_right: Array  # [candidates]
    sizes: Array  # [examples]
    sources: Array  # [examples]


def tabulate(found: list[Example]) -> Table:
    """Each source also gets its own copy of the cues that need no context, with the source in the high bits."""
    sizes, sources = np.array([len(each.is_right) for each in found]), np.array([each.source for each in found])
    cues = np.concatenate([each.cues for each in found]).astype(np.int64)
    numbers = 1 + np.unique(sources, return_inverse=True)[1].repeat(sizes)
    cues = np.concatenate([cues, cues[:, : reading_cues.OWN] + (numbers[:, None] << 32)], axis=1)
    names, columns, counts = np.unique(cues.ravel(), return_inverse=True, return_counts=True)
    bounds = np.arange(0, cues.size + 1, cues.shape[1], dtype=np.int32)
    matrix = sparse.csr_array((np.ones(cues.size, np.float32), columns.astype(np.int32), bounds))
    is_kept = counts > 1
    is_kept[names == 0] = False  # no cue
    is_kept[columns.reshape(cues.shape)[:, : reading_cues.OWN]] = True
    return Table(names[is_kept], matrix[:, is_kept], np.concatenate([each.is_right for each in found]), sizes, sources)


def fit(table: Table) -> tuple[Array, Array, Array]:
    """Multinomial logistic regression, by AdaGrad with momentum. Gives the shared cues, their weights and counts.

    A skewed source first fits only its own cues, which are dropped in the end. Once they have taken up its skew,
    it teaches the shared ones what context says.
    """
    names, matrix, is_right, sizes, sources = table
    kinds, numbers = np.unique(sources, return_inverse=True)
    weights, early = np.array([SOURCES.get(kind, WRITTEN_FOR_HETERONYMS) for kind in kinds], np.float32).T
    is_shared = names >> 32 == 0
    rates = RATE * np.append(np.float32(1), SKEW_RATE * (1 - early))[names >> 32]
    shares, early, starts = weights[numbers].repeat(sizes), early[numbers].repeat(sizes), sizes.cumsum() - sizes
    values, speeds, squares = np.zeros((3, len(names)), np.float32)
    for step in range(STEPS):
        odds = np.exp((matrix @ values).clip(-40, 40))
        total, right = (np.add.reduceat(each, starts).repeat(sizes) for each in (odds, odds * is_right))
        errors = odds * (1 / total - is_right / right)
        shared = matrix.T @ (errors * shares * (early if step < STEPS // 2 else 1))
        slopes = np.where(is_shared, shared, matrix.T @ errors) + PENALTY * values * np.where(is_shared, 1, 0.1).astype(
            np.float32
        )
        speeds, squares = 0.7 * speeds + 0.3 * slopes, squares + slopes**2
        values -= rates * min(1, 3 * (1 - step / STEPS)) * speeds / (np.sqrt(squares) + DAMPING)
    return names[is_shared], values[is_shared], (matrix.T @ shares)[is_shared]


def save(names: Array, values: Array, counts: Array) -> None:
    """Of the cues of one row, that which matters most stays."""
    order = np.argsort(abs(values) * np.sqrt(counts))
    order = order[abs(values[order]) >= reading_cues.UNIT / 2]
    table = np.zeros((reading_cues.ROWS, 2), np.int8)
    rows, checks = reading_cues.locate(names[order])
    table[rows, 0] = checks
    table[rows, 1] = (values[order] / reading_cues.UNIT).round().clip(-127, 127)
    np.save(reading_cues.WEIGHTS, table)


def gather(data: Path, more: list[Path]) -> list[Example]:
    featurize = ReadingFeaturizer(catalogue.bundled("base").lexicon)
    found = list(examples(questions(cached("compounds", [], compounds), "compounds", featurize), "compounds"))
    files = [path for path in sorted(data.glob("reading/*.tsv*")) if not re.match(r"names\.|.*_dev\.", path.name)]
    for path in [*sorted(data.glob("corpora/*/train.knp*")), *files, *more]:
        sentences = cached("readings", [path], partial(read_corpus if ".knp" in path.name else analyse, path))
        source = path.name.partition(".")[0]
        found += examples(questions(sentences, source, featurize), source)
        print(f"{path}: {len(found)} examples so far")
    return found


if __name__ == "__main__":
    save(*fit(tabulate(gather(Path(sys.argv[1]), list(map(Path, sys.argv[2:]))))))
