"""What a predicate's own words say: its lemma, voice, tense and negation."""

from itertools import pairwise, takewhile
from typing import Literal

from kwja.document import BasePhrase, Word

Kind = Literal["verb", "adjective", "copula", "noun"]
Voice = Literal["active", "passive", "causative", "causative-passive", "receptive"]
Tense = Literal["past", "non-past"]

_KINDS: dict[str, Kind] = {"用言:動": "verb", "用言:形": "adjective", "用言:判": "copula", "非用言格解析:動": "noun"}
_TENSES: dict[str, Tense] = {"時制:過去": "past", "時制:非過去": "non-past"}
_PASSIVE, _CAUSATIVE = ("れる", "られる"), ("せる", "させる", "す", "さす", "しめる")
_RECEPTIVE = (
    "もらう",
    "貰う",
    "もらえる",
    "貰える",
    "いただく",
    "頂く",
    "いただける",
    "頂ける",
    "ほしい",
    "欲しい",
    "願う",
)
_HONORIFIC = ("する", "いたす", "致す", "なさる", "くださる", "下さる", "申し上げる", "申す", "できる", "出来る")
_NEGATIVE = ("ない", "無い", "ぬ", "ず", "ん", "まい", "な", "かねる")
_POLITE_PREFIXES = ("お", "ご", "御")


def kind(unit: BasePhrase) -> Kind | None:
    found = [_KINDS[feature] for feature in unit.features if feature in _KINDS]
    return min(found, key=lambda name: name == "noun", default=None)


def tense(unit: BasePhrase) -> Tense | None:
    return next((_TENSES[feature] for feature in unit.features if feature in _TENSES), None)


def _tail(unit: BasePhrase) -> list[Word]:
    return unit.words[unit.words.index(unit.head) + 1 :]


def _own_auxiliaries(unit: BasePhrase) -> list[Word]:
    """Not those of a set phrase that follows, such as the される of 〜とされる."""
    tail = _tail(unit)
    ends = (at for at, word in enumerate(tail) if word.pos in ("特殊", "名詞") or word.subpos in ("格助詞", "接続助詞"))
    return tail[: next(ends, len(tail))]


def lemma(unit: BasePhrase, noun: list[Word]) -> str:
    """`noun` is the compound that ends in its head."""
    head, its_kind = unit.head, kind(unit)
    if its_kind == "copula":
        return "".join([word.text for word in noun]) + "だ"
    words = [head]
    for word in _own_auxiliaries(unit):
        if not _continues(words[-1], word):
            break
        words.append(word)
    before = takewhile(lambda word: word is not head, noun if head.pos == "接尾辞" else unit.words)
    stem = "".join([word.text for word in before if word.pos != "特殊" and word.text not in _POLITE_PREFIXES])
    stem += "".join([word.standard or word.text for word in words[:-1]]) + (words[-1].lemma or words[-1].text)
    if words[-1].conjugation_type != "*":
        is_made_a_verb = words[-1].conjugation_form == "語幹" and its_kind == "verb" and stem.endswith("だ")
        return stem[:-1] + "する" if is_made_a_verb else stem  # 安定 of 安定する may be tagged as 安定だ
    if its_kind == "adjective":
        return stem + "だ"
    return stem if its_kind == "noun" else stem + "する"


def _continues(last: Word, word: Word) -> bool:
    """Whether two words make one lemma: 走り|始める, 効率|化, 具体|的だ, 暗く|なる."""
    if word.lemma in ("なる", "する") and last.conjugation_type.startswith(("イ形容詞", "ナ")):
        return last.conjugation_form.endswith("基本連用形")
    if word.lemma in _HONORIFIC or word.lemma in _RECEPTIVE:
        return False
    if word.pos == "動詞":
        return last.pos == "動詞" and last.conjugation_form == "基本連用形" and word.lemma not in ("なる", "ある")
    return last.conjugation_type == "*" and word.subpos in ("名詞性名詞接尾辞", "形容詞性名詞接尾辞")


def voice(unit: BasePhrase) -> Voice:
    """Cases are those of the surface, so the voice says whether ガ is the one who acts."""
    auxiliaries = [word for word in _own_auxiliaries(unit) if word.conjugation_type != "*"]
    suffixes = [
        word.lemma
        for before, word in pairwise([unit.head, *auxiliaries])
        if word.pos == "接尾辞"
        and not (before.pos == "接尾辞" and before.lemma in ("おる", "いる", "くる"))  # ておられる
    ]
    is_causative = any(suffix in _CAUSATIVE for suffix in suffixes)
    if any(word.lemma in _RECEPTIVE for word in auxiliaries):
        return "active" if is_causative else "receptive"  # させていただく is a humble way to do it oneself
    if any(suffix in _PASSIVE for suffix in suffixes):
        return "causative-passive" if is_causative else "passive"
    return "causative" if is_causative else "active"


def is_negated(unit: BasePhrase) -> bool:
    """The two negatives of an obligation, as in 行かざるを得ない, cancel."""
    negatives = sum(word.lemma in _NEGATIVE for word in _tail(unit)) if "否定表現" in unit.features else 0
    return negatives > 0 and not (negatives == 2 and "モダリティ-評価:強" in unit.features)
