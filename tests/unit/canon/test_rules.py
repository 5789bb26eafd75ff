import pytest

from benchmarks.canon import from_claims, load_cases, score
from inkreel.canon.predicates import PredicateKind, _forms, load_predicates, predicates_with
from inkreel.canon.rules import find_contradictions, find_doubtful_pairs
from inkreel.canon.statements import Stance, Statement
from inkreel.canon.values import agree
from inkreel.errors import InvalidInput

TABLE = load_predicates()


def story(lines, language="en"):
    """Chapters are parted by `;`, and each is `predicate=value` or `predicate=value=quote`."""
    claims = [(*line.strip().split("="), "")[:3] for line in lines.split(";")]
    return [Statement(n, 1, *claim, (1, n, 0), language) for n, claim in enumerate(claims, 1)]


def pairs(statements, table=TABLE):
    return [(clash.earlier.id, clash.later.id) for clash in find_contradictions(statements, table)]


@pytest.mark.parametrize("parity", [1, 0], ids=["odd cases", "even cases"])
def test_the_benchmark_meets_its_target(parity):
    results = [(case, from_claims(case)) for case in load_cases() if case.number % 2 == parity]
    planted, caught, findings = score(results)
    assert caught / findings >= 0.95 and caught / planted >= 0.9


def test_every_shipped_synonym_names_one_predicate():
    owners = {}
    for name in TABLE.names():
        for _, form in _forms(TABLE._table[name]):
            owners.setdefault(form, set()).add(name)
    assert {form: names for form, names in owners.items() if len(names) > 1} == {}


def test_predicates_are_found_however_they_are_typed():
    for text in ("eyeColor", "EYE-COLOUR", "colour of the eyes", "has_eye_color", "barvu očí"):
        assert TABLE.key(text) == "eye_colour"
    assert TABLE.find("mother of").kind is PredicateKind.MANY
    assert TABLE.find("matky").label("cs") == "matka"
    assert TABLE.key("Armour Polish") == TABLE.key("armor_polish")
    assert TABLE.find("") is None


def test_the_authors_table_is_laid_over_the_shipped_one():
    own = predicates_with('[changing]\nhair_color = {}\n[fixed]\nwand = {cs = "hůlka"}', "own")
    assert pairs(story("hair=red; hair=black; wand=oak; hůlka=yew"), own) == [(3, 4)]
    assert own.digest("hair") != TABLE.digest("hair")
    assert own.digest("eyes") == TABLE.digest("eye colour")


@pytest.mark.parametrize(
    "text", ["[fixed", "[rare]\na = {}", "[fixed]\nx = 3", "[many]\nx = {values = 1}"]
)
def test_a_bad_table_is_refused_by_name(text):
    with pytest.raises(InvalidInput, match=r"own\.toml"):
        predicates_with(text, "own.toml")


def test_values_agree_across_case_spelling_and_inflection():
    assert agree("Grey", "gray", "en") and agree("two knives", "2 knife", "en")
    assert agree("Praha", "v Praze", "cs") and agree("zelené", "zelenyma", "cs")
    assert not agree("blue", "green", "en") and not agree("yes", "no", "en")


@pytest.mark.parametrize(
    ("language", "lines", "expected"),
    [
        ("en", "eyes=blue; eyes=blue; eyes=green; eyes=emerald; eyes=blue", [(1, 3)]),
        ("en", "eyes=blue; eyes=brown=She turned her brown eyes on him.", [(1, 2)]),
        ("en", "status=dead; says=hello; speaks=true; location=inn", [(1, 2)]),
        ("en", "died=in the flood; location=the market", [(1, 2)]),
        ("en", "status=dead; says=I never left", [(1, 2)]),
        ("en", "surname=Hale; last name=Hall", [(1, 2)]),
        ("en", "alive=false; status=alive", [(1, 2)]),
        ("en", "status=killed in battle; action=opens the door", [(1, 2)]),
        ("en", 'status=dead; says=run="Run, the body is gone," he said.', [(1, 2)]),
        ("en", "left-handed=yes; handedness=right", [(1, 2)]),
        ("en", "mother=anna; mother=Marta", [(1, 2)]),
        ("en", "mother=Anna Vale; mother=Marta Vale", [(1, 2)]),
        ("en", "born=Port Ellen; birthplace=Port Sorrow", [(1, 2)]),
        ("en", "blood type=A; blood type=B", [(1, 2)]),
        ("en", "height=5'4\"; height=6'1\"", [(1, 2)]),
        ("en", "gender=male; sex=female", [(1, 2)]),
        ("en", "hair=blonde; hair=dark", [(1, 2)]),
        ("en", "nationality=French; nationality=Peruvian", [(1, 2)]),
        ("cs", "rodiště=Brno; rodiště=Ostrava", [(1, 2)]),
        ("cs", "matka=Marie; matka=Marta", [(1, 2)]),
        ("cs", "ruka=levá; lateralita=levák; lateralita=pravák", [(2, 3)]),
        ("cs", "status=dead; speaks=ano", [(1, 2)]),
        ("cs", "pohlaví=muž; pohlaví=žena", [(1, 2)]),
        ("en", "says=hello; status=dead; mother=Anna; owns=a mill", []),
        ("en", "status=presumed dead; says=hello", []),
        ("en", "status=dead tired; says=hello", []),
        ("en", "hair=red; hair=black=She dyed it black.; hair=black", []),
        ("en", "birthplace=Paris; birthplace=France", []),
        ("en", 'birthplace=York; birthplace=Leeds="I was born in Leeds," he lied.', []),
        ("en", "born=1871; birth year=eighteen seventy-one", []),
        ("en", "mother=Anna; mother=Anna Vale; mother=Mrs Vale", []),
        ("en", "species=wolf; species=wolves", []),
        ("en", "mother of=Ann; mother of=Tom", []),
        ("en", "can swim=no; swimming=learned at last; action=swims", []),
        ("cs", "otec=Pavel; otec=Pavla; otec=Pavlem", []),
        ("cs", "rodiště=Plzeň; rodiště=v Plzni; rodiště=plzen", []),
        ("cs", "rodiště=České Budějovice; rodiště=Českých Budějovicích", []),
        ("cs", "barva očí=šedé; barva očí=šedivé; oči=šedomodré", []),
        ("cs", "stav=mrtvý; vlastní=mlýn", []),
    ],
)
def test_one_conflict_is_one_clash(language, lines, expected):
    assert pairs(story(lines, language)) == expected
    assert pairs(story(lines, language)[::-1]) == expected


def test_a_ruling_comes_first_and_a_dream_not_at_all():
    ruling = Statement(9, 1, "eyes", "grey", "", (), "en")
    dream = Statement(8, 1, "eyes", "red", "", (1, 5, 0), "en", Stance.DREAMED)
    assert pairs([*story("eyes=blue"), ruling, dream]) == [(9, 1)]


def test_an_unknown_predicate_is_only_a_doubt():
    statements = story("wand core=hair; Wand_Core=hairs; wand core=feather; wand core=feather")
    assert pairs(statements) == []
    assert [(a.id, b.id) for a, b in find_doubtful_pairs(statements, TABLE)] == [(1, 3)]
