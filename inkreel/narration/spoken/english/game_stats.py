"""A game's statistics: attributes, gauges, dice and coins."""

import re

from inkreel.narration.spoken.english.context import follows, is_near, precedes
from inkreel.narration.spoken.english.numbers import END, NUMBER, START, read_number
from inkreel.narration.spoken.rules import Match, Rule, any_of, text_after, text_before

_ATTRIBUTES = {
    "STR": "Strength", "DEX": "Dexterity", "WIS": "Wisdom", "AGI": "Agility", "VIT": "Vitality",
    "LUK": "Luck", "LCK": "Luck", "ATK": "Attack", "SPD": "Speed", "DMG": "Damage",
    "EXP": "Experience", "CHR": "Charisma", "MDEF": "Magic Defence", "MATK": "Magic Attack",
}  # fmt: skip
# These are words too, so they count only beside a number, or near one of the above.
_AMBIGUOUS = {
    "INT": "Intelligence", "CON": "Constitution", "CHA": "Charisma", "END": "Endurance",
    "PER": "Perception", "DEF": "Defence", "STA": "Stamina", "RES": "Resistance", "MAG": "Magic",
    "WIL": "Willpower", "ACC": "Accuracy", "CD": "Cooldown",
}  # fmt: skip
_NAMES = _ATTRIBUTES | _AMBIGUOUS
_GAUGES = "[HMSXA]P|health|mana|stamina|energy|experience|durability|shields?|ammo|charges|progress"
_STATISTICS = f"{_GAUGES}|{any_of(_NAMES.values())}|gold|coins|credits|points|score"
_COINS = {"g": "gold", "s": "silver", "c": "copper", "gp": "gold", "sp": "silver", "cp": "copper"}
_VALUE_AFTER = re.compile(r"(?::| ?[+−-]|\.?) ?[+−-]?\d")
_VALUE_BEFORE = re.compile(r"\d%? (?:to )?$")


def _attribute(found: Match) -> str:
    short = found[0].upper()
    has_value = bool(_VALUE_AFTER.match(text_after(found)))
    has_amount = bool(_VALUE_BEFORE.search(text_before(found)))
    if found[0].isupper() and short in _ATTRIBUTES:
        is_attribute = True
    elif not found[0].isupper():
        is_labelled = has_value and text_after(found).startswith(":") and found[0].istitle()
        is_attribute = is_labelled or (short in _ATTRIBUTES and (has_value or has_amount))
    elif short == "CD":
        is_attribute = precedes(found, r":? \d+ ?[smh]") or follows(found, r"\d+[smh]")
    elif follows(found, "the") or precedes(found, "cent|day|hour|minute|second|of"):
        is_attribute = False
    else:
        is_attribute = has_value or has_amount or is_near(found, any_of(_NAMES.values()))
    return _NAMES[short] if is_attribute else found[0]


def _gauge(found: Match) -> str:
    before = text_before(found)
    is_labelled = before.endswith((": ", "(", "[")) and not precedes(found, "of|an?|cups?|tsp|tbsp")
    is_gauge = follows(found, rf"(?:{_GAUGES})(?: \w+){{0,2}}") or precedes(found, _GAUGES)
    is_tally = precedes(found, "completed?|slain|killed|collected|found|defeated|remaining|stars")
    if follows(found, "BP|pressure|vision|odds|split|price|date") or found[0] == "24/7":
        return found[0]
    if is_labelled or is_gauge or is_tally:
        return f"{read_number(found[1])} out of {read_number(found[2])}"
    return found[0]


def _four_digits(found: Match) -> str:
    is_statistic = follows(found, _STATISTICS) or precedes(found, _STATISTICS)
    return read_number(found[0]) if is_statistic else found[0]


def _dice(found: Match) -> str:
    return f"{found[1]} D {read_number(found[2])}".strip()


def _coins(found: Match) -> str:
    amounts = re.findall(rf"({NUMBER}) ?([a-z]+)", found[0])
    return ", ".join(f"{read_number(amount)} {_COINS[coin]}" for amount, coin in amounts)


def _gold(found: Match) -> str:
    is_money = is_near(found, "price|costs?|reward|paid|pay|sold|sells?|buy|bought|worth|loot|fee")
    return _coins(found) if is_money and not precedes(found, "of") else found[0]


RULES: list[Rule] = [
    (rf"\b(?ai:{any_of(_NAMES)})\b", _attribute),
    # 100HP, as two words
    (r"(?<=\d)(?=[HMSX]P\b)", " "),
    # HP 45/100
    (rf"{START}({NUMBER}) ?/ ?({NUMBER}){END}", _gauge),
    # Gold: 1250 and 1250 XP are no years.
    (rf"{START}\d{{4}}{END}(?![-–%])", _four_digits),
    # 2d6, a d20
    (r"\b(\d{0,2})d(4|6|8|10|12|20|100)\b", _dice),
    # 3g 20s 5c, 50gp, a reward of 50g
    (rf"{START}(?:{NUMBER}g,? \d\d?[sc](?:,? \d\d?c)?|\d\d?s,? \d\d?c|{NUMBER} ?[gc]p)\b", _coins),
    (rf"{START}{NUMBER}g\b", _gold),
]
