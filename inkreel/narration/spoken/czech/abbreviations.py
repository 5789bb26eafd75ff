"""Abbreviations other than titles and units."""

import re

from inkreel.narration.spoken.czech import agreement, nouns
from inkreel.narration.spoken.czech.grammar import Case, Inflection, adjective, noun
from inkreel.narration.spoken.rules import Match, Rule, any_of, full_stop, word_after

# These may end a sentence.
_CLOSING = {
    "atd.": "a tak dále", "apod.": "a podobně", "atp.": "a tak podobně", "aj.": "a jiné",
    "př. n. l.": "před naším letopočtem", "n. l.": "našeho letopočtu", "př. Kr.": "před Kristem",
    "po Kr.": "po Kristu", "n. m.": "nad mořem", "s. r. o.": "eseró", "a. s.": "áes",
    "spol. s r. o.": "společnost s ručením omezeným", "a spol.": "a spol", "v. v.": "ve výslužbě",
    "t. č.": "toho času", "t. r.": "tohoto roku", "v. r.": "vlastní rukou", "Sb.": "sbírky",
    "Ph. D.": "pé há dé", "CSc.": "cé es cé", "DrSc.": "dé er es cé", "P. S.": "pé es",
    "dop.": "dopoledne", "odp.": "odpoledne",
}  # fmt: skip
# These lead into the next word, so their stop never ends a sentence.
LEADING = {
    "např.": "například", "kupř.": "kupříkladu", "tj.": "to jest", "tzn.": "to znamená",
    "mj.": "mimo jiné", "resp.": "respektive", "popř.": "popřípadě", "příp.": "případně",
    "event.": "eventuálně", "vč.": "včetně", "zejm.": "zejména", "přibl.": "přibližně",
    "cca": "cirka", "cca.": "cirka", "vs.": "versus", "pozn.": "poznámka", "srov.": "srovnej",
    "č. p.": "číslo popisné", "čp.": "číslo popisné", "č. j.": "číslo jednací", "tel.": "telefon",
    "c. k.": "cé ká", "c. a k.": "cé a ká", "lv.": "level", "lvl": "level", "lvl.": "level",
    "úr.": "úroveň", "roz.": "rozená",
}  # fmt: skip
# Nouns, which are declined. They stand before a number, or after an ordinal: "ve 3. kap."
NUMBERED = {
    "č.": "číslo", "str.": "strana", "s.": "strana", "kap.": "kapitola", "odst.": "odstavec",
    "čl.": "článek", "sv.": "svazek", "obr.": "obraz", "tab.": "tabulka", "r.": "rok",
    "§": "paragraf", "stol.": "století", "st.": "století", "tř.": "třída", "vyd.": "vydání",
    "pol.": "polovina", "posch.": "poschodí",
}  # fmt: skip
# These stand before a name: "v ul. Dlouhé".
PLACES = {"ul.": "ulice", "nám.": "náměstí", "nábř.": "nábřeží", "tř.": "třída", "okr.": "okres"}
# Words that are also said before a number: "max. 5".
_LIMITS = {"max.": "maximálně", "min.": "minimálně", "nar.": "narozen", "zem.": "zemřel"}
_ADJECTIVES = {"tzv": "takzvaný", "býv": "bývalý", "sv": "světový", "čs": "československý"}


def _spaced(table: dict[str, str]) -> str:
    """Return a pattern for a table's keys, with or without a space after an inner stop."""
    return any_of(table).replace(r"\.\ ", r"\. ?")


def _look_up(table: dict[str, str], written: str) -> str:
    key = written.replace(" ", "").casefold()
    readings = (words for short, words in table.items() if short.replace(" ", "").casefold() == key)
    return next(readings, written)


def _declined(found: Match, word: str) -> str:
    before = agreement.preposition(found)
    cases = agreement.cases_after(before) if before != "se" else ()
    if Case.LOCATIVE in cases:
        case = Case.LOCATIVE
    elif cases:
        case = cases[0]
    else:
        # A year without a preposition is "roku 1620".
        case = Case.GENITIVE if word == "rok" else Case.NOMINATIVE
    return noun(word, Inflection(agreement.gender_of(word), case))


def _before_number(found: Match) -> str:
    return _declined(found, _look_up(NUMBERED, found[1])) + " "


def _after_ordinal(found: Match) -> str:
    return f"{found[1]} {_declined(found, NUMBERED[found[2]])}{full_stop(found)}"


def _place(found: Match) -> str:
    # "Nám" is also a word, "to us", which can end a sentence.
    if found[1] == "nám." and agreement.preposition(found) in ("", "k", "kvůli", "díky", "proti"):
        name = word_after(found)
        if not re.match(r"Míru|Republiky|Svobody|\d", name):
            return found[0]
    return _declined(found, _look_up(PLACES, found[1]))


def _adjective(found: Match) -> str:
    if found[1].lower() == "sv" and nouns.lemma_of(word_after(found)) != "válka":
        return found[0]
    form = agreement.agreeing_form(found) or Inflection()
    return adjective(_look_up(_ADJECTIVES, found[1]), form)


RULES: list[Rule] = [
    # atd., př. n. l.
    (rf"(?<!\w)(?:{_spaced(_CLOSING)})", lambda m: _look_up(_CLOSING, m[0]) + full_stop(m)),
    # např., Tj., Lv.7
    (
        rf"(?<!\w)(?![A-ZČ]\. ?[A-Z])((?i:{_spaced(LEADING)}))(?:(?<=\.)|(?![^\W\d]))(:? ?)(?=\S)",
        lambda m: _look_up(LEADING, m[1]) + (m[2] or " "),
    ),
    # tzv. přátelé, 2. sv. válka
    (rf"\b((?i:{any_of(_ADJECTIVES)}))\.(?= [„\"]?\w)", _adjective),
    # ve 13. stol.
    (rf"\b((?:\d{{1,3}}|[IVX]{{1,5}})\.) ?(?![sr]\.)({any_of(NUMBERED)})", _after_ordinal),
    # na str. 25, r. 1620, § 12, but not the seconds of "30 s. 5 zbylo"
    (rf"(?<!\w)(?!(?<=\d )s\.)(?![SR]\. \d\d?\.)((?i:{any_of(NUMBERED)})) ?(?=\d)", _before_number),
    # v ul. Dlouhé
    (rf"(?<!\w)((?i:{any_of(PLACES)}))(?= \w)", _place),
    # max. 5, but not the minutes of "10 min. 5 zbylo"
    (rf"(?<![\w])(?<!\d )({any_of(_LIMITS)})(?= \d)", lambda m: _LIMITS[m[1]]),
]
