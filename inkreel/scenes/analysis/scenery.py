"""What a picture shows, and how to write and read its description in English."""

from dataclasses import dataclass

from inkreel.scenes.analysis.lexicon import LexiconMatch, load_lexicon, with_hours_named, words_of

INTERIORS = frozenset(
    ["room", "kitchen", "library", "bedroom", "hall", "inn", "church", "cellar", "cabin"]
)
PEOPLE = frozenset(["figure", "woman", "child", "pair", "crowd"])
ENCLOSED = INTERIORS | {"cave", "tunnel", "well", "space"}

_PLACES = {
    "sea": "The open sea",
    "harbour": "A sheltered harbour",
    "coast": "A rocky coast",
    "lighthouse": "A lighthouse on its rock",
    "river": "A winding river",
    "lake": "A still lake",
    "marsh": "A wide marsh",
    "forest": "A deep forest",
    "meadow": "Rolling meadows",
    "garden": "An old garden",
    "mountains": "High mountains",
    "desert": "Desert dunes",
    "road": "A country road",
    "village": "A small village",
    "farm": "A lone cottage",
    "city": "A city street",
    "castle": "A castle on a height",
    "ruins": "Ancient ruins",
    "graveyard": "An old graveyard",
    "cave": "Inside a cave",
    "tunnel": "Inside a long tunnel",
    "well": "Inside a deep well",
    "space": "Deep space",
    "room": "Inside a sitting room",
    "kitchen": "Inside a kitchen",
    "library": "Inside a study",
    "bedroom": "Inside a bedroom",
    "hall": "Inside a long hall",
    "inn": "Inside an inn",
    "church": "Inside a church",
    "cellar": "Inside a stone cellar",
    "cabin": "Inside a ship's cabin",
}
_HOURS = {"morning": "in the morning", "afternoon": "in the afternoon"}
_WEATHER = {
    "clear": "under a clear sky",
    "cloudy": "under an overcast sky",
    "rain": "in the rain",
    "storm": "in a storm",
    "fog": "in mist",
    "snow": "in snow",
}
_THINGS = {
    "figure": "a lone figure in silhouette",
    "woman": "a woman in silhouette",
    "child": "a child in silhouette",
    "pair": "two figures in silhouette",
    "crowd": "a crowd in silhouette",
    "fire": "a fire burning",
    "moon": "the moon",
    "autumn": "autumn colours",
}


@dataclass(frozen=True)
class Scenery:
    place: str | None = None
    beyond: str | None = None
    """A second place: in the distance, or seen through a window."""
    hour: str | None = None
    weather: str | None = None
    things: tuple[str, ...] = ()


def describe(scenery: Scenery) -> str:
    place = scenery.place or "meadow"
    indoors = place in INTERIORS
    opening = _PLACES[place]
    if scenery.hour:
        opening += " " + _HOURS.get(scenery.hour, f"at {scenery.hour}")
    if scenery.weather:
        opening += (", the world outside " if indoors else ", ") + _WEATHER[scenery.weather]
    if scenery.beyond:
        where = "beyond the window" if indoors else "in the distance"
        opening += f", with {_PLACES[scenery.beyond].lower()} {where}"
    things = [_THINGS.get(thing) or _with_article(thing) for thing in scenery.things]
    if not things:
        return f"{opening}."
    listed = " and ".join(filter(None, [", ".join(things[:-1]), things[-1]]))
    return f"{opening}. {listed.capitalize()}."


def read_description(description: str) -> Scenery:
    """Read anyone's English description of a picture. What it does not name stays None."""
    words = words_of(with_hours_named(description, load_lexicon("en")))
    matches = [m for m in load_lexicon("en").find(words) if _is_meant(m, words)]

    def named(kind: str) -> list[str]:
        of_kind = sorted((m for m in matches if m.sense.kind == kind), key=_is_vague)
        return list(dict.fromkeys(match.sense.name for match in of_kind))

    things = named("thing")
    inside = not {"inside", "interior", "indoors", "nave", "altar", "pews"}.isdisjoint(words)
    places = _order_places(named("place"), things, inside=inside)
    beyond = next((place for place in places[1:] if place not in ENCLOSED), None)
    is_dark = not {"moon", "stars", "candlelight", "lamplight", "firelight"}.isdisjoint(words)
    hour = next(iter(named("hour")), "night" if is_dark else None)
    weathers = named("weather") + (["snow"] if "snowy" in words else [])
    weather = "storm" if "storm" in weathers and "snow" not in weathers else None
    weather = weather or next(iter(weathers), None)
    return Scenery(next(iter(places), None), beyond, hour, weather, tuple(things))


def read_moods(text: str) -> list[str]:
    senses = (match.sense for match in load_lexicon("en").find(words_of(text)))
    return [sense.name for sense in senses if sense.kind == "mood"]


def _with_article(thing: str) -> str:
    return thing if thing.endswith("s") or thing == "sheep" else f"a {thing}"


def _is_vague(match: LexiconMatch) -> bool:
    return match.sense.ambiguous and match.start > 3


def _is_meant(match: LexiconMatch, words: list[str]) -> bool:
    lexicon = load_lexicon("en")
    before = words[: match.start]
    if lexicon.holds("negation", before[-2:]) or lexicon.holds("simile", before[-3:]):
        return False
    if words[match.start] in ("well", "flat", "plain", "common", "mine", "square", "shaft", "pool"):
        # As nouns these close their phrase: "a deep well at night", but not "a well lit room".
        following = words[match.end : match.end + 1]
        is_noun = not following or lexicon.holds("function", following)
        return is_noun and following != ["of"]
    return True


def _order_places(places: list[str], things: list[str], *, inside: bool) -> list[str]:
    """Put first where the viewer stands, and add to `things` what is seen from outside."""
    outdoors = [place for place in places if place not in ENCLOSED]
    if outdoors and not inside:
        for building, seen in (("church", "chapel"), ("inn", "house"), ("cabin", "house")):
            if building in places and not (building == "cabin" and "sea" in outdoors):
                places = [place for place in places if place != building]
                things.append(seen)
        places = [place for place in places if place != "well"]
    rooms = [place for place in places if place in INTERIORS]
    if rooms and (inside or places[0] in INTERIORS or "window" in things):
        return sorted(rooms, key=lambda room: room == "room")[:1] + outdoors
    if places:
        return places
    if {"ship", "boat"} & set(things):
        return ["sea"]
    furnished = {"window", "table", "books", "candle", "clock", "stairs", "door", "teapot"}
    return ["room"] if inside or furnished & set(things) else []
