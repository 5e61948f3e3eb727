"""Coreference chains, and the choice of a name for each."""

import re
from dataclasses import dataclass, field

from kwja.meaning.mentions import Mention, is_nominal

_PRONOUN = re.compile(
    "私|わたし|わたくし|あたし|僕|ぼく|ボク|俺|おれ|オレ|わし|我|われ|我々|われわれ|吾輩|うち|自分|自身|自ら|己|本人"
    "|あなた|貴方|あんた|君|きみ|お前|おまえ|彼|かれ|彼女|彼等|奴|やつ|みんな|みな|皆|両者|双方|前者|後者"
)
_POINTING_PREFIXES = ("同", "当", "本", "両", "弊", "貴", "御")  # 同社, 当店, 両氏


@dataclass(slots=True, eq=False)
class Chain:
    """The mentions of one person or thing, in order."""

    name: str
    label: str | None  # the entity class of its name
    mentions: list[Mention] = field(repr=False)
    exophor: str | None = None  # 著者 where it is the writer, say


def named_chain(mentions: list[Mention], exophor: str | None) -> Chain:
    """Writers introduce a thing by its name, so the first of the most informative kind wins, or its fuller form."""
    best = max(map(_informativeness, mentions))
    candidates = [mention for mention in mentions if _informativeness(mention) == best]
    first = candidates[0]
    fuller = [mention for mention in candidates if _is_fuller(mention, first)]
    name = max(fuller, key=lambda mention: len(mention.text), default=first)
    return Chain(name.text, name.label, mentions, exophor)


def _is_fuller(mention: Mention, first: Mention) -> bool:
    return bool(first.label) and mention.label == first.label and first.text in mention.text


def _informativeness(mention: Mention) -> int:
    head, first = mention.base_phrase.head, mention.words[0]
    if head.pos == "指示詞" or (first is head and _PRONOUN.fullmatch(head.text)):
        return 0
    if mention.label is None and (mention.is_number or mention.is_clause):
        return 1
    if not is_nominal(mention.base_phrase) and any(word.subpos == "数詞" for word in mention.words):
        return 1  # 百億円 of 投資額は百億円だ
    if mention.label and not first.text.startswith("同"):  # 同日 is tagged as a date, but names none
        return 5
    if first.pos == "指示詞" or (len(first.text) <= 2 and first.text.startswith(_POINTING_PREFIXES)):
        return 2
    return 4 if is_nominal(mention.base_phrase) else 3  # 学生 of 彼は学生だ describes more than it names
