"""The Python interface."""

import gc
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import rhoknp

from kwja import devices
from kwja.document import BasePhrase, Document
from kwja.errors import KwjaError, OptionError
from kwja.formats import output
from kwja.jobs.processes import start_workers
from kwja.meaning.chains import Chain
from kwja.meaning.mentions import Mention
from kwja.meaning.outline import Event, Outline
from kwja.options import Device, ModelSize, Normalize, Options, OutputFormat, Sentences, check_output, parse_stages
from kwja.pipeline import Pipeline, shared_pipeline
from kwja.text.sections import LONGEST, check_text

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

_CPU_BATCH, _GPU_BATCH = 1000, 100_000  # characters
_MOST_THREADS = 4  # of `pipe`: more would only wait for the GIL
_rhoknp_lock = threading.Lock()  # it numbers its units through class-wide counters

PathLike = str | os.PathLike[str]


@dataclass(eq=False, repr=False)
class Analysis(Document):
    """An analysed document, which can write itself."""

    options: Options = field(default_factory=Options)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self)

    @property
    def chains(self) -> list[Chain]:
        """The people and things that are mentioned more than once."""
        return self._outline.chains

    @property
    def events(self) -> list[Event]:
        """Who did what: the predicates, with their arguments by name."""
        return self._outline.events

    def mention(self, base_phrase: BasePhrase) -> Mention:
        """What a link to this base phrase means: 警視庁 for 庁は."""
        return self._outline.mention(base_phrase)

    def write(self, output_format: str) -> str:
        """In any of the command's output formats."""
        wanted = OutputFormat.parse(output_format, "the format")
        check_output(wanted, self.options.stages)
        writer = output.writer(wanted, self.options)
        with _rhoknp_lock:
            return writer.head + writer.write(self) + writer.tail

    def to_knp(self) -> str:
        return self.write(OutputFormat.KNP)

    def to_json(self) -> str:
        return self.write(OutputFormat.JSONL).removesuffix("\n")

    def to_rhoknp(self) -> rhoknp.Document:
        text = self.to_knp()
        with _rhoknp_lock:
            return rhoknp.Document.from_knp(text)

    def to_spacy(self, vocab: "Vocab | None" = None) -> "Doc":
        """Needs the `spacy` extra. Give the `vocab` of a pipeline or a Matcher that the Doc is for."""
        if "word" not in self.options.stages:
            raise OptionError("spaCy needs the task word")
        from kwja.formats.spacy_doc import to_doc

        return to_doc(self, vocab)

    def _repr_html_(self) -> str | None:
        from kwja.formats import html

        return html.ASSETS + html.to_html(self) if "word" in self.options.stages else None

    def __repr__(self) -> str:
        return f"Analysis(id={self.id!r}, text={self.text!r}, {len(self.sentences)} sentences)"


class Analyzer:
    """Loads the models once. Threads may share it. The arguments are the command's options."""

    def __init__(
        self,
        *,
        tasks: str | Sequence[str] = "char,word",
        model_size: str = "base",
        model: PathLike | Sequence[PathLike] = (),
        device: str = "auto",
        normalize: str = "none",
        sentences: str = "auto",
        user_dict: PathLike | None = None,
        typo_threshold: float | None = None,
        threads: int | None = None,
    ) -> None:
        self.options = Options(
            stages=parse_stages(tasks if isinstance(tasks, str) else ",".join(tasks)),
            model_size=ModelSize.parse(model_size, "model_size"),
            models=tuple(
                Path(each).absolute() for each in ([model] if isinstance(model, str | os.PathLike) else model)
            ),
            device=devices.resolve(Device.parse(device, "device")),
            normalize=Normalize.parse(normalize, "normalize"),
            sentences=Sentences.parse(sentences, "sentences"),
            user_dict=None if user_dict is None else Path(user_dict).absolute(),
            typo_threshold=typo_threshold,
        )
        self._pipeline = Pipeline(self.options)
        self._threads = threads or devices.cores()

    def __getstate__(self) -> dict[str, Any]:
        """Not the models, which the other process loads itself. The fingerprint keys caches such as `datasets`'."""
        return {"options": self.options, "threads": self._threads, "fingerprint": self._pipeline.fingerprint}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.options, self._threads = state["options"], state["threads"]
        self._pipeline = shared_pipeline(self.options, state["fingerprint"])

    def __call__(self, text: str, *, id: str = "") -> Analysis:
        document = self._document(text)
        document.id = id
        self._pipeline([document], [0], self._threads)
        return document

    def pipe(self, texts: Iterable[str], *, processes: int = 1) -> Iterator[Analysis]:
        """In order, reading a few texts ahead. An error is raised once the texts before it have been given."""
        if isinstance(texts, str):
            raise TypeError("pipe takes an iterable of texts; call the analyzer itself on one text")
        if processes < 1:
            raise OptionError(f"processes must be 1 or more, not {processes}")
        # One thread more than cores, as one or another is always waiting for the GIL.
        threads = (
            min(self._threads + 1, _MOST_THREADS) if self._threads > 1 and self.options.device is Device.CPU else 1
        )
        executor = start_workers(processes, self.options.device) if processes > 1 else ThreadPoolExecutor(threads)
        try:
            yield from self._in_order(self._batches(texts), executor, processes if processes > 1 else threads)
        except BrokenExecutor as error:
            raise KwjaError("a worker process died; if memory ran out, try fewer processes") from error
        finally:
            executor.shutdown(cancel_futures=True)
            if processes > 1:
                gc.unfreeze()

    def _batches(self, texts: Iterable[str]) -> Iterator[list[Analysis] | Exception]:
        limit, size = _CPU_BATCH if self.options.device is Device.CPU else _GPU_BATCH, 0
        batch: list[Analysis] = []
        try:
            for text in texts:
                batch.append(self._document(text))
                if (size := size + len(text) + 1) >= limit:
                    yield batch
                    batch, size = [], 0
        except Exception as error:  # a bad text, or the user's own iterator's
            yield from (batch, error)
        else:
            yield batch

    def _in_order(
        self, batches: Iterator[list[Analysis] | Exception], executor: Executor, workers: int
    ) -> Iterator[Analysis]:
        pending: deque[Future[list[Analysis]]] = deque()
        done, error = 0, None
        for batch in batches:
            if isinstance(batch, Exception):
                error = batch
                break
            # A long document has sections enough to keep the threads busy by itself.
            is_long = isinstance(executor, ThreadPoolExecutor) and any(len(each.text) > LONGEST for each in batch)
            pending.append(executor.submit(self._analyse, batch, done, self._threads if is_long else 1))
            is_loading = isinstance(executor, ThreadPoolExecutor) and not done  # or each thread opens the dictionaries
            done += len(batch)
            while len(pending) > (0 if is_long or is_loading else 2 * workers):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
        if error:
            raise error

    def _document(self, text: str) -> Analysis:
        if not isinstance(text, str):
            raise TypeError(f"expected a str, not {type(text).__name__}")
        check_text(text)
        return Analysis(text, options=self.options)

    def _analyse(self, batch: list[Analysis], first: int, threads: int) -> list[Analysis]:
        self._pipeline(batch, range(first, first + len(batch)), threads)
        return batch
