"""Producing an episode gate by gate."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from inkreel.gates import Gate, Part
from ui.cli import make
from ui.cli.common import (
    AsJson,
    BookSlug,
    ChapterNumber,
    PayAgain,
    asking_to_pay,
    columns,
    open_workspace,
    show,
    warn,
)

if TYPE_CHECKING:
    from models.workspace import Workspace
    from operations.episodes.status import Standing


WhichGate = Annotated[Gate, typer.Option("--gate", help="The gate that you are answering.")]
Revision = Annotated[
    int | None, typer.Option(metavar="R", help="Refuse the answer unless this revision waits.")
]


def produce(
    book: BookSlug,
    chapter: ChapterNumber,
    yes: Annotated[bool, typer.Option("--yes", help="Approve every gate unasked.")] = False,
    pictures: make.Pictures = None,
    no_pictures: make.NoPictures = False,
    music: make.Music = None,
    scenes: make.Scenes = None,
    effect: make.EveryEffect = None,
    size: make.Size = None,
    burn_captions: make.BurnCaptions = None,
    renderer: make.Renderer = None,
    new_providers: make.NewProviders = False,
    new_take: Annotated[bool, typer.Option("--new-take", help="Compose another take.")] = False,
    pay_again: PayAgain = False,
    revert_edits: make.RevertEdits = False,
    as_json: AsJson = False,
) -> None:
    """Start or continue an episode, until it waits at a gate or is stored."""
    from operations.episodes.produce import produce_episode
    from operations.runs.queue import wait_for_run
    from ui.cli.progress import watched_runner

    choices = make.choices_from(scenes, effect, pictures, music, size, renderer, new_providers)
    choices = replace(choices, new_take=new_take, burn_captions=burn_captions)
    choices = replace(choices, revert_edits=revert_edits)
    workspace = open_workspace()

    def run(pay_again: bool) -> list[str]:
        asked = replace(choices, no_pictures=no_pictures, pay_again=pay_again)
        with watched_runner(workspace) as runner:
            run_id = produce_episode(workspace, runner, book, chapter, asked, yes=yes)
            return wait_for_run(workspace, run_id, runner).warnings if run_id else []

    warn(asking_to_pay(run, pay_again))
    show_standing(workspace, book, chapter, as_json)


def status(book: BookSlug, chapter: ChapterNumber, as_json: AsJson = False) -> None:
    """Show where an episode stands, and what waits for you."""
    show_standing(open_workspace(), book, chapter, as_json)


def approve(
    book: BookSlug,
    chapter: ChapterNumber,
    gate: WhichGate,
    take: Annotated[
        int | None, typer.Option(metavar="K", help="The take to keep; the others are deleted.")
    ] = None,
    revision: Revision = None,
    as_json: AsJson = False,
) -> None:
    """Approve the work at a gate."""
    from operations.episodes import gates
    from operations.episodes.status import episode_id_of

    workspace = open_workspace()
    episode_id = episode_id_of(workspace, book, chapter)
    gates.approve(workspace, episode_id, gate, revision=revision, take=take)
    show_standing(workspace, book, chapter, as_json, f"Approved at {gate}.")


def reject(
    book: BookSlug,
    chapter: ChapterNumber,
    gate: WhichGate,
    scene: Annotated[
        list[int] | None, typer.Option(metavar="N", help="A scene to redo; repeat for more.")
    ] = None,
    redo: Annotated[list[Part] | None, typer.Option(help="What to redo.")] = None,
    scenes: make.Scenes = None,
    take: Annotated[
        int | None, typer.Option(metavar="K", help="The take whose settings the next starts from.")
    ] = None,
    prompt: Annotated[str | None, typer.Option(help="The next take's prompt.")] = None,
    bpm: Annotated[int | None, typer.Option(help="The next take's tempo.")] = None,
    key: Annotated[str | None, typer.Option(help="The next take's key, such as 'D minor'.")] = None,
    seconds: Annotated[int | None, typer.Option(help="The next take's loop length.")] = None,
    temperature: Annotated[float | None, typer.Option(help="The next take's variety.")] = None,
    top_p: Annotated[
        float | None, typer.Option(help="The next take's top-p; 0.95 is usual.")
    ] = None,
    note: Annotated[str, typer.Option(help="A note, kept with the answer.")] = "",
    revision: Revision = None,
    pay_again: PayAgain = False,
    as_json: AsJson = False,
) -> None:
    """Send work back from a gate. Unless you name a part, all that the gate covers is redone."""
    from operations.episodes import gates
    from operations.episodes.segment import SceneCounts
    from operations.episodes.soundtrack import TakeSettings
    from operations.episodes.status import episode_id_of

    asked = gates.Redo(
        scenes=tuple(scene or ()),
        parts=tuple(redo or ()),
        counts=None if scenes is None else SceneCounts.parse(scenes),
        take=TakeSettings(prompt, bpm, key, seconds, temperature, top_p, like=take),
        note=note,
    )
    workspace = open_workspace()
    episode_id = episode_id_of(workspace, book, chapter)
    answer = partial(gates.reject, workspace, episode_id, gate, asked, revision=revision)
    redone = asking_to_pay(answer, pay_again)
    show_standing(workspace, book, chapter, as_json, f"Rejected at {gate}.", *redone)


def show_standing(
    workspace: "Workspace", book: str, chapter: int, as_json: bool, *first: str
) -> None:
    from operations.episodes.state import MEDIA_ABSENT
    from operations.episodes.status import standing_of

    standing = standing_of(workspace, book, chapter)
    heading = f"Chapter {chapter} of {book}: {standing.status}"
    advice = _advice(standing, f"{book} --chapter {chapter}")
    flagged = [f"Licence: {restriction}" for restriction in standing.restrictions]
    cost = [standing.estimate] if standing.estimate not in ("", *first) else []
    cost += [MEDIA_ABSENT] * standing.media_absent
    flagged += [f"Set aside until its text has a scene of its own: {c}" for c in standing.set_aside]
    show(standing, as_json, *first, heading, *_work_in_question(standing), *flagged, *cost, *advice)


def _work_in_question(standing: "Standing") -> list[str]:
    if standing.gate is Gate.SOUNDTRACK:
        return [f"  take {take['number']}: {take['file']}" for take in standing.takes]
    if standing.gate is Gate.FINAL:
        return [f"  Watch {standing.video}"]
    if standing.gate is None:
        return []
    rows = [
        (
            f"  {s['number']:2}",
            s["title"],
            f"{s['words']} words",
            f"{s['seconds']:.0f} s",
            s["effect"],
            s["mood"],
        )
        for s in standing.scenes
    ]
    where = [f"  Listen and look in {standing.folder}"] if standing.gate is Gate.SCENES else []
    return [*columns(rows), *where, *_proof_listening(standing)]


def _proof_listening(standing: "Standing") -> list[str]:
    proofs = {scene["number"]: scene["proof"] for scene in standing.scenes if scene["proof"]}
    flags = [
        f"  Scene {number} at {clock(flag['start'])}, sentence "
        f"{'-'.join(map(str, sorted({flag['first'], flag['last']})))}. {flag['description']}"
        for number, proof in proofs.items()
        for flag in proof["flags"]
    ]
    notes = dict.fromkeys(f"  {proof['note']}" for proof in proofs.values() if proof["note"])
    advice = ["  `inkreel redo` has single sentences narrated again."] * bool(flags)
    return [f"Proof-listening: {standing.proof}", *flags, *notes, *advice] if proofs else []


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _advice(standing: "Standing", episode: str) -> list[str]:
    run = standing.run or {}
    if not standing.is_locked:
        return [f"It is not locked. Lock it with `inkreel lock {episode}`."]
    if standing.output:
        return [f"The episode is in {standing.output}"]
    if standing.status == "stored":
        return []
    if standing.gate:
        return [
            f"It waits at the {standing.gate} gate, revision {standing.revision}. Answer with",
            f"  inkreel approve {episode} --gate {standing.gate}",
            f"  inkreel reject {episode} --gate {standing.gate}",
        ]
    if run.get("state") == "parked":
        return [run["error"]]
    if run.get("state") in ("queued", "running", "waiting"):
        return [f"Run {run['id']} is working on it."]
    failure = [f"The last run failed: {run['error']}"] if run.get("state") == "failed" else []
    return [*failure, f"Go on with `inkreel produce {episode}`."]
