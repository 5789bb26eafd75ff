"""The tools for books that Arthur and Teo share."""

from typing import Any, Literal

from agents.base import Action, RunStarted, Tool
from agents.formatting import bulleted
from inkreel.errors import Conflict, InvalidInput
from models.queries.books import find_book, get_book
from models.tables import RunState
from operations.agent_tools.base import AgentTools, chapter_arguments, chapter_ref, parse_number
from operations.books.books import list_books
from operations.books.chapters import get_chapter
from operations.runs.queue import get_run
from operations.runs.runner import Runner
from operations.workflows.lock import (
    estimate_locking,
    freeze_chapters,
    start_memory_update,
    unsaved_draft_warnings,
)
from operations.writing.draft_requests import (
    WritingOrder,
    chapters_to_write,
    estimate_rewriting,
    estimate_writing,
    start_rewriting,
    start_writing,
)

BOOK = {"book": "its short name; empty for the open one"}
CHAPTER = {**BOOK, "chapter": "its number"}


class BookTools(AgentTools):
    def tools(self) -> list[Tool]:
        query = {**BOOK, "query": "what to look for"}
        return [
            Tool("books", "lists the books", self.books),
            Tool("search", "finds passages and facts", self.search, query),
            Tool("lock", "proposes locking a chapter", self.lock, CHAPTER),
        ]

    def consequences(self, action: Action) -> list[str]:
        workspace, book = self.workspace, action.arguments.get("book", "")
        number, lines = action.arguments.get("chapter", 0), []
        if action.name == "write":
            order = WritingOrder(chapter_ref(action))
            lines = [estimate_writing(workspace, book, order).sentence]
        elif action.name == "rewrite":
            lines = [estimate_rewriting(workspace, book, number).sentence]
        elif action.name == "lock":
            impacts = freeze_chapters(workspace, book, [number], preview=True).values()
            lines = unsaved_draft_warnings(workspace, book, [number])
            lines += [sentence for impact in impacts for sentence in impact.sentences()]
            lines.append(estimate_locking(workspace, book, [number]).sentence)
        return list(filter(None, lines))

    def carry_out(self, action: Action) -> str:
        workspace, book = self.workspace, action.arguments.get("book", "")
        if action.name == "write":
            runner, order = self.require_runner(), WritingOrder(chapter_ref(action))
            return self.describe_started(start_writing(workspace, runner, book, order))
        if action.name == "rewrite":
            runner, text = self.require_runner(), action.arguments["feedback"]
            run_id = start_rewriting(workspace, runner, book, chapter_ref(action), text)
            return self.describe_started(run_id)
        if action.name == "lock":
            freeze_chapters(workspace, book, [chapter_ref(action)])
            if self.runner:
                start_memory_update(workspace, self.runner, book)
            return f"Chapter {action.arguments['chapter']} is locked."
        return super().carry_out(action)

    def books(self) -> str:
        lines = (
            f"{s.book.slug}: “{s.book.title}”, {s.locked} of {s.chapters} chapters locked"
            for s in list_books(self.workspace)
        )
        return bulleted(lines) or "There are no books yet."

    def search(self, book: str, query: str) -> str:
        from operations.memory.scope import Scope
        from operations.memory.search import search

        scope = Scope(self.find_slug(book) if book or self.open_book else None)
        hits = search(self.workspace, [query], scope, limit=4).hits[0]
        return bulleted(f"({hit.book}, chapter {hit.chapter}) {hit.text}" for hit in hits)

    def write(self, book: str) -> Action:
        slug = self.find_slug(book)
        with self.workspace.db.read() as session:
            (chapter,) = chapters_to_write(session, find_book(session, slug), WritingOrder())
        arguments = chapter_arguments(slug, chapter, "working")
        return Action("write", f"Write the next chapter of {slug}", arguments)

    def lock(self, book: str, chapter: str) -> Action:
        return chapter_action("lock", "Lock", self.find_chapter(book, chapter, "working"))

    def find_slug(self, book: str) -> str:
        """Return the slug of the book named by slug or title, the open book, or the only one."""
        books = [listed.book for listed in list_books(self.workspace)]
        if not (named := book or self.open_book):
            if len(books) != 1:
                raise InvalidInput(f"Say which book.\n{self.books()}")
            named = books[0].slug
        titled = [one.slug for one in books if one.title.casefold() == named.casefold()]
        if len(titled) == 1 and named not in (one.slug for one in books):
            named = titled[0]
        return get_book(self.workspace, named).slug

    def find_chapter(
        self, book: str, chapter: str, text: Literal["working", "locked"] | None = None
    ) -> dict[str, Any]:
        slug = self.find_slug(book)
        found = get_chapter(self.workspace, slug, parse_number(chapter))
        return chapter_arguments(slug, found, text)

    def require_runner(self) -> Runner:
        if self.runner is None:
            raise Conflict("Nothing can be started, because `inkreel up` is not running.")
        return self.runner

    def describe_started(self, run_id: int | None) -> str:
        if run_id is None:
            return "There is nothing to run: it is done, or waits for your answer."
        state = get_run(self.workspace, run_id).state
        if state in (RunState.QUEUED, RunState.RUNNING):
            return RunStarted(f"It is under way, as run {run_id}.")
        return RunStarted(f"Run {run_id} is {state}.")


def chapter_action(name: str, verb: str, arguments: dict[str, Any]) -> Action:
    return Action(name, f"{verb} chapter {arguments['chapter']} of {arguments['book']}", arguments)
