"""The function words that rewrites put after a verb."""

from kwja.document import BasePhrase, Word
from kwja.lexicon import grammar
from kwja.tasks.chunks import PREDICATE_MARKS
from kwja.training.data.augment.editing import is_regular, plain_word

TE, CHA = "タ系連用テ形", "タ系連用チャ形"
_VERBAL = ("接尾辞", "動詞性接尾辞")
_FUNCTION_WORDS = {
    **dict.fromkeys(("いる", "る", "られる"), (*_VERBAL, "母音動詞")),
    **dict.fromkeys(("しまう", "う", "ちまう"), (*_VERBAL, "子音動詞ワ行")),
    **dict.fromkeys(("おく", "とく", "どく"), (*_VERBAL, "子音動詞カ行")),
    **dict.fromkeys(("とる", "どる"), (*_VERBAL, "子音動詞ラ行")),
    "なさる": (*_VERBAL, "子音動詞ラ行イ形"),
    "ない": ("接尾辞", "形容詞性述語接尾辞", "イ形容詞アウオ段"),
    "ぬ": ("助動詞", "*", "助動詞ぬ型"),
    "んだ": ("助動詞", "*", "ナ形容詞"),
}
LAST_OF_PREDICATE = PREDICATE_MARKS[1]
_NO_COMMAND = ("ある", "できる", "出来る", "いたす", "致す", "いただく", "頂く", "ござる", "くださる", "下さる", "おる")


def function_word(lemma: str, form: str) -> Word:
    """Empty in a form that leaves nothing of it, as 未然形 does of る."""
    if form == "*":
        return plain_word(lemma, "助詞", "接続助詞" if lemma in ("し", "けど") else "終助詞")
    pos, subpos, kind = _FUNCTION_WORDS[lemma]
    word = plain_word(grammar.inflect(lemma, kind, form) or "", pos, subpos)
    word.lemma, word.conjugation_type, word.conjugation_form = lemma, kind, form
    return word


def can_command(verb: Word) -> bool:
    return verb.pos == "動詞" and is_regular(verb) and verb.lemma not in _NO_COMMAND


def mark_predicate(unit: BasePhrase) -> None:
    """It ends with the last verb or verbal suffix but ます."""
    verbs = [word for word in unit.words if word.pos == "動詞" or (word.subpos == _VERBAL[1] and word.lemma != "ます")]
    for word in unit.words if verbs and unit.has("用言") else ():
        others = tuple(feature for feature in word.features if feature != LAST_OF_PREDICATE)
        word.features = (*others, LAST_OF_PREDICATE) if word is verbs[-1] else others
