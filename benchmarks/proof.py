"""How well proof-listening finds planted faults: `python benchmarks/proof.py BOOK [--voice V]`.

Piper reads scenes from the middle of a book, each as one long request would come back. In some it
is given a text with runs of words left out or doubled, so a fault has no splice to give it away.
Proof-listening gets the true text and the sound. Speech and transcripts are kept between runs.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import beta, chi2

from inkreel.assets import AssetStore, key_of
from inkreel.narration.pieces import Piece
from inkreel.narration.proof.check import listen
from inkreel.narration.proof.findings import Flag, FlagKind
from inkreel.narration.proof.transcription import Transcriber
from inkreel.narration.synthesis import SpeechLine, sound_of, speak_line
from inkreel.narration.timing.sentence_times import sentence_times
from inkreel.narration.timing.word_times import time_words
from inkreel.providers.protocols import Audio
from inkreel.providers.registry import narrator_for
from inkreel.providers.speech.whisper import WhisperRecogniser
from inkreel.text.markup import Span, plain
from inkreel.text.sentences import split_sentences
from operations.books import importing

STORE = AssetStore(Path(tempfile.gettempdir(), "inkreel-proof-benchmark"))
SCENE_WORDS = 300
WORDS_BETWEEN_FAULTS = 22
RUN_LENGTHS = (4, 4, 4, 4, 5, 5, 6, 8, 12, None)  # None is the whole sentence
FOUND_AS = {
    FlagKind.DROPPED: {FlagKind.DROPPED},
    FlagKind.REPEATED: {FlagKind.REPEATED, FlagKind.ADDED},
}
CLOSE_SECONDS = 0.25


@dataclass(frozen=True)
class Planted:
    fault: FlagKind
    sentence: int
    words: list[str]

    def is_found_by(self, flag: Flag) -> bool:
        return flag.fault in FOUND_AS[self.fault] and flag.first <= self.sentence <= flag.last


def scenes_of(book: Path) -> Iterator[str]:
    chapters = importing.read(book).chapters
    scene: list[str] = []
    for chapter in chapters[len(chapters) // 3 :]:
        for paragraph in filter(lambda p: any(map(str.isalnum, p)), chapter.text.split("\n\n")):
            scene.append(paragraph)
            if len(" ".join(scene).split()) >= SCENE_WORDS:
                yield "\n\n".join(scene)
                scene = []


def with_faults(sentences: list[str], rng: random.Random) -> tuple[list[str], list[Planted]]:
    spoken, planted, since = [], [], WORDS_BETWEEN_FAULTS
    for number, sentence in enumerate(sentences, 1):
        words = sentence.split()
        size = min(rng.choice(RUN_LENGTHS) or len(words), len(words))
        first = rng.randint(0, len(words) - size)
        run = words[first : first + size]
        if since + first >= WORDS_BETWEEN_FAULTS and sum(any(map(str.isalnum, w)) for w in run) > 3:
            fault = rng.choice(list(FOUND_AS))
            planted.append(Planted(fault, number, run))
            since = -first - size
            instead = run + run if fault is FlagKind.REPEATED else []
            sentence = " ".join(words[:first] + instead + words[first + size :])
        since += len(words)
        spoken.append(sentence)
    return spoken, planted


def read_aloud(spoken: list[str], voice: str, rng: random.Random) -> tuple[Audio, dict]:
    """Return the sound, and when each sentence begins."""
    narrator, lines = narrator_for("piper"), {}
    for number, sentence in enumerate(spoken, 1):
        if (utterance := narrator.prepare(sentence, voice=voice, language="en", brief="")).text:
            lines[number] = SpeechLine(None, sentence, 0, utterance, key_of(vars(utterance)))
    with ThreadPoolExecutor(narrator.requests_at_once) as pool:
        distinct = {line.key: line for line in lines.values()}
        list(pool.map(lambda line: speak_line(line, narrator, STORE), distinct.values()))
    parts, starts = [], {}
    for number, line in lines.items():
        audio = sound_of(line, STORE)[0]
        starts[number] = sum(map(len, parts)) / audio.rate + 0.04
        parts += [audio.samples, np.zeros(round(rng.uniform(0.1, 0.8) * audio.rate), "float32")]
    return Audio(np.concatenate(parts), audio.rate), starts


def measure(
    text: str, voice: str, transcriber: Transcriber, has_faults: bool, tally: Counter
) -> None:
    rng = random.Random(text)
    spoken, planted = [plain(s.span.of(text)) for s in split_sentences(text, "en")], []
    if has_faults:
        spoken, planted = with_faults(spoken, rng)
    audio, starts = read_aloud(spoken, voice, rng)
    words = tuple(time_words(plain(text), audio.samples, audio.rate))
    by_pauses = [Piece(Span(0, len(text)), "", 0, audio.seconds, words)]
    began = time.process_time()
    flags, by_alignment = listen(audio, by_pauses, text, "en", {}, transcriber)
    tally["cpu"] += time.process_time() - began
    kind = "faulty" if has_faults else "clean"
    tally[kind] += audio.seconds / 60
    for fault in planted:
        is_found = any(map(fault.is_found_by, flags))
        groups = ["all", fault.fault]
        if len(fault.words) == 4:
            groups.append("of four words")
        for group in groups:
            tally[group, "planted"] += 1
            tally[group, "found"] += is_found
        if not is_found:
            print(f"  missed, {fault.fault} at {starts.get(fault.sentence)}:", *fault.words)
    for flag in flags:
        if not any(fault.is_found_by(flag) for fault in planted):
            tally[kind, "alarms"] += 1
            print(f"  false alarm, {kind} at {flag.start}: {flag.description}")
    for timing, pieces in (("pauses", by_pauses), ("alignment", by_alignment)):
        times = sentence_times(text, "en", pieces)
        close = [abs(times[n][0] - at) <= CLOSE_SECONDS for n, at in starts.items() if n in times]
        tally[kind, timing] += sum(close)
    tally[kind, "sentences"] += len(starts)


def report(tally: Counter) -> None:
    for group in ("all", *FOUND_AS, "of four words"):
        if planted := tally[group, "planted"]:
            found = tally[group, "found"]
            lower_bound = beta.ppf(0.05, found, planted - found + 1) if found else 0
            print(f"Found, {group}: {found} of {planted} (at least {lower_bound:.1%}, 95% sure)")
    for kind in filter(tally.get, ("clean", "faulty")):
        alarms, minutes = tally[kind, "alarms"], tally[kind]
        upper_bound = chi2.ppf(0.95, 2 * alarms + 2) / 2 / minutes * 10
        print(
            f"{kind.capitalize()} speech: {alarms} false alarms in {minutes:.1f} minutes (at most "
            f"{upper_bound:.1f} in ten, 95% sure). Of {tally[kind, 'sentences']} sentences, "
            f"{tally[kind, 'alignment']} start within {CLOSE_SECONDS} s by alignment, "
            f"{tally[kind, 'pauses']} by pauses alone."
        )
    share = tally["cpu"] / 60 / (tally["clean"] + tally["faulty"])
    print(f"Listening took {share:.3f} CPU-seconds for each second, less what was kept.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, help="a manuscript in English")
    parser.add_argument("--voice", default="en_US-john-medium")
    parser.add_argument("--model", help="a Whisper model other than the default")
    parser.add_argument("--faults", type=int, default=100, help="the least number to plant")
    parser.add_argument("--minutes", type=float, default=20, help="of speech without faults")
    options = parser.parse_args()
    recogniser = WhisperRecogniser(options.model, "en")
    transcriber, tally = Transcriber(recogniser, STORE), Counter()
    print(f"{transcriber.recogniser.name} listens to {options.voice} reading {options.book.name}.")
    with recogniser:
        for index, text in enumerate(scenes_of(options.book)):
            needs_faulty = tally["all", "planted"] < options.faults
            needs_clean = tally["clean"] < options.minutes
            if not (needs_faulty or needs_clean):
                break
            has_faults = index % 2 == 0
            if needs_faulty if has_faults else needs_clean:
                measure(text, options.voice, transcriber, has_faults, tally)
    report(tally)


if __name__ == "__main__":
    main()
