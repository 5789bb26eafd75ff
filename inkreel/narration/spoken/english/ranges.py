"""Two numbers with a dash, a colon or a cross between them: ranges, scores, odds and sizes."""

from inkreel.narration.spoken.english.context import follows, is_near, precedes
from inkreel.narration.spoken.english.numbers import FRACTION_SIGN, NUMBER, START
from inkreel.narration.spoken.english.roman_numerals import DIVISIONS
from inkreel.narration.spoken.rules import Match, Rule, text_after, text_before

_SCORES = r"won|wins?|lost|los[es]+|beat\w*|scored?|led|leading|up|down|drew|draw|victory|defeat"
_SIZE = rf"{NUMBER}(?: ?(?:[cm]?m|ft|['\"′″]))?"


def _is_sum(found: Match) -> bool:
    return "=" in text_after(found)[:20] or precedes(found, r"[\d.,]+ (?:is|equals|makes) \d+")


def _value(written: str) -> float:
    return float(written.replace(",", ""))


def _dashed(found: Match) -> str:
    first, dash, second = found["first"], found["dash"], found["second"]
    if _is_sum(found):
        return f"{first} minus "
    if (first, second) == ("10", "4") and not is_near(found, _SCORES):
        return f"{first} "  # on the radio
    rises = _value(first) < _value(second) or len(first) == 4
    if dash.startswith(" ") and (follows(found, DIVISIONS) or not found.start() or not rises):
        return found[0]  # a pause, as in "Chapter 1 - 10 Years Later"
    if follows(found, "between"):
        return f"{first} and "
    # Fifty-fifty; two-two
    return f"{first} " if first == second else f"{first} to "


def _nil(found: Match) -> str:
    if not is_near(found, _SCORES):
        return found[0]
    return " ".join("nil" if goals == "0" else goals for goals in found.groups())


def _crossed(found: Match) -> str:
    is_result = text_before(found).endswith("= ")
    is_product = _is_sum(found) or is_result or precedes(found, "10[⁰-⁹²³⁻^]+")
    return f"{found[1]} times " if is_product else f"{found[1]} by "


RULES: list[Rule] = [
    # Won 3-0
    (rf"{START}(?<!-)(\d\d?)[-–:](0)(?![\w-]|[.,]\d)", _nil),
    # 10-15, 1914–18, 21-17, 10%-15%; but not 1-2-3, or 2-1/2
    (r"(\d(?:%|°[CF]?|[kcm]?m|kg|ft))[-–](?=\d)", r"\1 to "),
    (r"(?<=\d{4})--(?=\d\d)", " to "),
    (
        rf"{START}(?<!\w-)(?P<first>{NUMBER})(?P<dash>[-–~]| [-–] )"
        rf"(?=(?P<second>{NUMBER})(?![\d/]|-\d))",
        _dashed,
    ),
    (rf"(?<=\d|{FRACTION_SIGN})–(?=\d)|(?<=\d[snrt][tdh])[-–](?=\d+[snrt][tdh])", " to "),
    (r"(?<=\d{4})[-–](?=present\b)", " to the "),
    # 3:1
    (r"(?<=\d):(?=\d)", " to "),
    # 10x12, 6 × 7 = 42
    (rf"(?<![\d.,])(?!0x)({_SIZE}) ?[x×] ?(?=\d)", _crossed),
]
