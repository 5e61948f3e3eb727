"""The chain typo → char → word, over documents in memory. Every interface runs this."""

import hashlib
import re
from collections.abc import Callable, Sequence

from kwja import catalogue
from kwja.backends import Backend, onnx
from kwja.bundle import Bundle
from kwja.document import Document
from kwja.errors import InputError, ModelError
from kwja.formats.user_dictionary import read_user_dictionary
from kwja.options import MAX_DOCUMENT_LENGTH, Device, Normalize, Options, Sentences
from kwja.stages import char, typo, word
from kwja.text.folding import original_normal_form
from kwja.text.layout import Layout
from kwja.version import __version__

_HEADS = {"typo": typo.HEADS, "char": char.HEADS, "word": word.HEADS}
_SAFE_ID = re.compile(r"[A-Za-z0-9_-]+")  # what rhoknp reads back
_SURROGATE = re.compile("[\ud800-\udfff]")


def load_models(options: Options) -> dict[str, tuple[Bundle, Backend]]:
    models = {}
    for module, bundle in catalogue.choose(options.modules, options.model_size, options.models).items():
        bundle.verify()
        for head in _HEADS[module]:
            if tuple(bundle.manifest.labels.get(head.name, head.labels)) != head.labels:
                raise ModelError(f"{bundle.folder} has other labels for {head.name} than this kwja knows")
        models[module] = bundle, _backend(bundle, options.device)
    return models


def _backend(bundle: Bundle, device: Device) -> Backend:
    if device in (Device.CUDA, Device.MPS):
        from kwja.backends.torch import TorchBackend

        return TorchBackend(bundle, device)
    return onnx.OnnxBackend(bundle)


def check_text(text: str) -> None:
    if len(text) > MAX_DOCUMENT_LENGTH:
        raise InputError(
            f"the document has over {MAX_DOCUMENT_LENGTH:,} characters: "
            "split it with --documents paragraph, --documents line or EOD lines"
        )
    if match := _SURROGATE.search(text):
        raise InputError(f"the text is not valid Unicode at character {match.start()}: was it in another encoding?")


class Pipeline:
    """Holds no state between calls, so threads may share it."""

    def __init__(self, options: Options) -> None:
        self.options = options
        user_dictionary = read_user_dictionary(options.user_dict) if options.user_dict else None
        models = load_models(options)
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
                    *models["typo"], threshold=options.typo_threshold, layout=layout, user_dictionary=user_dictionary
                )
            )
        if "char" in models:
            self._stages.append(char.CharStage(*models["char"], layout=layout, user_dictionary=user_dictionary))
        if "word" in models:
            words_only = "word" not in options.stages
            self._stages.append(word.WordStage(*models["word"], words_only=words_only, user_dictionary=user_dictionary))

    def __call__(self, documents: Sequence[Document], numbers: Sequence[int], threads: int = 1) -> None:
        """Analyse in place. `numbers` are the documents' places in the run, which make their ids unique."""
        starts_from_text = self.options.stages[0] in ("typo", "char")
        for document in documents:
            check_text(document.text)
            if starts_from_text:
                if document.sentences:
                    document.text, document.sentences = "\n".join(sentence.text for sentence in document.sentences), []
                if self.options.normalize is Normalize.NFKC:
                    document.text = original_normal_form(document.text.strip())
            elif self.options.stages[0] == "seq2seq":
                for sentence in document.sentences:
                    sentence.comment = None
        with onnx.threads(threads):
            for stage in self._stages:
                stage(documents)
        for document, number in zip(documents, numbers, strict=True):
            _assign_ids(document, number, first=int(starts_from_text))


def _assign_ids(document: Document, number: int, first: int) -> None:
    """A made-up id comes from the text, so that a run can be repeated and two runs seldom collide."""
    content = "".join(document.text.split())
    made_up = f"{hashlib.sha256(content.encode()).hexdigest()[:12]}-{number}"
    document.id = document.id or made_up
    prefix = document.id if _SAFE_ID.fullmatch(document.id) else made_up
    for index, sentence in enumerate(document.sentences, first):
        sentence.id = sentence.id or f"{prefix}-{index}"
