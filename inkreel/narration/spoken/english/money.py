"""Money, by sign or by code, and Britain's pounds, shillings and pence."""

from typing import NamedTuple

from inkreel.narration.spoken.english.context import follows, modifies_noun, precedes
from inkreel.narration.spoken.english.numbers import (
    END,
    FRACTION_SIGN,
    NUMBER,
    SCALES,
    START,
    WHOLE,
    cardinal,
    read_number,
)
from inkreel.narration.spoken.rules import Match, Rule, any_of, full_stop, word_after


class Currency(NamedTuple):
    one: str
    many: str
    small_one: str = ""
    small_many: str = ""


def _dollars(country: str) -> Currency:
    return Currency(f"{country} dollar".strip(), f"{country} dollars".strip(), "cent", "cents")


_BY_SIGNS = {
    "$": _dollars(""),
    "US$ USD": _dollars("U-S"),
    "C$ CA$ CAD": _dollars("Canadian"),
    "A$ AU$ AUD": _dollars("Australian"),
    "NZ$ NZD": _dollars("New Zealand"),
    "HK$ HKD": _dollars("Hong Kong"),
    "S$ SGD": _dollars("Singapore"),
    "£ GBP": Currency("pound", "pounds", "penny", "pence"),
    "€ EUR": Currency("euro", "euros", "cent", "cents"),
    "¢": Currency("cent", "cents"),
    "¥ JPY": Currency("yen", "yen"),
    "CNY RMB": Currency("yuan", "yuan"),
    "₩ KRW": Currency("won", "won"),
    "₹ INR Rs. Rs": Currency("rupee", "rupees"),
    "₽ RUB": Currency("rouble", "roubles", "kopeck", "kopecks"),
    "₴ UAH": Currency("hryvnia", "hryvnias"),
    "₺": Currency("lira", "lira"),
    "₪ ILS": Currency("shekel", "shekels"),
    "₱ MXN": Currency("peso", "pesos"),
    "₦ NGN": Currency("naira", "naira"),
    "฿ THB": Currency("baht", "baht"),
    "₫ VND": Currency("dong", "dong"),
    "R$ BRL": Currency("real", "reais"),
    "ZAR": Currency("rand", "rand"),
    "CHF": Currency("Swiss franc", "Swiss francs", "centime", "centimes"),
    "Kč CZK": Currency("Czech crown", "Czech crowns"),
    "zł PLN": Currency("zloty", "zlotys"),
    "SEK": Currency("Swedish krona", "Swedish kronor"),
    "NOK DKK kr": Currency("krone", "kroner"),
    "₿ BTC": Currency("bitcoin", "bitcoin"),
}
_CURRENCIES = {sign: currency for signs, currency in _BY_SIGNS.items() for sign in signs.split()}
_SIGN = any_of(_CURRENCIES)
_SCALE_WORDS = "thousand|million|billion|trillion|mil|bn|lakh|crore"
_SCALE = rf"(?P<scale> (?:{_SCALE_WORDS})\b|(?ai:{any_of(SCALES)})\b)?"
_PENCE = rf"(?:\d\d?{FRACTION_SIGN}?|{FRACTION_SIGN})"
_PRICES = r"(?:costs?|costing|paid|pay|priced?|charged?|owed?|lent|fare|fee|worth)(?: \w+){0,2}"


def _amount(written: str, currency: Currency, *, is_adjective: bool) -> str:
    many = currency.one if is_adjective else currency.many
    whole, _, change = written.partition(".")
    if change and (len(change) != 2 or not currency.small_one):
        return f"{read_number(written)} {many}"
    words = f"{read_number(whole or '0')} {currency.one if whole == '1' else many}"
    if not int(change or 0):
        return words
    is_singular = change == "01" or (is_adjective and currency.small_one == "cent")
    coins = f"{cardinal(int(change))} {currency.small_one if is_singular else currency.small_many}"
    return coins if whole in ("", "0") else f"{words} and {coins}"


