"""Numbers and dates as people write them."""

import re
from datetime import date
from decimal import Context, Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())}
_VALUES |= {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
_VALUES["couple"] = 2
_SCALES = {"dozen": 12, "hundred": 100, "k": 1000, "thousand": 1000}
_SCALES |= {"million": 10**6, "billion": 10**9}

_UNIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_UNIT}))?|{_SMALL.replace(' ', '|')})\b"
_SCALE = r"(?:dozen|hundred|thousand|million|billion)\b"
_SPELLED = (
    rf"half a dozen|a couple(?: of)?\b"
    rf"|(?:{_BELOW_100}|a(?= {_SCALE}))(?: {_SCALE}(?:(?: and)? {_BELOW_100})?){{0,4}}"
)
_DIGITS = (
    r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)(?:\.\d{1,12})?|\d{1,9},\d\d(?![\d,])"
    r"|\d{1,30}(?:\.\d{1,12})?(?:e-?\d\d?(?!\d))?|\.\d{1,12})"
)
NUMBER = rf"(?:(?<![\w-])-)?{_DIGITS}(?:k\b| {_SCALE})?|\b(?:{_SPELLED})"

_NAMES = "january february march april may june july august september october november december"
MONTHS = _NAMES.split()
_MONTH = "(?:" + "|".join(f"{m[:3]}(?:{m[3:]})?" for m in MONTHS) + r"|sept)\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
DATE = (
    rf"\b(?:\d{{4}}-\d\d-\d\d(?:T[\d:]+(?:Z|[+-]\d\d:\d\d)?)?|\d\d?[/.]\d\d?[/.]\d{{4}}"
    rf"|(?:{_MONTH} {_DAY}|{_DAY}(?: of)? {_MONTH})(?:,? \d{{4}})?"
    rf"|tomorrow|yesterday|today|tonight|(?:next |this |last )?{_WEEKDAY})(?!\w)"
)
TIME = r"\b(?:\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d(?::\d\d)?|noon|midnight)\b"

Number = int | float | Decimal


def exact(value: Decimal, scale: int | Decimal = 1) -> Number:
    """The product. It stays a Decimal, which only a field of text takes, if a float would round."""
    value = Context(prec=100).multiply(value, scale)
    if value == int(value):
        return int(value)
    return float(value) if Decimal(repr(float(value))) == value else value


def parse_number(text: str) -> Number:
    """The value of a text that matches NUMBER."""
    text = text.casefold()
    if digits := re.match(rf"-?{_DIGITS}", text):
        decimal_comma = re.fullmatch(r"-?\d+,\d\d", digits[0])
        value = Decimal(digits[0].replace(",", "." if decimal_comma else ""))
        return exact(value, _SCALES.get(text[digits.end() :].strip(), 1))
    if text == "half a dozen":
        return 6
    total = group = 0
    for word in re.findall(r"\w+", text):
        if word in _VALUES:
            group += _VALUES[word]
        elif word in ("dozen", "hundred"):
            group = (group or 1) * _SCALES[word]
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
    return total + group


def parse_date(text: str) -> date | None:
    """The day that a text matching DATE names, unless that needs a clock or a locale."""
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    months = [n for n, name in enumerate(MONTHS, 1) if name[:3] in text.casefold()]
    if months and len(numbers) == 2:
        year, month, day = numbers[1], months[0], numbers[0]
    elif "-" in text and len(numbers) >= 3:
        year, month, day = numbers[:3]
    elif len(numbers) == 3 and (max(numbers[:2]) > 12 or numbers[0] == numbers[1]):
        year, month, day = numbers[2], min(numbers[:2]), max(numbers[:2])
    else:
        return None
    try:
        return date(year, month, day)
    except ValueError:
        return None
