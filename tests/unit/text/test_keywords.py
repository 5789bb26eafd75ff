import unicodedata

import pytest

from inkreel.text.keywords import keywords, query_keywords

CZECH_PARADIGMS = """
Eliška Elišky Elišce Elišku Eliško Eliškou Eliščin Eliščina
Praha Prahy Praze Prahu Prahou
Pavel Pavla Pavlovi Pavle Pavlem Pavlův Pavlova
Olga Olze Olgou
Adam Adama Adamovi Adamem Adame
Vojtěch Vojtěcha Vojtěchovi Vojtěchem
Anna Anny Anně Annou Annin Annina
Marie Marii Marií
Jiří Jiřího Jiřímu Jiřím
Tomáš Tomáše Tomášovi Tomášem Tomáši
Zdeněk Zdeňka Zdeňkovi Zdeňku
Petr Petra Petře Petrem
Novák Nováka Novákovi Nováková Novákové Novákovou
Eva Evy Evě Evou
Ema Emy Emě Emou
Ota Oty Otovi Otou
moucha mouchy mouše mouchou mouchám mouchách
střecha střeše střechou střech střechách
ořech ořechu ořechy ořechem
matka matky matce matek matkám matkami
otec otce otci otcem otče otcové otcův
ruka ruce rukou rukama rukách
noha noze nohou nohy
kniha knize knih knihách
město města městě městech městům měst
hrad hradu hradě hrady hradech hradům
les lesa lese lesích lesem
mlýn mlýna mlýně
dům domu domě domech domy
kůň koně koni koněm koňmi koních
pes psa psovi psem psi psů
den dne dni dny dnech
vlk vlka vlci vlcích vlkům
sestra sestře sester sestrou
okno okna okně oken oknech
moře moři mořem mořích
ulice ulici ulic ulicemi
píseň písně písni písněmi
kost kosti kostí kostem kostmi kostech
radost radosti radostí radostmi
stavení stavením staveních
zvíře zvířete zvířeti zvířata zvířat zvířatům
kuře kuřete kuřata
starý stará starého starému starých starými staří starou
český česká čeští českého
zámek zámku zámkem zámcích
slovo slova slov slovem slovech slově
ostrov ostrova ostrově ostrovy ostrovech
hlava hlavě hlav hlavou
budova budově budov budovou
řeka řece řek řekou řekách
loď lodi lodě lodí loděmi loďmi
klíč klíče klíčem klíčů
strom stromu stromy stromech
muzeum muzea muzeu muzeem
kámen kamene kameny kamenech
duch ducha duchové duchem
ucho ucha uchu uši
oko oka oči
věž věže věži věží
dopis dopisu dopisy dopisech
babička babičce babiček babiččin babiččina
""".strip().splitlines()


@pytest.mark.parametrize("forms", CZECH_PARADIGMS)
def test_all_forms_of_a_czech_word_are_one_keyword_with_or_without_accents(forms):
    decomposed = unicodedata.normalize("NFD", forms)
    bare = decomposed.encode("ascii", "ignore").decode()

    assert len(set(keywords(f"{forms} {decomposed} {bare.upper()}", "cs"))) == 1


def test_different_czech_words_stay_apart():
    words = " ".join(forms.split()[0] for forms in CZECH_PARADIGMS)
    words += " rok mlha voda věda dým most moc král kráva"

    assert len(set(keywords(words, "cs"))) == len(words.split())


@pytest.mark.parametrize(
    "forms", ["give gives gave given giving", "wolf Wolves", "café cafes", "walk walked walking"]
)
def test_english_forms_are_one_keyword(forms):
    assert len(set(keywords(forms, "en"))) == 1


def test_a_query_loses_its_function_words_unless_it_has_no_others():
    assert query_keywords("What did the heron's mate eat?", "en") == ["heron", "mate", "eat"]
    assert query_keywords("Kde je mlýn?", "cs") == ["mlyn"]
    assert query_keywords("Will", "en") == ["will"]


def test_a_language_without_a_stemmer_keeps_its_words():
    assert keywords("Ľadová rieka", "sk") == ["ladova", "rieka"]
