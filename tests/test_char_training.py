"""The char model's training on raw text, and its averaged weights."""

import pytest
from test_training import QUICK, SMALL, data, scores, train  # noqa: F401 (data is a fixture)

from kwja.document import Word
from kwja.tasks import segmentation


def test_weights_are_averaged_with_two_optimizers(data):  # noqa: F811
    options = ["steps=100", "augment=false", "optimizer.muon=true", "optimizer.average=10"]
    corpora = f"corpora=[{data}/corpora/own/train.knp,{data}/text/own.txt]"
    model = train("char", data, *SMALL, *QUICK, *options, corpora, "+silent.boundaries=trust")
    assert scores(data, model)["word"] > 90


@pytest.mark.parametrize(
    ("last", "is_shown"),
    [
        ([Word("ます", lemma="ます", conjugation_type="動詞性接尾辞ます型")], True),
        ([Word("ね", subpos="終助詞")], True),
        ([Word("ｗｗ", pos="名詞")], True),
        ([Word("寝た", conjugation_type="母音動詞"), Word(" ")], True),
        ([Word("寝た", conjugation_type="母音動詞")], False),
        ([Word("予定", pos="名詞"), Word(" ")], False),
        ([Word("、", pos="特殊")], False),
    ],
)
def test_only_some_ends_can_be_learnt_without_a_line_end(last, is_shown):
    assert segmentation.shows_its_end(last) == is_shown
