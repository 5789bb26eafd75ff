"""A scene's narration: its text as requests to a narrator, and their sound as one recording."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np
import soundfile

from inkreel.assets import AssetKind, AssetStore, key_of
from inkreel.files import replacing
from inkreel.narration.pieces import Piece, Word
from inkreel.narration.pronunciations import Pronunciations, pronounced
from inkreel.narration.speech_index import SpeechIndex
from inkreel.narration.timing.word_times import sounding_span, time_words
from inkreel.providers.protocols import Audio, Narrator, Utterance
from inkreel.text.markup import Span, plain
from inkreel.text.sentences import Break, Sentence, sentence_parts, split_sentences

_PAUSE_SECONDS = {Break.SENTENCE: 0.35, Break.PARAGRAPH: 0.7, Break.SCENE: 1.6}
_AFTER_TITLE_SECONDS = 1.2
_EDGE_SECONDS = 0.005
_MAX_RENUMBERING = 8


@dataclass(frozen=True)
class SpeechLine:
    """One request, and the piece of a recording that it becomes."""

    span: Span | None
    text: str
    pause_before: float
    utterance: Utterance
    key: str
    sentences: range = range(1)
    """Their numbers in the scene, from 1. The title is 0."""
    opening: int = 0
    """The request's first sentence. A patch may have taken it out of this line."""
    request: str = ""
    """Unlike `key`, it differs where a scene says the same words twice."""
    cut: tuple[float, float | None] = (0, None)
    """The seconds of the request's sound that patches have left."""
    retakes: int = 0
    """How often in a row proof-listening has had these sentences narrated again."""
    written_key: str = ""
    """Of the request before the narrator prepares its words. `SpeechIndex` goes by it."""


@dataclass(frozen=True)
class Patch:
    """Sentences of one request, narrated again on their own. It lapses with that request."""

    request: str
    key: str
    first: int
    last: int
    """Counted within the request, so that edits elsewhere in the scene leave the patch alone."""
    start: float | None
    end: float | None
    """Where the request's sound is cut; None at its own ends."""
    take: int
    """0 if proof-listening asked for it."""
    reading: str | None = None
    """If given, the request is not narrated again, but is this one, from before a cut moved."""


def plan_lines(
    text: str,
    title: str,
    narrator: Narrator,
    index: SpeechIndex,
    *,
    voice: str,
    language: str,
    brief: str,
    take: int,
    pronunciations: Pronunciations | None = None,
    patches: Sequence[Patch] = (),
) -> list[SpeechLine]:
    """Split a scene into requests, and add the new ones to `index` without saving it.

    `title` is empty for all scenes but the first.
    """
    sentences = split_sentences(text, language)
    starts = [sentence.span.start for sentence in sentences]

    def passage(numbers: range, within: Span | None) -> tuple[Span | None, str, float]:
        if within is None:
            return None, title, 0
        first, last = sentences[numbers[0] - 1], sentences[numbers[-1] - 1]
        span = Span(max(first.span.start, within.start), min(last.span.end, within.end))
        if span.start > first.span.start:
            pause = _PAUSE_SECONDS[Break.SENTENCE]
        elif numbers[0] == 1:
            pause = _AFTER_TITLE_SECONDS if title else 0.0
        else:
            pause = _PAUSE_SECONDS[first.before]
        return span, plain(span.of(text)), pause

    def request(numbers: range, within: Span | None, take: object) -> SpeechLine:
        span, words, pause = passage(numbers, within)
        said = pronounced(words, pronunciations or {})
        utterance = narrator.prepare(said, voice=voice, language=language, brief=brief)
        written = key_of(narrator.name, language, astuple(replace(utterance, text=said)), take)
        key = index.keys.get(written) or key_of(narrator.name, astuple(utterance), take)
        return SpeechLine(
            span, words, pause, utterance, key, numbers, numbers[0], key, written_key=written
        )

    def requests(units: Sequence[Sentence]) -> list[SpeechLine]:
        lines = []
        for span in _groups(units, narrator.request_characters):
            first, last = bisect_right(starts, span.start), bisect_right(starts, span.end - 1)
            lines.append(request(range(first, last + 1), span, take))
        return lines

    def retake(line: SpeechLine, patch: Patch) -> SpeechLine | None:
        """Return the request that a patch makes of a line, if it applies to it."""
        asked = range(line.opening + patch.first, line.opening + patch.last + 1)
        take = patch.request, patch.first, patch.take
        # Whether "Sgt." ends a sentence is up to rules too. If they have changed, the patch's
        # sentences have other numbers, and are known by their stored speech.
        for numbers in _ranges_near(asked, line.sentences):
            if index.store.has(AssetKind.SPEECH, (found := request(numbers, line.span, take)).key):
                return found
        return request(asked, line.span, take) if set(asked) <= set(line.sentences) else None

    def patched(line: SpeechLine, patch: Patch) -> Iterator[SpeechLine]:
        if line.request != patch.request or not (new := retake(line, patch)):
            yield line
            return
        index.keys[new.written_key], again = new.key, new.sentences
        if before := range(line.sentences.start, again.start):
            yield remnant(line, before, (line.cut[0], patch.start))
        yield replace(new, retakes=0 if patch.take else line.retakes + 1)
        if after := range(again.stop, line.sentences.stop):
            yield remnant(line, after, (patch.end or 0, line.cut[1]))

    def remnant(line: SpeechLine, numbers: range, cut: tuple[float, float | None]) -> SpeechLine:
        span, words, pause = passage(numbers, line.span)
        return replace(line, span=span, text=words, pause_before=pause, sentences=numbers, cut=cut)

    planned = requests(sentences)
    if any(sentence.parts for sentence in sentences):
        # Speech that was stored with a cut after an abbreviation is not asked for again.
        in_parts = requests(sentence_parts(sentences))
        if _saves_requests(in_parts, planned, index.store):
            planned = in_parts
    if title:
        planned.insert(0, request(range(1), None, take))
    lines, seen = [], Counter[str]()
    readings = {patch.request: patch.reading for patch in patches if patch.reading}
    for line in planned:
        index.keys[line.written_key] = line.key
        name = f"{line.key}-{seen[line.key]}"
        name = readings.get(name, name)
        lines.append(replace(line, key=name.partition("-")[0], request=name))
        seen[line.key] += 1
    for patch in (patch for patch in patches if not patch.reading):
        lines = [part for line in lines for part in patched(line, patch)]
    return lines


