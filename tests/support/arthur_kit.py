"""Arthur in a real workspace, with the real flows and SDK, and a language model on loopback."""

from deployments.runners.local import LocalRunner
from inkreel.settings import Settings
from models.queries.books import book_with_id
from models.workspace import Workspace
from operations.runs.queue import get_run
from operations.workflows.lock import lock_chapters
from operations.writing.commissions import BookOrder, start_commission
from operations.writing.draft_requests import WritingOrder, start_rewriting, start_writing
from operations.writing.plans import get_plan
from operations.writing.prompt_inputs import preview_prompt


class ArthurDriver:
    def __init__(self, home, server, **settings):
        chosen = {"llm": "openai", "embedder": "openai", **server.settings, **settings}
        self.workspace = Workspace(home, Settings(**chosen))
        self.runner, self.server, self.answers = LocalRunner(self.workspace), server, server.answers
        self.book = None

    def commission(self, premise="A girl inherits a mill.", **order):
        order = BookOrder(premise, **{"chapters": 3, "words": 100, **order})
        run = self.run(start_commission(self.workspace, self.runner, order))
        self.book = book_with_id(self.workspace, run.book_id).slug
        return self

    def write(self, **order):
        return self.run(
            start_writing(self.workspace, self.runner, self.book, WritingOrder(**order))
        )

    def rewrite(self, number, feedback, **passage):
        workspace, runner = self.workspace, self.runner
        return self.run(start_rewriting(workspace, runner, self.book, number, feedback, **passage))

    def lock(self, *numbers):
        return self.run(lock_chapters(self.workspace, self.runner, self.book, numbers))

    def run(self, run_id):
        return run_id and get_run(self.workspace, run_id)

    def chapter(self, number):
        return get_plan(self.workspace, self.book, number)

    def prompt(self, number):
        return preview_prompt(self.workspace, self.book, number).prompt

    def last_prompt(self, field="prose"):
        return self.answers.asked_for(field)[-1].text


def block(prompt, name):
    return prompt.partition(f"<{name}>\n")[2].partition(f"\n</{name}>")[0]


def files_with(home, text):
    return [
        file for file in home.rglob("*") if file.is_file() and text.encode() in file.read_bytes()
    ]
