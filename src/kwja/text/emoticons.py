"""Faces drawn with signs, and their kin such as (笑). Each is one word."""

import regex

# These match folded text, in which ´, ゜ and ￣ are combining marks, and half-width ﾟ is lost in its neighbour.
_EYE = r"[\^><≧≦T;・•◕°`'@\-ˊˋ˃˂\p{Mn}]"
_MOUTH = r"[_\-.,・oO0wvmuxq3ー〜へヘロ口エ艸皿益人ノᗜᴗ\p{Greek}\p{Cyrillic}\p{S}]"
_SIGN = r"(?:[ oOvbdノつ人๑\p{Greek}\p{Lm}\p{M}]|(?![()「」『』])[\p{S}\p{P}])"
_TWO_EYES = rf"\^\^|><|TT|_ ?_|≧≦|\p{{Mn}} ?\p{{Mn}}|{_EYE} ?{_MOUTH}{{1,2}} ?{_EYE}"
_SYMMETRIC = r"(?<eye>[ー\p{S}\p{P}])[_▽∇ω∀]\g<eye>"
_FACE = rf"\((?!-+\)|・+\)){_SIGN}{{0,4}}?(?:{_TWO_EYES}|{_SYMMETRIC}|[Дд]|[\^・]\p{{Greek}}){_SIGN}{{0,4}}\)"
_RIGHT_ARM = r"[/۶و]|ノシ?(?![ァ-ー])|v(?![A-Za-z])"
_ARMED = rf"(?<![A-Za-z])(?<arm>[mo]){_FACE}\g<arm>(?![A-Za-z])|[\\ヽヾ٩Σ]?{_FACE}(?:{_RIGHT_ARM})?"
_MOOD = r"\((?:[苦爆]?笑+|泣き?|号泣|[汗涙爆照怒驚])\)"
_EMOTICON = regex.compile(rf"{_ARMED}|{_MOOD}|\^[_\-o]?\^;?(?![\^A-Za-z0-9])(?<!\^\^\^)")


def find(folded: str) -> list[tuple[int, int]]:
    if "(" not in folded and "^" not in folded:
        return []
    return [match.span() for match in _EMOTICON.finditer(folded)]