def _ranges_near(asked: range, within: range) -> list[range]:
    """Return the runs of sentences that begin and end about where `asked` does, nearest first."""
    shifts = sorted(range(-_MAX_RENUMBERING, _MAX_RENUMBERING + 1), key=abs)
    firsts = [asked[0] + shift for shift in shifts if asked[0] + shift in within]
    lasts = [asked[-1] + shift for shift in shifts if asked[-1] + shift in within]
    return [range(first, last + 1) for first in firsts for last in lasts if first <= last]


def _groups(sentences: Sequence[Sentence], characters: int) -> list[Span]:
    groups: list[Span] = []
    for sentence in sentences:
        fits = groups and sentence.span.end - groups[-1].start <= characters
        if fits and sentence.before is not Break.SCENE:
            groups[-1] = Span(groups[-1].start, sentence.span.end)
        else:
            groups.append(sentence.span)
    return groups


def _saves_requests(
    lines: Sequence[SpeechLine], usual: Sequence[SpeechLine], store: AssetStore
) -> bool:
    """Say whether stored speech leaves less to ask for with these lines than with the usual."""
    keys, usual_keys = {line.key for line in lines}, {line.key for line in usual}
    stored = {key for key in keys | usual_keys if store.has(AssetKind.SPEECH, key)}
    return bool(stored - usual_keys) and len(keys - stored) < len(usual_keys - stored)


def recording_key(lines: Sequence[SpeechLine]) -> str:
    return key_of([(line.key, line.pause_before, *_cut(line)) for line in lines])


def _cut(line: SpeechLine) -> tuple[float | None, ...]:
    return () if line.cut == (0, None) else line.cut


def speak_line(line: SpeechLine, narrator: Narrator, store: AssetStore) -> None:
    """Have the line spoken, unless the store has it."""
    if not store.verify(AssetKind.SPEECH, line.key):
        audio = narrator.speak(line.utterance)
        with replacing(store.path(AssetKind.SPEECH, line.key)) as draft:
            soundfile.write(draft, np.clip(audio.samples, -1, 1), audio.rate, "PCM_16")


def sound_of(line: SpeechLine, store: AssetStore) -> tuple[Audio, float]:
    """Return what a recording takes from a line's speech, and the second at which that begins."""
    whole, rate = soundfile.read(store.path(AssetKind.SPEECH, line.key), dtype="float32")
    first = round(line.cut[0] * rate)
    samples = whole[first : None if line.cut[1] is None else round(line.cut[1] * rate)]
    start, end = sounding_span(samples, rate)
    return Audio(samples[start:end], rate), (first + start) / rate


def join_lines(lines: Sequence[SpeechLine], store: AssetStore, path: Path) -> list[Piece]:
    """Write spoken lines as one WAV file, with even pauses, and return their timing."""
    rate = soundfile.info(store.path(AssetKind.SPEECH, lines[0].key)).samplerate
    pieces = []
    with replacing(path) as draft, soundfile.SoundFile(draft, "w", rate, 1, "PCM_16") as file:
        for line in lines:
            samples = sound_of(line, store)[0].samples
            edge = np.linspace(0, 1, min(round(_EDGE_SECONDS * rate), len(samples) // 2))
            samples[: len(edge)] *= edge
            samples[len(samples) - len(edge) :] *= edge[::-1]
            file.write(np.zeros(round(line.pause_before * rate), np.float32))
            start = file.frames / rate
            file.write(samples)
            words = tuple(
                Word(word.text, round(start + word.start, 3), round(start + word.end, 3))
                for word in time_words(line.text, samples, rate)
            )
            pieces.append(Piece(line.span, line.key, start, file.frames / rate, words))
    return pieces
