"""Whatever the text, the output parses, is well formed, and loses nothing. KWJA_EXAMPLES sets how many are tried."""

import csv
import io
import json
import unicodedata
from html.parser import HTMLParser
from itertools import pairwise

import conllu
import pytest
import regex
import rhoknp
from hypothesis import given
from hypothesis import strategies as st

import kwja
from kwja.document import BasePhrase
from kwja.tasks.dependency import is_tree

PIECES = [
    *[
        "太郎は",
        "京都大学に",
        "行った。",
        "彼は",
        "本を",
        "借りたので、",
        "4月1日",
        "午前9時",
        "すごーい",
        "ｶﾞｷﾞ",
        "が",
        "葛󠄀",
        "👨\u200d👩\u200d👧",
        "🇯🇵",
        "㍿",
        "…",
        "゛",
        "①",
        "▁",
    ],
    *[
        "（",
        "）",
        "(",
        ")",
        "「",
        "」",
        "。",
        "、",
        "！",
        "?",
        "\\",
        "\\t",
        "\\␣",
        '"',
        "<",
        ">",
        "#",
        "*",
        "+",
        "@",
        ";",
        ":",
        "/",
        "EOS",
        "EOD",
        "NIL",
        "<pad>",
        "https://a.b/c?d=1",
        "元半角",
        "節-区切",
    ],
    *[
        " ",
        "　",
        "\t",
        "\n",
        "\r\n",
        "\n\n",
        "\xa0",
        "\u200b",
        "\ufeff",
        "\u2028",
        "\x00",
        "\x1f",
        "\x85",
        "# S-ID:a-1",
    ],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.sampled_from(PIECES[:8]) | st.text(max_size=5), max_size=25).map("".join)
INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Default_Ignorable_Code_Point}]")


def visible(text):
    return INVISIBLE.sub("", text)


def check_structure(document):
    units = set(document.base_phrases)
    for sentence in document.sentences:
        order = sentence.base_phrases
        assert [word for unit in order for word in unit.words] == sentence.words
        assert order[-1].parent is None
        assert is_tree([order.index(unit.parent) for unit in order[:-1]])
        assert all(unit.head in unit.words for unit in order)
        assert order[-1].ends_clause
    for unit in units:
        for link in unit.links + unit.discourse:
            assert link.target is not unit
            assert not isinstance(link.target, BasePhrase) or link.target in units


def check_knp(document):
    parsed = rhoknp.Document.from_knp(document.to_knp())
    assert [morpheme.text for morpheme in parsed.morphemes] == [word.text for word in document.words]
    assert len(parsed.sentences) == len(document.sentences)
    sizes = {sentence.sid: len(sentence.base_phrases) for sentence in parsed.sentences}
    for unit, ours in zip(parsed.base_phrases, document.base_phrases, strict=True):
        assert len(unit.rel_tags) == len(ours.links)
        assert all(tag.sid is None or tag.base_phrase_index < sizes[tag.sid] for tag in unit.rel_tags)
        assert unit.features.keys() - {"NE", "談話関係"} == {feature.partition(":")[0] for feature in ours.features}
        assert sum("基本句-主辞" in morpheme.features for morpheme in unit.morphemes) == 1
    assert [entity.text for entity in parsed.named_entities] == [entity.text for entity in document.entities]
    assert len(parsed.clauses) == sum(unit.ends_clause for unit in document.base_phrases)
    assert all(sum("節-主辞" in unit.features for unit in clause.base_phrases) == 1 for clause in parsed.clauses)


@given(TEXTS)
def test_any_text(analyzer, text):
    document = analyzer(text)
    check_structure(document)
    check_knp(document)
    assert visible("".join(word.text for word in document.words)) == visible(text)
    assert all(visible(text[word.start : word.end]) == visible(word.text) for word in document.words)
    assert all(word.end <= following.start for word, following in pairwise(document.words))
    inside_graphemes = {
        place
        for match in regex.finditer(r"\X", text)
        if not regex.search(r"\s", match[0])
        for place in range(match.start() + 1, match.end())
    }
    assert inside_graphemes.isdisjoint(word.start for word in document.words)


PAGE_TAGS = {
    *("html", "meta", "title", "style", "script", "div", "section", "aside", "details", "summary", "h2", "p", "label"),
    *("input", "button", "span", "ruby", "rt", "b", "i", "small", "kbd", "dl", "dt", "dd"),
    *("table", "thead", "tr", "th", "td"),
}


class Page(HTMLParser):
    """The HTML output's tags, its running text and the data of its script."""

    def __init__(self, page):
        super().__init__()
        self.tags, self.text, self.data, self.words, self.within = set(), "", "", 0, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.words += "kw-w" in dict(attributes).get("class", "").split()
        if ("class", "kw-text") in attributes or ("type", "application/json") in attributes:
            self.within = tag

    def handle_endtag(self, tag):
        self.within = None if tag == self.within else self.within

    def handle_data(self, data):
        self.text += data * (self.within == "div")
        self.data += data * (self.within == "script")


@given(TEXTS)
def test_other_formats(analyzer, text):
    document = analyzer(text)
    words = [word.text for word in document.words]
    assert [morpheme.text for morpheme in rhoknp.Document.from_jumanpp(document.write("jumanpp")).morphemes] == words
    (line,) = document.to_json().splitlines()
    assert [word["text"] for sentence in json.loads(line)["sentences"] for word in sentence["words"]] == words
    sentences = conllu.parse(document.write("conllu"))
    assert [token["form"] for sentence in sentences for token in sentence] == [
        unicodedata.normalize("NFC", word) for word in words if word.strip()
    ]
    assert all(
        len(sentence.to_tree().serialize().split("\n")) == len(sentence.serialize().split("\n"))
        for sentence in sentences
    )
    assert all(unit.text.replace("\t", " ").strip() in document.write("tree") for unit in document.base_phrases)
    page = Page(document.write("html"))
    assert page.tags <= PAGE_TAGS
    assert visible(page.text) == visible(text)
    assert len(json.loads(page.data)["words"]) == len(words) == page.words if words else not page.data
    rows = list(csv.DictReader(io.StringIO(document.write("events")[1:])))
    assert [int(row["start"]) for row in rows] == [event.start for event in document.events]
    for mention in map(document.mention, document.base_phrases):
        assert visible(text[mention.start : mention.end]) == visible(mention.text)


@pytest.fixture(scope="module")
def normalizing():
    return kwja.Analyzer(normalize="nfkc", model_size="tiny")


@given(TEXTS)
def test_the_original_normal_form(normalizing, text):
    document = normalizing(text)
    check_knp(document)
    expected = unicodedata.normalize("NFKC", text.strip()).replace('"', "”").replace("#", "＃").replace("▁", "▂")
    expected = regex.sub(r"[\x00-\x1f\x7f-\x9f\u1680\u2028\u2029]", "", expected)
    assert "".join(word.text for word in document.words) == expected or not expected.strip()


@pytest.fixture(scope="module")
def correcting():
    return kwja.Analyzer(tasks="typo,char,word", model_size="tiny")


@given(TEXTS)
def test_with_typo_correction(correcting, text):
    document = correcting(text)
    check_structure(document)
    assert visible("".join(word.text for word in document.words)) == visible(document.corrected_text)
    assert all(0 <= word.start <= word.end <= len(text) for word in document.words)
    assert regex.findall("[ -~]", document.corrected_text) == regex.findall("[ -~]", text)
