"""The scorers, on cases whose answers were counted by hand."""

import pytest
import torch

from kwja.document import Document, Edit, Entity, Link
from kwja.evaluation import cohesion_scores, labelled_scores, typo_scores
from kwja.evaluation.tally import Tally
from kwja.formats.gold import gold_document, read_blocks
from kwja.formats.labelled import Labelled, Question, Reading, Span, as_irex
from kwja.formats.typo_pairs import Pair
from kwja.tasks import dependency, phrase_features
from kwja.training.validation import choose_temperature, choose_threshold

KNP = """\
# S-ID:a-1
* 1D
+ 1D <NE:PERSON:太郎><体言>
太郎 たろう 太郎 名詞 6 人名 5 * 0 * 0
が が が 助詞 9 格助詞 1 * 0 * 0
* -1D
+ -1D <rel type="ガ" target="太郎" sid="a-1" id="0"/><rel type="デ" target="不特定:物"/><用言:動>
来た きた 来る 動詞 2 * 0 カ変動詞来 15 タ形 10
EOS
# S-ID:a-2
* 2D
+ 2D <rel type="=" target="太郎" sid="a-1" id="0"/><体言>
彼 かれ 彼 名詞 6 普通名詞 1 * 0 * 0
の の の 助詞 9 接続助詞 3 * 0 * 0
* 2D
+ 2D <体言>
本 ほん 本 名詞 6 普通名詞 1 * 0 * 0
は は は 助詞 9 副助詞 2 * 0 * 0
* -1D
+ -1D <rel type="ガ" target="著者"/><rel type="ヲ" target="本" sid="a-2" id="1"/><rel type="ニ" target="太郎" sid="a-1" id="0"/><用言:動>
返した かえした 返す 動詞 2 * 0 子音動詞サ行 5 タ形 10
EOS
"""  # noqa: E501


@pytest.fixture
def blocks(tmp_path):
    (tmp_path / "a.knp").write_text(KNP, "utf-8")
    return read_blocks(tmp_path / "a.knp")[0]


def test_macro_and_micro_means(blocks):
    ours, tally = gold_document(blocks), Tally()
    ours.base_phrases[1].features = []
    ours.base_phrases[2].parent = ours.base_phrases[3]
    ours.base_phrases[3].dependency_type = "P"
    for task in (phrase_features, dependency):
        tally.compare(task.items(ours), task.items(gold_document(blocks)))
    # 体言 100 and 用言 2/3; four of five features; three of five arcs, and four without their types.
    assert tally.scores() == {"phrase_features": 83.33, "phrase_features_micro": 88.89, "las": 60, "uas": 80}


def test_cohesion_in_both_papers_terms(blocks):
    ours, tally = gold_document(blocks), Tally()
    _, _, he, book, returned = ours.base_phrases
    returned.links = [Link("ガ", "読者"), Link("ヲ", book), Link("ニ", he)]  # wrong, right, and right as a coreferent
    cohesion_scores.score(tally, ours, blocks)
    found = tally.scores()
    assert found["pas"] == 80  # four of five
    assert found["paper_verbal"] == 66.67  # without the overt ガ and the デ
    assert found["coreference"] == 100


def test_partial_labels(blocks):
    ours, tally = gold_document(blocks), Tally()
    ours.sentences[1].entities = [Entity("PERSON", ours.words[3:4]), Entity("DATE", ours.words[5:6])]
    ours.base_phrases[-1].links[-1].target = ours.base_phrases[2]
    gold = Labelled(
        ours.text,
        [Span(0, 2, "PERSON"), Span(3, 5, "PERSON"), Span(5, 6, "?")],
        [Reading(3, 4, "き"), Reading(7, 8, "もと")],
        [
            Question(9, 12, ["太郎"], "ニ"),
            Question(9, 12, ["著者"], "ガ"),
            Question(9, 12, ["太郎"], "ヲ"),
            Question(5, 6, ["太郎"]),
        ],
    )
    labelled_scores.score(tally, ours, gold, {"PERSON"})
    # The ニ leads to 彼, which is taken for a name here, so that the way to 太郎 ends there.
    assert tally.scores() == {"ner": 66.67, "reading": 50, "links": 50, "omitted_arguments": 33.33, "anaphors": 100}
    ours.sentences[1].entities = []
    assert labelled_scores.is_answered(ours, gold.questions[0])


def test_other_schemes_of_entities():
    (record,) = as_irex([Labelled("abcd", [Span(0, 1, "GPE"), Span(1, 2, "FAC"), Span(2, 3, "CARDINAL")])])
    assert record.entities == [Span(0, 1, "LOCATION"), Span(1, 2, "?")]


def test_typos():
    pairs = [Pair("人口知能をを使う", "人工知能を使う", False), Pair("雨だ", "雨だ", False)]
    documents = [
        Document(pairs[0].wrong, edits=[Edit(1, 2, "工")]),
        Document("雨だ", edits=[Edit(0, 1, "飴"), Edit(2, 2, "よ")]),
    ]
    assert typo_scores.score_pairs(documents, pairs) == {"precision": 33.33, "recall": 50, "f1": 40}


def test_dev_chooses_a_threshold_and_a_temperature():
    odds = torch.tensor([0.65, 0.55] * 200)
    is_link = torch.tensor([True, False] * 200)
    target = torch.stack([~is_link, is_link], dim=-1)
    assert choose_threshold([(torch.stack([odds * 0, odds.log()], dim=-1), target)]) == 0.6
    right_four_in_five = torch.tensor([[False, True]] * 4 + [[True, False]])
    assert choose_temperature([(torch.tensor([[1.0, 8.0]] * 5).log(), right_four_in_five)]) == 1.5