def _money(found: Match) -> str:
    parts = found.groupdict()
    currency, is_adjective = _CURRENCIES[found["sign"]], modifies_noun(found)
    if found["sign"] == "$" and parts.get("code"):
        currency = _CURRENCIES[found["code"]]
    low = f"{read_number(found['low'])} to " if parts.get("low") else ""
    if low and found["low_scale"]:
        low = low.replace(" to ", f" {SCALES[found['low_scale'].lower()]} to ")
    if scale := (found["scale"] or "").strip().lower():
        unit = currency.one if is_adjective else currency.many
        return f"{low}{read_number(found['amount'])} {SCALES.get(scale, scale)} {unit}"
    return low + _amount(found["amount"], currency, is_adjective=is_adjective)


def _pence(written: str) -> str:
    if written == "½":
        return "a halfpenny"
    if written.endswith("½"):
        return f"{_pence(written[:-1])} halfpenny"
    if written == "1":
        return "one penny"
    is_one_word = written.isdecimal() and 1 < int(written) < 12
    return read_number(written) + ("pence" if is_one_word else " pence")


def _shillings(written: str) -> str:
    return "one shilling" if written == "1" else f"{read_number(written)} shillings"


def _old_money(found: Match) -> str:
    parts = found.groupdict()
    words = []
    if parts.get("pounds"):
        words.append(_amount(found["pounds"], _CURRENCIES["£"], is_adjective=False))
    if parts.get("shillings") not in (None, "0"):
        words.append(_shillings(found["shillings"]))
    if parts.get("pence") not in (None, "0"):
        words.append(f"and {_pence(found['pence'])}" if words else _pence(found["pence"]))
    return " ".join(words) + full_stop(found) if words else found[0]


def _lone_coin(found: Match) -> str:
    """Tell "paid 10s. for it" from "Cooldown: 10s.", whose stop is the sentence's."""
    if follows(found, r"\w+:|cooldown|duration|lasts?|lasted") and not follows(found, _PRICES):
        return found[0]
    is_money = word_after(found).islower() or precedes(found, ",") or follows(found, _PRICES)
    is_pence = found[0].endswith("d.") and not follows(found, "in|the")
    return _old_money(found) if is_money or is_pence else found[0]


def _shillings_and_pence(found: Match) -> str:
    is_price = follows(found, _PRICES) or precedes(found, "a (?:yard|week|day|pound|head)|each")
    if not is_price or precedes(found, "of|as|the|price"):
        return found[0]
    return f"{read_number(found[1])} and {read_number(found[2])}"


RULES: list[Rule] = [
    # £3 4s. 6d., £3/4/6, 10s. 6d., 4d., 2/-, 5/6
    (
        rf"£ ?(?P<pounds>{WHOLE})[,. ] ?(?P<shillings>\d\d?)s\b"
        rf"(?:\.?,? ?(?P<pence>{_PENCE})d\b)?\.?",
        _old_money,
    ),
    (rf"£(?P<pounds>{WHOLE})([/.-])(?P<shillings>1?\d)\2(?P<pence>1?\d){END}", _old_money),
    (rf"{START}(?P<shillings>\d\d?)(?: ?s\.?,? ?|/)(?P<pence>{_PENCE}) ?d\b\.?", _old_money),
    (rf"{START}(?P<shillings>\d\d?)s\.", _lone_coin),
    (rf"{START}(?P<pence>{_PENCE})d\.", _lone_coin),
    (rf"{START}(?P<shillings>\d\d?)/[-–](?![\d-])", _old_money),
    (rf"{START}(\d\d?)/(1[01]|[1-9]){END}", _shillings_and_pence),
    # €5,50
    (r"(?<=€)(\d+),(\d\d)\b", r"\1.\2"),
    # 50p
    (rf"{START}(\d\d?)p\b(?!\.m)", lambda m: "one penny" if m[1] == "1" else f"{m[1]} pence"),
    # $2.5M, USD 5,000, $5-$10, $20 CAD
    (
        rf"(?<![^\W\d])(?P<sign>{_SIGN}) ?"
        rf"(?:(?P<low>{NUMBER})(?P<low_scale>[kKmMB])?[-–](?P=sign)?)?"
        rf"(?P<amount>{NUMBER}|\.\d\d)(?!\d){_SCALE}(?: (?P<code>USD|CAD|AUD|NZD)\b| dollars\b)?",
        _money,
    ),
    # 20€, 300 CHF
    (rf"{START}(?P<amount>{NUMBER}){_SCALE} ?(?P<sign>{_SIGN})(?!\w)(?:\.(?= [a-z]))?", _money),
]
