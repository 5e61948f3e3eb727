"""The view's words, in Japanese and English, and the colours of entity classes."""

import zlib
from html import escape

# What a link's target is to its source.
ROLES = {
    "ガ": ("主語", "subject"),
    "ヲ": ("目的語", "object"),
    "ニ": ("相手・場所", "to, by, at"),
    "ガ２": ("主題", "outer subject"),
    "デ": ("場所・手段", "place, means"),
    "ト": ("相手・引用", "with, that"),
    "時間": ("とき", "time"),
    "カラ": ("起点", "from"),
    "ヘ": ("方向", "toward"),
    "マデ": ("終点", "until"),
    "ヨリ": ("比較", "than"),
    "ノ": ("何の", "of"),
    "原因・理由": ("結果", "a cause of"),
    "目的": ("手段", "the purpose of"),
    "条件": ("帰結", "a condition of"),
    "根拠": ("主張", "grounds for"),
    "対比": ("相手", "in contrast to"),
    "逆接": ("後件", "and yet"),
}
MARKS = {
    "negated": "否定",
    "past": "過去",
    "passive": "受身",
    "causative": "使役",
    "causative-passive": "使役受身",
    "receptive": "受益",
}
EXOPHORS = {"著者": "the writer", "読者": "the reader", "不特定:人": "someone", "不特定:物": "something"}
QUANTITIES = ("DATE", "TIME", "MONEY", "PERCENT")
_CLASSES = {  # a name and a hue
    "PERSON": ("人名", 345),
    "ORGANIZATION": ("組織名", 265),
    "LOCATION": ("地名", 150),
    "ARTIFACT": ("固有物名", 195),
    "DATE": ("日付", 45),
    "TIME": ("時刻", 45),
    "MONEY": ("金額", 85),
    "PERCENT": ("割合", 85),
}


def class_name(label: str) -> str:
    """A user's model may have classes of its own."""
    return f"{_CLASSES[label][0]} {label}" if label in _CLASSES else label


def class_style(label: str | None) -> str:
    if label is None:
        return ""
    hue = _CLASSES[label][1] if label in _CLASSES else zlib.crc32(label.encode()) % 360
    return f' style="--kw-class:hsl({hue} 62% 44%)" title="{escape(class_name(label))}"'
