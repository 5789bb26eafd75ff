"""What Arthur can look up and propose in a conversation. No tool opens a sealed concept."""

from agents.arthur.story import bulleted
from agents.frame import Action, Tool
from inkreel.errors import InvalidInput
from models.workspace import Workspace
from operations.books import get_book, list_books
from operations.cast import list_entities
from operations.chapters import read_chapter
from operations.writing.material import figure_of
from operations.writing.plans import list_plans

_BOOK = {"book": "its short name; empty for the open one"}
_CHAPTER = {**_BOOK, "chapter": "its number"}


def arthurs_tools(workspace: Workspace, open_book: str | None) -> list[Tool]:
    def slug(book: str) -> str:
        return get_book(workspace, book or open_book or "").slug

    def place(book: str, chapter: str) -> dict[str, object]:
        read_chapter(workspace, slug(book), _number(chapter))
        return {"book": slug(book), "chapter": _number(chapter)}

    def books() -> str:
        return bulleted(
            f"{s.book.slug}: “{s.book.title}”, {s.locked} of {s.chapters} chapters locked"
            for s in list_books(workspace)
        )

    def plan(book: str) -> str:
        return "\n".join(
            f"{p.number}. {p.plan.title} ({p.standing}): "
            f"{p.reading.summary if p.reading else ' '.join(p.plan.beats)}"
            for p in list_plans(workspace, slug(book))
        )

    def chapter(book: str, chapter: str) -> str:
        return read_chapter(workspace, slug(book), _number(chapter)).text or "It is not written."

    def cast(book: str) -> str:
        return bulleted(map(figure_of, list_entities(workspace, slug(book))))

    def find(book: str, query: str) -> str:
        from operations.memory.scope import Scope
        from operations.memory.search import search

        hits = search(workspace, [query], Scope(slug(book)), limit=4).hits[0]
        return bulleted(f"({hit.book}, chapter {hit.chapter}) {hit.text}" for hit in hits)

    def write(book: str) -> Action:
        return Action("write", f"Write the next chapter of {slug(book)}", {"book": slug(book)})

    def rewrite(book: str, chapter: str, feedback: str) -> Action:
        if not feedback:
            raise InvalidInput("Give the feedback.")
        arguments = {**place(book, chapter), "feedback": feedback}
        return Action("rewrite", f"Rewrite chapter {_number(chapter)}: {feedback}", arguments)

    def lock(book: str, chapter: str) -> Action:
        return Action("lock", f"Lock chapter {_number(chapter)}", place(book, chapter))

    return [
        Tool("books", "lists the books", books),
        Tool("plan", "gives a book's chapters, with their summaries or beats", plan, _BOOK),
        Tool("chapter", "gives a chapter's text", chapter, _CHAPTER),
        Tool("cast", "gives the characters, places and things", cast, _BOOK),
        Tool("search", "finds passages and facts", find, {**_BOOK, "query": "what to look for"}),
        Tool("write", "proposes writing the next chapter", write, _BOOK),
        Tool("rewrite", "proposes a rewrite", rewrite, {**_CHAPTER, "feedback": "what to change"}),
        Tool("lock", "proposes locking a chapter", lock, _CHAPTER),
    ]


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 6):
        raise InvalidInput(f"{text!r} is not a chapter's number.")
    return int(text)
