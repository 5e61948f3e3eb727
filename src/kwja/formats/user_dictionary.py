"""Reading a user dictionary: a CSV of surface, reading, and optionally part of speech, lemma and entity class."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from kwja.errors import InputError
from kwja.formats.files import read_text
from kwja.lexicon import grammar
from kwja.lexicon.kana import to_hiragana
from kwja.text.folding import fold, tidy
from kwja.text.graphemes import visible_graphemes
from kwja.text.user_dictionary import UserDictionary, UserWord

_COLUMN_NAMES = {
    "surface": ("surface", "word", "表層形", "表層", "表記", "見出し", "見出し語", "単語", "語句", "用語", "term"),
    "reading": ("reading", "読み", "よみ", "読み方", "ふりがな", "フリガナ"),
    "pos": ("pos", "part of speech", "part_of_speech", "品詞"),
    "lemma": ("lemma", "原形", "基本形"),
    "entity": ("entity", "entity class", "entity_class", "ne", "固有表現"),
}
_READING_NAME = re.compile(
    "読|発音|^(よみ|ヨミ|ふり|フリ|振り)?(かな|カナ|がな|ガナ|仮名|かた|方|ルビ)?$(?<=.)|reading|yomi|kana|pronunciation"
)
_NOTE = re.compile(r"\(.*\)|[*※]")  # 読み（必須）
_NO_READING = re.compile("[一-龥]|[A-Za-z]{4}")
_COLUMN_OF = {fold(name): column for column, names in _COLUMN_NAMES.items() for name in names}
_TAGS = {name: tag for tag in reversed(grammar.POS_IDS) for name in (*tag, "-".join(tag)) if name != "*"}


def read_user_dictionary(path: Path, classes: Sequence[str] | None = None) -> UserDictionary:
    """`classes` are the word model's classes of entity, if one is in use."""
    text = read_text(path)
    reader = csv.reader(io.StringIO(text), delimiter=max(",\t;", key=text.count), skipinitialspace=True)
    try:
        rows = [
            (reader.line_num, ["".join(visible_graphemes(cell)[0]).strip() for cell in row])
            for row in reader
            if "".join(row).strip()
        ]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error
    columns: list[str | None] = list(_COLUMN_NAMES)
    for index, (_, row) in enumerate(rows[:10]):  # whatever stands above a header is a title
        if named := _header(row):
            columns, rows = named, rows[index + 1 :]
            break
    else:
        for line, row in rows[:1]:
            if len(row) > 1 and row[1] != row[0] and _NO_READING.search(row[1]):
                raise InputError(
                    f"{path}, line {line}: {row[1]} is not a reading in kana; "
                    "in a header, name the columns surface and reading"
                )
    words = []
    for line, row in rows:
        try:
            words.append(_word(dict(zip(columns, row, strict=False)), classes))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from error
    return UserDictionary(words)


def _header(row: list[str]) -> list[str | None] | None:
    """What the columns hold, if the row names them. 単語,たんご and 黄泉,よみ are words."""
    names = [_NOTE.sub("", fold(cell)).lower() for cell in row]
    named = [_COLUMN_OF.get(name) or ("reading" if _READING_NAME.search(name) else None) for name in names]
    if len(row) > 1 and _NO_READING.search(row[1]) and named[:2] in (["surface", None], [None, "reading"]):
        place = named.index(None)  # the row is no word, so one known name is enough
        named[place] = None if (usual := ("surface", "reading")[place]) in named else usual
    named = [None if column in named[:index] else column for index, column in enumerate(named)]
    return named if "surface" in named and "reading" in named else None


def _word(cells: dict[str | None, str], classes: Sequence[str] | None) -> UserWord:
    surface, reading, pos, lemma, entity = (cells.get(column, "") for column in _COLUMN_NAMES)
    if not surface or not reading:
        raise InputError("a row needs a surface and a reading")
    if len(f"{surface}{reading}{lemma}".split()) > 1 or "\\" in surface + reading + lemma:
        raise InputError(f"a word, reading or lemma can't hold a blank or a backslash in KNP format: {surface!r}")
    if pos and pos not in _TAGS:
        raise InputError(f"{pos} is not a JUMAN part of speech, such as 名詞, 固有名詞 or 名詞-人名")
    known = {name.upper(): name for name in classes or ()}
    if entity and known and entity.upper() not in known:
        raise InputError(f"{entity} is not an entity class of the model: choose among {', '.join(known.values())}")
    return UserWord(surface, to_hiragana(tidy(reading)), _TAGS.get(pos), lemma, known.get(entity.upper(), entity))
