"""An episode in a page of Markdown, for Prefect's pages."""

from operations.episodes.merge import restrictions_of
from operations.episodes.state import read_state
from operations.episodes.status import scene_seconds
from operations.runs.context import RunContext
from operations.runs.queue import get_run
from tasks.reporting import as_text


def summarise_episode(ctx: RunContext) -> str:
    """Return a few lines, short enough to head the form at a gate."""
    state, run = read_state(ctx.workspace, ctx.episode_id), get_run(ctx.workspace, ctx.run.id)
    waits = f", waiting at the **{state.question.gate}** gate" if state.question else ""
    lines = [f"{as_text(state.label)} is **{as_text(state.status)}**{waits}.", ""]
    lines += [f"- Take {take.number}: {as_text(take.prompt)}" for take in state.takes]
    if made := ", ".join(f"{what} {count}" for what, count in run.made.items() if count):
        lines.append(f"- Made by this run: {made}")
    lines += [
        f"- {as_text(note)}"
        for note in dict.fromkeys([*run.notes, *run.warnings, *restrictions_of(state)])
    ]
    return "\n".join(lines)


def tabulate_scenes(ctx: RunContext) -> str:
    lines = ["| Scene | Title | Words | Seconds | Mood |", "|---|---|---|---|---|"]
    for s in read_state(ctx.workspace, ctx.episode_id).scenes:
        cells = s.scene.number, s.scene.title, s.scene.words, round(scene_seconds(s)), s.scene.mood
        lines.append(f"| {' | '.join(map(as_text, cells))} |")
    return "\n".join(lines)
