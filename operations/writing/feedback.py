"""The owner's feedback on chapters. It is kept with its chapter, apart from any conversation."""

from sqlmodel import Session, col, select

from agents.arthur.story import has_words
from inkreel.errors import InvalidInput, NotFound
from inkreel.text.markup import Span, paragraphs, plain
from models.queries.books import ChapterKey, find_book, find_chapter
from models.tables import Chapter, Feedback
from models.workspace import Workspace

_LONGEST_FEEDBACK = 8000
NOTES_STAY = "Arthur has drawn craft notes from it. They stay until you edit them out of his craft."


def give_feedback(workspace: Workspace, slug: str, key: ChapterKey, text: str) -> Feedback:
    with workspace.db.write() as session:
        return add_feedback(session, find_chapter(session, find_book(session, slug), key), text)


def add_feedback(session: Session, chapter: Chapter, text: str, passage: str = "") -> Feedback:
    """The same words, given again before they are answered, are the same feedback."""
    if not has_words(text := text.encode(errors="replace").decode().strip()):
        raise InvalidInput("The feedback is empty. Say what should change.")
    if len(text) > _LONGEST_FEEDBACK:
        raise InvalidInput(f"Feedback can have {_LONGEST_FEEDBACK:,} characters. Split it up.")
    for waiting in unanswered(session, chapter.id):
        if (waiting.text, waiting.passage) == (text, passage):
            return waiting
    feedback = Feedback(chapter_id=chapter.id, version=chapter.version, text=text, passage=passage)
    session.add(feedback)
    session.flush()
    return feedback


def unanswered(session: Session, chapter_id: int) -> list[Feedback]:
    waiting = select(Feedback).filter_by(chapter_id=chapter_id, answered_in=None)
    return list(session.exec(waiting.order_by(col(Feedback.id))))


def list_feedback(workspace: Workspace, slug: str, number: int) -> list[Feedback]:
    with workspace.db.read() as session:
        chapter = find_chapter(session, find_book(session, slug), number)
        given = select(Feedback).filter_by(chapter_id=chapter.id)
        return list(session.exec(given.order_by(col(Feedback.id))))


def withdraw_feedback(workspace: Workspace, slug: str, key: ChapterKey, feedback_id: int) -> str:
    """Delete it, and return what is left for the owner to do, if anything."""
    with workspace.db.write() as session:
        chapter = find_chapter(session, find_book(session, slug), key)
        feedback = session.get(Feedback, feedback_id)
        if not feedback or feedback.chapter_id != chapter.id:
            raise NotFound(
                f"Chapter {chapter.number} has no feedback {feedback_id}. "
                "It may have been withdrawn already."
            )
        session.delete(feedback)
    return NOTES_STAY if feedback.is_learned else ""


def span_of_paragraphs(text: str, first: int, last: int) -> Span:
    spans = paragraphs(text)
    if not 1 <= first <= last <= len(spans):
        raise InvalidInput(f"The chapter has paragraphs 1 to {len(spans)}; not {first} to {last}.")
    return Span(spans[first - 1].start, spans[last - 1].end)


def paragraphs_quoted(text: str, quotation: str) -> tuple[int, int]:
    """Return the first and last of the paragraphs that hold these words."""

    def letters(some: str) -> str:
        return "".join(filter(str.isalnum, plain(some).casefold()))

    each, wanted = [letters(span.of(text)) for span in paragraphs(text)], letters(quotation)
    if not wanted or (count := "".join(each).count(wanted)) != 1:
        how = f"{count} times. Quote more of it" if wanted and count else "nowhere. Copy it exactly"
        raise InvalidInput(f"The passage stands in the chapter {how}.")
    owners = [number for number, own in enumerate(each, 1) for _ in own]
    start = "".join(each).index(wanted)
    return owners[start], owners[start + len(wanted) - 1]
