"""PAS, bridging and coreference, scored by cohesion-tools."""

from bisect import bisect_right
from typing import Any

import rhoknp
from cohesion_tools.evaluators import (
    BridgingReferenceResolutionEvaluator,
    CoreferenceResolutionEvaluator,
    PASAnalysisEvaluator,
)
from rhoknp.cohesion import ExophoraReferent

from kwja.document import BasePhrase, Document, Link
from kwja.evaluation.tally import Tally
from kwja.formats.knp import to_knp
from kwja.formats.knp_reader import Block
from kwja.tasks import cohesion

_EXOPHORS = [ExophoraReferent(text).type for text in cohesion.EXOPHORS]
_ANALYSES = {"overt": "overt", "dep": "case_analysis", "zero_endophora": "zero", "exophora": "zero"}


def score(tally: Tally, predicted: Document, gold_blocks: list[Block]) -> None:
    """`predicted` has the gold's base phrases.

    `pas` is the KWJA paper's measure. The `paper_` ones are the cohesion paper's: four cases, three exophors, and no
    overt arguments.
    """
    ours = rhoknp.Document.from_knp(to_knp(predicted))
    # The gold is parsed last: rhoknp resolves coreferents through a table that belongs to the latest document.
    gold = rhoknp.Document.from_knp(
        "".join("\n".join([f"# S-ID:{block.id}", *block.lines, "EOS\n"]) for block in gold_blocks)
    )
    verbal = {unit.global_index for unit in gold.base_phrases if "用言" in unit.features}
    for kind, is_verbal in (("verbal", True), ("nominal", False)):

        def is_target(predicate: Any, wanted: bool = is_verbal) -> bool:
            """Gold arguments count on gold predicates only. Predicted ones count anywhere."""
            unit = predicate.base_phrase
            is_predicate = unit.document is ours or unit.global_index in verbal or "非用言格解析" in unit.features
            return is_predicate and (unit.global_index in verbal) == wanted

        table = PASAnalysisEvaluator(_EXOPHORS, cohesion.CASES, is_target).run(ours, gold)
        _add(tally, ("pas",), table[list(_ANALYSES)].to_numpy())
        table = PASAnalysisEvaluator(_EXOPHORS[:3], cohesion.CASES[:4], is_target).run(ours, gold)
        for column, analysis in list(_ANALYSES.items())[1:]:
            _add(tally, (f"paper_{kind}", f"paper_{kind}_{analysis}"), table[column].to_numpy())
    _add(tally, ("bridging",), BridgingReferenceResolutionEvaluator(_EXOPHORS, ["ノ"]).run(ours, gold).to_numpy())
    _add(tally, ("coreference",), CoreferenceResolutionEvaluator(_EXOPHORS).run(ours, gold).to_numpy())


def _add(tally: Tally, names: tuple[str, ...], metrics: Any) -> None:
    for metric in metrics.flat:
        for name in names:
            tally.add(name, metric.tp, metric.tp_fp, metric.tp_fn)


def project(tally: Tally, predicted: Document, onto: dict[BasePhrase, tuple[int, int]]) -> None:
    """Copy links onto the gold's base phrases, given with their spans in the predicted document's text.

    A base phrase stands for the gold one that holds its head. Links that then have no place count as wrong.
    """
    ordered = sorted(onto, key=onto.__getitem__)
    starts = [onto[base_phrase][0] for base_phrase in ordered]
    standing_for = {unit: ordered[max(bisect_right(starts, unit.head.start) - 1, 0)] for unit in predicted.base_phrases}
    for unit, source in standing_for.items():
        for link in unit.links:
            target = link.target if isinstance(link.target, str) else standing_for[link.target]
            if target is source or any(other.label == link.label for other in source.links):
                tally.add({"ノ": "bridging", "=": "coreference"}.get(link.label, "pas"), 0, 1, 0)
            else:
                source.links.append(Link(link.label, target))
