"""Keeping an episode's cuts and scenes when its chapter gets a new version."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from inkreel.scenes.segmentation import cut_scenes, spans_between
from inkreel.text.markup import Span, count_words
from inkreel.text.sentences import Break, Sentence, sentence_parts, split_sentences
from inkreel.text.similarity import match_texts, overlap, shared_vocabulary

_SAME_SCENE = 0.45
_SAME_WORDS = 0.4
_SAME_CHAPTER = 0.2
_OVERGROWN = 2.0


def carry_cuts(
    old_text: str,
    old_scenes: Sequence[Span],
    text: str,
    language: str,
    min_scenes: int,
    max_scenes: int,
) -> list[Span]:
    """Cut a revised chapter where it was cut before, and anew only where it has outgrown that."""
    if overlap(old_text, text) < _SAME_CHAPTER:
        return cut_scenes(text, language, min_scenes, max_scenes)
    old, new = split_sentences(old_text, language), split_sentences(text, language)
    openers = {scene.start for scene in old_scenes[1:]}
    if not openers <= {sentence.span.start for sentence in old}:
        old, new = sentence_parts(old), sentence_parts(new)
    edits = SequenceMatcher(
        None, [s.span.of(old_text) for s in old], [s.span.of(text) for s in new], autojunk=False
    ).get_opcodes()
    cuts = set()
    for _, old_first, old_end, first, end in edits:
        for index in range(old_first, old_end):
            if old[index].span.start in openers:
                moved = first + (index - old_first) * (end - first) // (old_end - old_first)
                cuts.add(_nearest_cut(new, moved, old[index].before))
    scenes = spans_between(sorted(cuts - {0}), len(text))
    longest = max(count_words(scene.of(old_text)) for scene in old_scenes)
    # A chapter that was too short for its least number of scenes may have room for them now.
    has_grown = count_words(text) > 1.5 * count_words(old_text)
    needed = min_scenes if has_grown else min(min_scenes, len(old_scenes))
    return _split_long_scenes(text, scenes, language, needed, max_scenes, _OVERGROWN * longest)


def match_scenes(old_texts: Sequence[str], texts: Sequence[str]) -> list[int | None]:
    """Return, for each scene, the earlier scene that it still is, if any."""
    matches = match_texts(old_texts, texts, _SAME_SCENE)
    # One new sentence makes a short scene unlike itself, but its place and words still tell.
    if len(old_texts) == len(texts):
        for index, (old, new) in enumerate(zip(old_texts, texts, strict=True)):
            is_free = matches[index] is None and index not in matches
            if is_free and shared_vocabulary(old, new) >= _SAME_WORDS:
                matches[index] = index
    return matches


def _nearest_cut(sentences: list[Sentence], index: int, was: Break) -> int:
    """Return where a scene can open near that sentence, or 0 if its place is gone."""
    if index >= len(sentences):
        return 0
    if was is not Break.SENTENCE:
        for near in (index, index - 1, index + 1, index - 2, index + 2):
            if 0 <= near < len(sentences) and sentences[near].before is not Break.SENTENCE:
                return sentences[near].span.start if near else 0
    while not sentences[index].can_open_scene:
        index -= 1
    return sentences[index].span.start if index else 0


def _split_long_scenes(
    text: str, scenes: list[Span], language: str, min_scenes: int, max_scenes: int, max_words: float
) -> list[Span]:
    uncuttable: set[Span] = set()
    while len(scenes) < max_scenes and (open_to_cuts := [s for s in scenes if s not in uncuttable]):
        longest = max(open_to_cuts, key=lambda scene: count_words(scene.of(text)))
        if len(scenes) >= min_scenes and count_words(longest.of(text)) <= max_words:
            break
        cuts = [longest.start + half.start for half in cut_scenes(longest.of(text), language, 2, 2)]
        uncuttable.add(longest)
        scenes = spans_between(sorted({*(s.start for s in scenes), *cuts} - {0}), len(text))
    return scenes
