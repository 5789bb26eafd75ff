"""One stem for all the cases of a Czech noun or adjective, typed with accents or without.

Snowball's Czech stemmer needs the accents, and gives Praha and Praze, or Pavel and Pavla, different
stems. This one needs none. A stem is only compared, so it need not be a real one.
"""

import re

from inkreel.text.words import parse_forms, respell

# Remove the longest ending that leaves three letters. A short ending may leave two.
_ENDING = re.compile(
    r"(?<=...)(?:ov|uv|[aeiy]ch|[aeiy]mi|[ei]ho|[ei]mu|[aeiuy]m|(?<=[dlnt])mi)$"
    r"|(?<=..)(?:ou|ovi|[aeiouy])$"
)
_POSSESSIVE = re.compile(r"(?<=...)(?:(?<=[^aeiouy]c)|(?<=nn))in$")  # Eliščin, Annin
_FLEETING_E = re.compile(r"(?<=.[^aeiouy])e(?=[bcklmnrstv]$)")  # Pavel, Pavla; matka, matek
_SOFTENED = {
    r"(?<=..)ct$": "ck",  # anglický, angličtí
    r"(?<=..[^aeiouy])st$": "sk",  # pražský, pražští
    r"(?<=..)c$": "k",  # Eliška, Elišce
    r"(?<=..)[zg]$": "h",  # Praha, Praze; Olga, Olze
    r"(?<=...)ch$": "s",  # moucha, mouše
}

# Common words that change inside, or are too short for the rules: the stem, then its other forms.
_IRREGULAR = parse_forms("""
ps pes psem psum psech psove|lv lev lvem lvum lvech lvove|sn sen snem snum snech
dn den dnem dnum dnech dnove|vs ves vsim vsich vsemi|zd zed zdem zdech zdmi|krv krev
dom dum|kon kun|stol stul|voh vuz|noh nuz nohama|boh buh|sol sul|dvor dvur|hol hul|snh snih
vetr vitr|ok oci ocim ocich ocima okem|uch usi usim usich usima|ruk rukama|cesk cesti|str strese
det dite ditete diteti ditetem|pratl pritel pritele priteli pritelem|penh penize
""")
_YOUNG = re.compile(r"^(devc|kur|zvir|kot|sten|kniz|hrab|hrib|mlad|vnouc|dvojc|ptac)[ae]t")


def czech_stem(word: str) -> str:
    """Return the stem of a word that is in lower case and has no accents."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    stem = _ENDING.sub("", word)
    # What looks like an ending may belong to the stem (Adam, ořech), so it goes in every case.
    while len(stem) > 3 and (shorter := _ENDING.sub("", stem)) != stem:
        stem = shorter
    if young := _YOUNG.fullmatch(stem):  # zvíře, zvířete, zvířata
        stem = young[1]
    return respell(_FLEETING_E.sub("", _POSSESSIVE.sub("", stem)), _SOFTENED)
