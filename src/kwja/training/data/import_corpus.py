"""`kwja train import`: from a clone of a public corpus to the files that training reads."""

import lzma
import re
from pathlib import Path

import msgspec

from kwja.backends import onnx
from kwja.devices import cores
from kwja.document import Document
from kwja.errors import InputError
from kwja.evaluation.corpus_scores import with_given_layers
from kwja.formats.files import read_text
from kwja.formats.gold import gold_document, read_blocks
from kwja.formats.knp_reader import Block, document_id
from kwja.options import ModelSize, Options
from kwja.pipeline import load_models
from kwja.stages.batching import batched
from kwja.stages.word import WordStage
from kwja.tasks import chunks
from kwja.training.data.import_discourse import BASE_PHRASE_LINE, add_discourse, read_discourse
from kwja.training.modules import logger

_PHRASE_LINE = re.compile(r"\* -?\d+[DPAI]")
_ID_FOLDERS = ("id/split_for_pas", "id")  # KWDLC's lists for the papers' split come first


class ImportSettings(msgspec.Struct):
    clones: dict[str, str]
    data: str
    model_size: ModelSize


def import_corpora(settings: ImportSettings) -> None:
    stage = WordStage(*load_models(Options(stages=("word",), model_size=settings.model_size))["word"])
    for name, clone in settings.clones.items():
        documents = {
            document_id(blocks[0].id): blocks
            for path in sorted(Path(clone).glob("knp/**/*.knp"))
            for blocks in read_blocks(path)
        }
        lists = next((Path(clone, folder) for folder in _ID_FOLDERS if Path(clone, folder, "train.id").exists()), None)
        if not documents or lists is None:
            raise InputError(f"{clone} should hold knp/**/*.knp and id/train.id, as a clone of KWDLC or WAC does")
        labelled = read_discourse(Path(clone, "disc"))
        tagged = {
            identifier: add_discourse(documents[identifier], labelled[identifier])
            for identifier in labelled.keys() & documents.keys()
        }
        documents |= {identifier: blocks for identifier, blocks in tagged.items() if blocks}
        logger.info("%s: discourse labels for %d documents", name, sum(map(bool, tagged.values())))
        folder = Path(settings.data, "corpora", name)
        folder.mkdir(parents=True, exist_ok=True)
        for path in (path for split in ("train", "dev", "test") if (path := lists / f"{split}.id").exists()):
            chosen = [documents[identifier] for identifier in read_text(path).split() if identifier in documents]
            with onnx.threads(cores()), lzma.open(folder / f"{path.stem}.knp.xz", "wt", encoding="utf-8") as file:
                for group in batched(chosen, 32):
                    analysed = _analyse(stage, list(map(gold_document, group)))
                    file.writelines(map(_with_silver_features, group, analysed))
            logger.info("wrote %d documents to %s", len(chosen), folder / f"{path.stem}.knp.xz")


def _analyse(stage: WordStage, golds: list[Document]) -> list[Document | None]:
    """The model's heads and features on the gold base phrases; None for a document that has KNP's."""
    analysed = [
        None if any(unit.has("体言", "用言") for unit in gold.base_phrases) else with_given_layers(gold, [chunks.NAME])
        for gold in golds
    ]
    stage([document for document in analysed if document])
    return analysed


def _with_silver_features(blocks: list[Block], analysed: Document | None) -> str:
    """Adds to the corpus's own lines, so that no gold layer is touched. Clauses that it marks stay as they are."""
    units, words = iter(analysed.base_phrases if analysed else ()), iter(analysed.words if analysed else ())
    lines = []
    for block in blocks:
        lines.append(f"# S-ID:{block.id} {block.comment or ''}".rstrip())
        marked = tuple(key for key in ("節-区切", "節-主辞") if any(f"<{key}" in line for line in block.lines))
        for line in block.lines:
            tags: list[str] = []
            if analysed and BASE_PHRASE_LINE.match(line):
                unit = next(units)
                tags = [tag for tag in unit.features if not tag.startswith(marked)]
            elif analysed and not _PHRASE_LINE.match(line):
                word = next(words)
                tags = [*["基本句-主辞"] * (word is unit.head), *word.features]
            separator = "" if not tags or line.endswith((">", " ")) else " "
            lines.append(line + separator + "".join(f"<{tag}>" for tag in tags))
        lines.append("EOS")
    return "\n".join(lines) + "\n"
