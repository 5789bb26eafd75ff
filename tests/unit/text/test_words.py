"""Slugs, keywords and claims' keys are stored, so folding and stemming must not change them."""

import pytest

from inkreel.canon.predicates import load_predicates
from inkreel.files import slugify
from inkreel.text.keywords import stem

# A word, its slug, its English stem, its Czech stem, and its key as a claim's predicate.
STORED = [
    ("Žluťoučký", "zlutoucky", "zlutoucky", "zlutouck", "zlutoucky"),
    ("Praze", "praze", "praze", "prah", "praze"),
    ("Eliščina", "eliscina", "eliscina", "elisk", "eliscina"),
    ("kůň", "kun", "kun", "kon", "mount"),
    ("running", "running", "run", "runninh", "action"),
    ("gave", "gave", "give", "gav", "gave"),
    ("Neighbours", "neighbours", "neighbour", "neighbours", "neighbour"),
    ("naïvely", "naively", "naiv", "naivl", "naively"),
    ("O’Brien", "obrien", "obrien", "obrien", "o_brien"),
    ("Straße", "strasse", "strass", "strass", "strasse"),
    ("Łódź", "łodz", "łodz", "łodh", "łodz"),
    ("Søren", "søren", "søren", "sørn", "søren"),
    ("Ærø", "ærø", "ærø", "ærø", "ærø"),
    ("ﬁnished", "finished", "finish", "finished", "finished"),
    ("İstanbul", "istanbul", "istanbul", "istanbul", "istanbul"),
    ("ılık", "ılık", "ılık", "ılık", "ılık"),
    ("Ｔｏｋｙｏ", "tokyo", "tokyo", "tok", "tokyo"),
    ("Việt", "viet", "viet", "viet", "viet"),
    ("Ёлка", "елка", "елка", "елка", "елка"),
    ("ᾠδή", "ωδη", "ωιδη", "ωιδη", "ωιδη"),
    ("がっこう", "かっこう", "か\u3099っこう", "か\u3099っこう", "か_っこう"),
]


@pytest.mark.parametrize(("word", "slug", "english", "czech", "key"), STORED)
def test_the_stored_forms_of_a_word_stay_as_they_are(word, slug, english, czech, key):
    assert slugify(word) == slug
    assert (stem(word, "en"), stem(word, "cs")) == (english, czech)
    assert load_predicates().key(word) == key
