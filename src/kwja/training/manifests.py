"""What a trained model's manifest says: its shape and labels before training, its thresholds and scores after."""

from pathlib import Path

from kwja.backends import onnx
from kwja.bundle import Bundle, Manifest
from kwja.devices import cores
from kwja.errors import OptionError
from kwja.evaluation import report, typo_scores
from kwja.nn.warm_start import Pretrained
from kwja.stages.typo import TypoStage
from kwja.tasks import registry
from kwja.training.data.prepare import Data, inherited_model
from kwja.training.settings import Settings

_FREE_TO_CHANGE = ("coreference_first",)  # arguments of a network that leave its weights' shapes alone
_TYPO_THRESHOLD = 0.85  # without dev


def _continued(settings: Settings, source: Pretrained | None) -> Manifest | None:
    earlier = source.bundle.manifest if source and source.bundle else None
    return earlier if earlier and earlier.module == settings.module else None


def check_overrides(settings: Settings, overridden: list[str], source: Pretrained | None) -> None:
    """Refuse the settings that would have no effect."""
    names = {head.name for head in registry.HEADS[settings.module]}
    if unknown := (settings.loss_weights.keys() | settings.silent.keys() | settings.keep.keys()) - names:
        raise OptionError(f"the {settings.module} module has no head {', '.join(sorted(unknown))}")
    if settings.frozen and not source:
        raise OptionError("frozen=true needs an encoder to freeze: give init=")
    continued = _continued(settings, source)
    fixed = {"scratch_encoder"} if source else set()
    fixed |= {"scratch_heads"} if continued else set()
    fixed |= {"vocabulary_size", "word_prefix"} if inherited_model(settings, source) else set()
    refused = [key for key in overridden if key.partition(".")[0] in fixed]
    if continued:
        changed = (name for name, value in settings.heads.items() if value not in (None, continued.heads.get(name)))
        refused += [f"heads.{name}" for name in changed if name not in _FREE_TO_CHANGE]
    if refused:
        fixer = f"init={settings.init}" if settings.init else f"labels={settings.labels}"
        raise OptionError(f"{', '.join(refused)} can't change, as {fixer} settles it; init=null starts from scratch")


def plan_manifest(settings: Settings, source: Pretrained | None, data: Data) -> Manifest:
    earlier = source.bundle.manifest if source and source.bundle else None
    fresh = Manifest(module=settings.module, encoder={}, heads=settings.scratch_heads)
    continued = _continued(settings, source) or fresh
    labels = {
        head.name: list(head.labels)
        for head in data.heads
        if settings.loss_weights.get(head.name, 1.0) or head.name in continued.labels
    }
    labels |= {head.name: list(head.labels) for head in registry.HEADS["document"] if head.name in continued.labels}
    shape = source.encoder if source else settings.scratch_encoder
    history = earlier.data if earlier else [settings.init] if settings.init else []
    # A referee fits one encoder, so it is left behind.
    heads = {name: value for name, value in continued.heads.items() if name != "referee"}
    of_referee = ("referee", "typo") if "referee" in continued.heads else ()
    thresholds = {name: value for name, value in continued.thresholds.items() if name not in of_referee}
    return Manifest(
        module=settings.module,
        encoder=shape | settings.encoder | {"vocab_size": data.tokenizer.get_vocab_size()},
        heads=heads | {name: value for name, value in settings.heads.items() if value is not None},
        labels=labels,
        untrained=[head.name for head in registry.HEADS[settings.module] if head.name not in labels],
        thresholds=({"typo": _TYPO_THRESHOLD} if settings.module == "typo" else {}) | thresholds,
        data=list(
            dict.fromkeys(
                [*history, *file_names(data.paths), *(["raw text, model-labelled"] if settings.labels else [])]
            )
        ),
    )


def file_names(paths: list[Path]) -> list[str]:
    return ["/".join(path.parts[-2:]) for path in paths]


def record_scores(bundle: Bundle, paths: list[Path], settings: Settings) -> None:
    """Of the exported model, through the stages that users run."""
    if not (paths and settings.score):
        return
    with onnx.threads(cores()):
        if bundle.manifest.module == "typo" and settings.thresholds.get("typo") is None:
            stage = TypoStage(bundle, onnx.OnnxBackend(bundle), threshold=0.5)
            bundle.manifest.thresholds["typo"] = typo_scores.harmless_threshold(stage, paths)
            bundle.seal()
    bundle.manifest.scores = report.score_model(bundle, paths)
    bundle.seal()
