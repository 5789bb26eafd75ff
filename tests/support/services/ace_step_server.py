"""A stand-in for ACE-Step 1.5. Run as a module, it serves on the port that is its argument.

It is stricter than the real one about a job's fields, so that a misspelt one fails a test.
"""

import io
import json
import os
import re
import sys
import time
import uuid
from dataclasses import dataclass
from urllib.parse import quote

import numpy as np
import soundfile

from tests.support.services.loopback import Loopback, Refusal, Response

RATE = 48_000
_OUTPUT_FOLDER = "C:\\ACE Step\\.cache\\api_audio\\"
_DEFAULTS = {
    "prompt": "",
    "lyrics": "",
    "bpm": None,
    "key_scale": "",
    "audio_duration": 120,
    "audio_format": "mp3",
    "batch_size": 2,
    "thinking": False,
    "use_random_seed": True,
    "seed": -1,
    "lm_temperature": 0.85,
    "lm_top_p": 0.9,
    "use_cot_caption": True,
    "use_cot_language": True,
}


@dataclass
class Job:
    fields: dict
    """As the server understood them."""
    polls: int = 0
    files: list | None = None


class AceStepServer(Loopback):
    def __init__(self, port=0, key=None):
        super().__init__(port)
        self.key = key
        self.jobs, self.files = {}, {}
        self.polls_until_done = 1
        self.max_seconds = 480
        self.wav_subtype, self.gain = "FLOAT", 1
        self.is_loaded, self.load = True, lambda: None
        """One that is not loaded calls `load` at its first job, and answers nothing meanwhile."""
        self.ending = None
        """The status and result of every job, in place of success."""

    def answer(self, request):
        route = request.method, request.path
        if route == ("GET", "/health"):
            about = {"status": "ok", "service": "ACE-Step API", "version": "1.0"}
            return wrapped({**about, "models_initialized": self.is_loaded})
        handlers = {
            ("POST", "/release_task"): self._release,
            ("POST", "/query_result"): self._query,
            ("GET", "/v1/audio"): self._audio,
            ("GET", "/v1/stats"): lambda _: wrapped({"jobs": {"total": len(self.jobs)}}),
        }
        if route not in handlers:
            return refusal(404, "Not Found")
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            return refusal(401, "Invalid API key")
        if request.method == "POST" and "json" not in request.headers.get("content-type", ""):
            return refusal(415, "Unsupported Content-Type")
        return handlers[route](request)

    def _release(self, request):
        fields = _DEFAULTS | request.json
        for is_sound, complaint in [
            (fields.keys() == _DEFAULTS.keys(), "unknown field"),
            (fields["bpm"] is None or 30 <= fields["bpm"] <= 300, "bpm"),
            (10 <= fields["audio_duration"] <= 600, "audio_duration"),
            (re.fullmatch(r"([A-G][#b]?(m| major| minor))?", fields["key_scale"], re.I), "key"),
            (fields["audio_format"] in ("mp3", "wav", "flac"), "audio_format"),
            (fields["lm_temperature"] > 0, "lm_temperature"),
        ]:
            if not is_sound:
                raise Refusal(refusal(422, f"Invalid request: {complaint}"))
        if not 0 < fields["lm_top_p"] < 1:
            fields["lm_top_p"] = 0.9
        if fields["use_random_seed"] or fields["seed"] < 0:
            fields["seed"] = uuid.uuid4().int % 2**32
        fields["audio_duration"] = min(fields["audio_duration"], self.max_seconds)
        if not self.is_loaded:
            self.load()
            self.is_loaded = True
        task = str(uuid.uuid4())
        self.jobs[task] = Job(fields)
        return wrapped({"task_id": task, "status": "queued", "queue_position": 1})

    def _query(self, request):
        return wrapped([self._report(task) for task in request.json.get("task_id_list", [])])

    def _report(self, task):
        if not (job := self.jobs.get(task)):
            return {"task_id": task, "status": 0, "result": "[]"}
        job.polls += 1
        if job.polls <= self.polls_until_done:
            status, results = 0, [{"file": "", "status": 0, "stage": "running"}]
        elif self.ending:
            status, results = self.ending[0], [self.ending[1]]
        else:
            job.files = job.files or [
                self._save(job.fields, number) for number in range(job.fields["batch_size"])
            ]
            status, results = 1, [{"file": file, "status": 1, "metas": {}} for file in job.files]
        result = json.dumps(results)
        return {"task_id": task, "status": status, "result": result, "progress_text": "Step 3/8"}

    def _save(self, fields, number):
        kind, file = fields["audio_format"], io.BytesIO()
        samples = self.gain * music(fields, fields["seed"] + number)
        soundfile.write(
            file, samples, RATE, self.wav_subtype if kind == "wav" else None, None, kind
        )
        path = f"{_OUTPUT_FOLDER}{uuid.uuid4()}.{kind}"
        self.files[path] = file.getvalue()
        return f"/v1/audio?path={quote(path, safe='')}"

    def _audio(self, request):
        path = request.query.get("path", "")
        if not path.startswith(_OUTPUT_FOLDER):
            return refusal(403, "Access denied: path outside allowed directory")
        if path not in self.files:
            return refusal(404, "Audio file not found")
        return Response(self.files[path], headers={"Content-Type": "audio/wav"})


def wrapped(data):
    now = int(time.time() * 1000)
    return Response({"data": data, "code": 200, "error": None, "timestamp": now, "extra": None})


def refusal(status, detail):
    return Response({"detail": detail}, status)


def music(fields, seed):
    """A struck note on each beat, over a steady fifth."""
    frames, random = round(fields["audio_duration"] * RATE), np.random.default_rng(seed)
    beat = np.arange(round(60 / (fields["bpm"] or 90) * RATE)) / RATE
    envelope = np.minimum(beat / 0.01, 1) * (1 - beat / beat[-1]) ** 2
    notes = [np.sin(2 * np.pi * hertz * beat) * envelope for hertz in (220, 264, 297, 330, 396)]
    order = random.integers(len(notes), size=frames // len(beat) + 1)
    tune = 0.3 * np.concatenate([notes[note] for note in order])[:frames]
    second = np.arange(RATE) / RATE
    low, high = (np.resize(0.12 * np.sin(2 * np.pi * f * second), frames) for f in (110, 165))
    return np.stack([tune + low, tune + high], axis=1).astype(np.float32)


if __name__ == "__main__":
    with AceStepServer(int(sys.argv[1]), os.environ.get("ACESTEP_API_KEY")) as server:
        server.is_loaded = os.environ.get("ACESTEP_NO_INIT") == "false"
        print(f"Serving on {server.url}", flush=True)
        server.closing.wait()
