"""Vega's tools for the owner. Visitors reach her through `operations.publishing.questions`."""

from datetime import timedelta

from sqlmodel import Session, col, select

from agents.base import Action, Tool
from agents.formatting import bulleted
from agents.vega import AskedQuestion, VisitorActivity
from inkreel.errors import InvalidInput
from models.tables import Notification, VisitorQuestion
from models.tables.columns import now
from operations.agent_tools.base import AgentTools, chapter_arguments, parse_number
from operations.books.books import list_series, series_of
from operations.books.chapters import get_chapter
from operations.publishing.questions import questions_asked, reads_since
from operations.wiki.edits import add_note, write_from_canon
from operations.wiki.pages import Page, open_wiki
from operations.wiki.reader_progress import ReaderProgress

_MAX_PAGES, _MAX_LISTED = 3, 10
_WEEK = timedelta(days=7)


class VegaTools(AgentTools):
    def tools(self) -> list[Tool]:
        note = {
            "book": "its short name",
            "page": "the page's title",
            "text": "the owner's own words",
            "chapter": "the number from which visitors may see it; empty to keep it private",
        }
        return [
            Tool("search", "gives the wiki's pages on something", self.search, {"query": "words"}),
            Tool("visitors", "says what visitors read and asked", self.visitors),
            Tool("refresh", "writes the wiki afresh from the canon", self.refresh),
            Tool("note", "proposes adding the owner's note to a page", self.note, note),
        ]

    def observations(self) -> VisitorActivity:
        write_from_canon(self.workspace)
        reads = sum(chapter.reads for chapter in reads_since(self.workspace))
        week = reads_since(self.workspace, (now() - _WEEK).date())
        with self.workspace.db.read() as session:
            last_id = _last_reported(session, "asked")
            asked = select(VisitorQuestion).where(VisitorQuestion.id > last_id)
            return VisitorActivity(
                reads=reads,
                new_reads=reads - _last_reported(session, "reads"),
                favourite=f"chapter {week[0].chapter} of “{week[0].book}”" if week else "",
                new_questions=[
                    AskedQuestion(q.id, str(q.series_id), q.reached, q.text, q.is_answered)
                    for q in session.exec(asked.order_by(col(VisitorQuestion.id)))
                ],
            )

    def carry_out(self, action: Action) -> str:
        note = {name: value for name, value in action.arguments.items() if name != "chapter_id"}
        return f"It is on the page “{add_note(self.workspace, **note).title}”."

    def search(self, query: str) -> str:
        pages = []
        for series in list_series(self.workspace):
            wiki = open_wiki(self.workspace, ReaderProgress(series.slug))
            pages += [_describe_page(page, wiki.title) for page in wiki.search(query)[:_MAX_PAGES]]
        return "\n\n".join(pages)

    def visitors(self) -> str:
        week = reads_since(self.workspace, (now() - _WEEK).date())[:_MAX_LISTED]
        reads = bulleted(f"“{r.book}”, chapter {r.chapter}: {r.reads}" for r in week)
        asked = bulleted(
            f"“{question.text}”{'' if question.is_answered else ' (I could not answer)'}"
            for question, _ in questions_asked(self.workspace, _MAX_LISTED)
        )
        return f"Read this week:\n{reads or 'Nothing.'}\n\nAsked lately:\n{asked or 'Nothing.'}"

    def refresh(self) -> str:
        return f"Entries changed: {write_from_canon(self.workspace)}."

    def note(self, book: str, page: str, text: str, chapter: str) -> Action:
        """Propose a note. Vega reads visitors' words, so she writes only with the owner's yes."""
        if not (page and text):
            raise InvalidInput("Give the page's title and the note.")
        book = book or self.open_book or ""
        number = parse_number(chapter) if chapter else None
        series = series_of(self.workspace, book).slug
        who = "privately" if number is None else f"for readers of chapter {number}"
        note = {"series": series, "title": page, "text": text, "book": book, "chapter": number}
        if number:
            note |= chapter_arguments(book, get_chapter(self.workspace, book, number))
        return Action("note", f"Add to “{page}”, {who}: {text}", note)


def _last_reported(session: Session, what: str) -> int:
    """Return the number that ends the key of her last notification of that kind."""
    keys = select(Notification.key).where(col(Notification.key).startswith(f"vega:{what}:"))
    last = session.exec(keys.order_by(col(Notification.id).desc())).first()
    return int(last.rpartition(":")[2]) if last else 0


def _describe_page(page: Page, series: str) -> str:
    lines = []
    for entry in page.entries:
        quote = f"“{entry.quote}”" if entry.quote else ""
        source = f"(chapter {entry.chapter})" if entry.book else ""
        lines.append(" ".join(filter(None, [entry.text, quote, source])))
    return f"{page.title} ({series})\n{bulleted(lines)}"
