"""What the neighbouring words show about a number or an abbreviation."""

import re

from inkreel.narration.spoken.rules import Match, text_after, text_before, word_after

DETERMINERS = "a|an|the|my|your|his|her|its|our|their|this|each|every|another"
DIMENSIONS = "long|wide|high|tall|deep|thick|across|square|apart|away"
_FUNCTION_WORDS = re.compile(
    f"{DETERMINERS}|about|above|after|again|against|ago|ahead|all|almost|along|already|also|always|"
    "am|and|any|are|around|as|at|back|be|because|been|before|behind|below|beneath|between|beyond|"
    "both|but|by|can|could|did|do|does|down|during|even|ever|for|from|had|has|have|he|here|him|how|"
    "i|if|in|inside|instead|into|is|it|just|later|left|less|like|me|might|minus|more|must|near|"
    "never|no|nor|not|now|of|off|on|once|only|onto|or|out|outside|over|past|per|perhaps|plus|she|"
    "should|since|so|some|still|than|that|them|then|there|these|they|those|though|through|thus|"
    "till|to|today|tomorrow|tonight|too|towards?|under|unless|until|up|upon|us|was|we|were|what|"
    "when|where|which|while|who|why|with|within|without|would|yes|yesterday|yet|you",
    re.IGNORECASE,
)
# Besides those, words that have a capital only because they open a sentence.
_OPENERS = re.compile(
    "Ask|Call|Dear|Good|Meet|Old|Poor|See|Tell|Visit|(?:Any|Every|No|Some)(?:body|one|thing)"
)
_UNMARKED_PLURALS = re.compile("men|women|children|people|feet|sheep|head|gold|silver|damage|mana")
# "A crisp $100 bill" and "a 10 to 15 km run", but not "a mere 5 km".
_BEFORE_MODIFIER = re.compile(
    rf"(?i)\b(?:{DETERMINERS}|two|three|four|five|six|ten|several) (?:(?P<adjective>[a-z]+),? )?"
    r"(?:[\d.]+ (?:to|by) )?$"
)
_QUANTIFIERS = re.compile(
    r"mere|good|full|further|extra|additional|first|last|next|final|other|whole|remaining|\w+ed"
)
_ADVERBS = re.compile(
    rf"{DIMENSIONS}|(?:north|south)?(?:east|west)?|remaining|worth|apiece|short|earlier|\w{{3,}}ly"
)


def is_function_word(word: str) -> bool:
    return bool(_FUNCTION_WORDS.fullmatch(word))


def is_name(word: str) -> bool:
    """Say whether a word has a capital for another reason than that it opens a sentence."""
    return word[:1].isupper() and not is_function_word(word) and not _OPENERS.fullmatch(word)


def follows(found: Match, pattern: str) -> bool:
    """Say whether the match comes right after the pattern's words, in any case."""
    return bool(re.search(rf"(?i)(?<!\w)(?:{pattern}):? ?$", text_before(found)))


def precedes(found: Match, pattern: str) -> bool:
    """Say whether the match comes right before the pattern's words, in any case."""
    return bool(re.match(rf"(?i)[ -]?(?:{pattern})(?!\w)", text_after(found)))


def is_near(found: Match, pattern: str) -> bool:
    """Say whether one of the pattern's words is among the few on either side, in any case."""
    return bool(re.search(rf"(?i)\b(?:{pattern})\b", f"{text_before(found)} {text_after(found)}"))


def counts_things(found: Match) -> bool:
    """Say whether a plural follows, as in "911 sheep" or "1.25 miles"."""
    noun = word_after(found)
    if not noun.islower() or is_function_word(noun):
        return False
    return bool(_UNMARKED_PLURALS.fullmatch(noun) or re.search("[^su]s$", noun))


def modifies_noun(found: Match) -> bool:
    """Say whether an amount is an adjective, whose unit is singular: "a 5 km run"."""
    if follows(found, "an?"):
        return True
    before, noun = _BEFORE_MODIFIER.search(text_before(found)), word_after(found)
    if not before or is_function_word(noun) or _ADVERBS.fullmatch(noun):
        return False
    adjective = before["adjective"] or ""
    return not is_function_word(adjective) and not _QUANTIFIERS.fullmatch(adjective)
