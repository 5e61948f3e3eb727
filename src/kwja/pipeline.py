"""The chain typo → char → word, over documents in memory. Every interface runs this."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import chain

from kwja import catalogue
from kwja.backends import Backend, onnx
from kwja.bundle import Bundle
from kwja.document import Document
from kwja.errors import ModelError
from kwja.formats.user_dictionary import read_user_dictionary
from kwja.options import Device, Normalize, Options, Sentences
from kwja.stages import char, typo, word
from kwja.tasks.entities import ENTITIES, classes_of
from kwja.text import sections
from kwja.text.layout import Layout
from kwja.version import __version__


def load_models(options: Options) -> dict[str, tuple[Bundle, Backend]]:
    models: dict[str, tuple[Bundle, Backend]] = {}
    for module, bundle in catalogue.choose(options.modules, options.model_size, options.models).items():
        if not any(bundle is other for other, _ in models.values()):
            bundle.verify()
        models[module] = bundle, _backend(bundle, options.device, module == "referee")
    return models


def _backend(bundle: Bundle, device: Device, of_referee: bool) -> Backend:
    if device in (Device.CUDA, Device.MPS):
        from kwja.backends.torch import TorchBackend

        return TorchBackend(bundle, device)
    return onnx.OnnxBackend(bundle, of_referee=of_referee)


class Pipeline:
    """Holds no state between calls, so threads may share it."""

    def __init__(self, options: Options) -> None:
        self.options = options
        models = load_models(options)
        tags = models["word"][0].manifest.labels.get(ENTITIES.name, ()) if "word" in models else None
        classes = None if tags is None else classes_of([*ENTITIES.labels, *tags])
        user_dictionary = read_user_dictionary(options.user_dict, classes) if options.user_dict else None
        parts = [
            __version__,
            *(bundle.fingerprint for bundle, _ in models.values()),
            user_dictionary and user_dictionary.words,
        ]
        self.fingerprint = hashlib.sha256(repr(parts).encode()).hexdigest()
        layout = Layout(join_lines=options.sentences is Sentences.AUTO, verbatim=options.normalize is Normalize.NFKC)
        self._stages: list[Callable[[Sequence[Document]], None]] = []
        if "typo" in models:
            self._stages.append(
                typo.TypoStage(
                    *models["typo"],
                    referee=models.get("referee"),
                    threshold=options.typo_threshold,
                    layout=layout,
                    user_dictionary=user_dictionary,
                )
            )
        if "char" in models:
            self._stages.append(char.CharStage(*models["char"], layout=layout, user_dictionary=user_dictionary))
        if "word" in models:
            words_only = "word" not in options.stages
            self._stages.append(word.WordStage(*models["word"], words_only=words_only, user_dictionary=user_dictionary))

    def __call__(self, documents: Sequence[Document], numbers: Sequence[int], threads: int = 1) -> None:
        """Analyse whole documents in place. `numbers` are their places in the run, which make their ids unique."""
        cut = []
        for document, number in zip(documents, numbers, strict=True):
            sections.check_text(document.text)
            if document.sentences:
                cut.append(list(sections.of_sentences(document, document.sentences, number, self.options)))
            else:
                cut.append(list(sections.of_text(document, [document.text], number, self.options)))
        parts = list(chain.from_iterable(cut))
        # A long document's sections run side by side, so that one is decoded while another is in the models.
        if threads > 1 and len(parts) - len(documents) >= threads - 1 and self.options.device is Device.CPU:
            pool = ThreadPoolExecutor(threads)
            try:
                list(pool.map(lambda section: self.analyse([section]), parts))
            finally:
                pool.shutdown(cancel_futures=True)
        else:
            self.analyse(parts, threads)
        for document, own in zip(documents, cut, strict=True):
            sections.join(own, document)

    def analyse(self, parts: Sequence[Document], threads: int = 1) -> None:
        """Analyse in place what `text.sections` has cut."""
        texts = [section.text for section in parts]
        for section in parts:
            if not self.options.starts_from_text:
                for sentence in section.sentences if self.options.stages[0] == "seq2seq" else ():
                    sentence.comment = None
            elif section.origin.index == 0 and self.options.normalize is Normalize.NONE:
                section.text = section.text.lstrip().rjust(len(section.text), "\n")  # no document starts with a blank
        try:
            with onnx.threads(threads):
                for stage in self._stages:
                    stage(parts)
        finally:
            for section, text in zip(parts, texts, strict=True):
                section.text = text
        for section in parts:
            for index, sentence in enumerate(section.sentences):
                number = section.sentence_number(index, first=int(self.options.starts_from_text))
                sentence.id = sentence.id or f"{section.origin.id_prefix}-{number}"


_loading = threading.Lock()
_cached_pipeline = lru_cache(maxsize=4)(lambda options, fingerprint: Pipeline(options))


def shared_pipeline(options: Options, fingerprint: str = "") -> Pipeline:
    """Loaded once a process; a forked one inherits it. `fingerprint` is that of the client's pipeline."""
    with _loading:
        pipeline: Pipeline = _cached_pipeline(options, fingerprint)
    if fingerprint and fingerprint != pipeline.fingerprint:
        raise ModelError("a worker has another version of kwja, of a model or of the user dictionary than its client")
    return pipeline
