"""Faces drawn with signs, and their kin such as (笑). Each is one word."""

import regex

# These match folded text, in which ´, ゜ and ￣ are combining marks.
_EYE = r"[\^><≧≦T;・•◕°˘`'@\-\p{Mn}]"
_MOUTH = r"[_\-.,oO0wvmuxq3ー〜へヘロ口エ艸皿益人ノ\p{Greek}\p{Cyrillic}\p{S}\p{Lm}]"
_SIGN = r"(?:[ oOvbdノつ人\p{Greek}\p{Lm}\p{M}]|(?![()「」『』])[\p{S}\p{P}])"
_FEATURES = rf"\^\^|><|TT|_ ?_|≧≦|{_EYE} ?{_MOUTH}{{1,2}} ?{_EYE}|\p{{Mn}} ?\p{{Mn}}|[\^・]\p{{Greek}}"
_FACE = rf"\((?![\-.・ ]+\)(?<![\-・]\.[\-・]\))){_SIGN}{{0,4}}?(?:{_FEATURES}){_SIGN}{{0,4}}\)"
_ARMED = (
    rf"(?<![A-Za-z])(?<arm>[mo]){_FACE}\g<arm>(?![A-Za-z])|[\\ヽヾ٩Σ]?{_FACE}(?:[/۶و]|ノシ?(?![ァ-ー])|v(?![A-Za-z]))?"
)
_MOOD = r"\((?:[苦爆]?笑+|泣き?|号泣|[汗涙爆照怒驚])\)"
_EMOTICON = regex.compile(rf"{_ARMED}|{_MOOD}|\^[_\-o]?\^;?(?![\^A-Za-z0-9])(?<!\^\^\^)")


def find(folded: str) -> list[tuple[int, int]]:
    if "(" not in folded and "^" not in folded:
        return []
    return [match.span() for match in _EMOTICON.finditer(folded)]
