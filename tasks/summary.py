"""The summary of an episode that Prefect's UI shows, in Markdown."""

import re

from prefect.artifacts import create_markdown_artifact

from operations.episodes.merge import restrictions_of
from operations.episodes.state import read_state
from operations.episodes.status import scene_seconds
from operations.runs.context import RunContext
from operations.runs.queue import get_run
from tasks.progress import ignoring_errors


def summarise_episode(ctx: RunContext) -> str:
    """Return a few lines, short enough to head the form at a gate."""
    state, run = read_state(ctx.workspace, ctx.episode_id), get_run(ctx.workspace, ctx.run.id)
    waits = f", waiting at the **{state.question.gate}** gate" if state.question else ""
    lines = [f"{_escape(state.label)} is **{_escape(state.status)}**{waits}.", ""]
    lines += [f"- Take {take.number}: {_escape(take.prompt)}" for take in state.takes]
    if made := ", ".join(f"{what} {count}" for what, count in run.made.items() if count):
        lines.append(f"- Made by this run: {made}")
    notes = dict.fromkeys([*run.notes, *run.warnings, *restrictions_of(state)])
    lines += [f"- {_escape(note)}" for note in notes]
    return "\n".join(lines)


def publish_summary(ctx: RunContext, summary: str) -> None:
    """Attach the summary to the flow run, with a table of the scenes."""
    lines = [summary, "", "| Scene | Title | Words | Seconds | Mood |", "|---|---|---|---|---|"]
    for target in read_state(ctx.workspace, ctx.episode_id).scenes:
        scene = target.scene
        cells = scene.number, scene.title, scene.words, round(scene_seconds(target)), scene.mood
        lines.append(f"| {' | '.join(map(_escape, cells))} |")
    with ignoring_errors():
        create_markdown_artifact("\n".join(lines), description="Summary")


def _escape(text: object) -> str:
    """Return Markdown that shows exactly this text."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", str(text))
