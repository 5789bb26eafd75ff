"""Keeping claims in step with their chapters' text, which is edited and locked without a word."""

from sqlmodel import Session, col, select

from inkreel.canon.anchors import carried
from inkreel.canon.quotes import locate
from inkreel.canon.rules import Stance
from models.queries.books import version_of
from models.queries.claims import ESTABLISHED, chapters_in_universe, check_of
from models.tables import Book, Chapter, ChapterCheck, Claim, ClaimStatus
from models.workspace import Workspace
from operations.canon.changed_facts import point_out_reliance


class ChapterTexts:
    """A chapter's working text, and the one that later chapters build on."""

    def __init__(self, session: Session, chapter: Chapter) -> None:
        self.chapter = chapter
        self.working = version_of(session, chapter).text
        self.told = version_of(session, chapter, chapter.locked_version).text

    def place(self, claim: Claim) -> None:
        """Find its quotation. A lock confirms what is proposed, unless it is only said."""
        spans = {text: locate(claim.quote, text) for text in (self.working, self.told)}
        working, told = spans[self.working], spans[self.told]
        claim.working_at, claim.told_at = working and working.start, told and told.start
        is_locked = told and self.chapter.locked_version is not None
        if is_locked and claim.status is ClaimStatus.PROPOSED and Stance(claim.stance).is_true:
            claim.status = ClaimStatus.CONFIRMED


def follow_text(workspace: Workspace, book_id: int) -> None:
    with workspace.db.read() as session:
        is_behind = bool(_changed_chapters(session, book_id))
    if is_behind:
        with workspace.db.write() as session:
            follow_text_in(workspace, session, book_id)


def follow_text_in(workspace: Workspace, session: Session, book_id: int) -> None:
    gone = []
    for chapter in _changed_chapters(session, book_id):
        texts, check = ChapterTexts(session, chapter), check_of(session, chapter.id)
        language = session.get_one(Book, chapter.book_id).language
        olds = [
            version_of(session, chapter, n).text for n in {check.version, check.locked_version} if n
        ]
        for claim in session.exec(select(Claim).filter_by(chapter_id=chapter.id)).all():
            was_told = claim.told_at is not None and claim.status in ESTABLISHED
            texts.place(claim)
            if claim.working_at is None and claim.told_at is None:
                moved = (
                    carried(claim.quote, claim.value, old, texts.working, language) for old in olds
                )
                claim.quote = next(filter(None, moved), claim.quote)
                texts.place(claim)
            gone += [claim] if was_told and claim.told_at is None else []
        check.version, check.locked_version = chapter.version, chapter.locked_version
        session.add(check)
    _revive_the_overruled(session)
    for claim in gone:
        point_out_reliance(workspace, session, claim)


def _revive_the_overruled(session: Session) -> None:
    """A claim that gave way to a ruling holds again when that ruling's words are gone."""
    for claim in session.exec(select(Claim).where(col(Claim.overruled_by).is_not(None))).all():
        ruling = session.get(Claim, claim.overruled_by)
        if ruling is None or (ruling.working_at is None and ruling.told_at is None):
            claim.status, claim.overruled_by = ClaimStatus.CONFIRMED, None
            claim.revision += 1


def _changed_chapters(session: Session, book_id: int) -> list[Chapter]:
    chapters = {chapter.id: chapter for chapter, _ in chapters_in_universe(session, book_id)}
    checks = select(ChapterCheck.chapter_id, ChapterCheck.version, ChapterCheck.locked_version)
    return [
        chapters[chapter_id]
        for chapter_id, *seen in session.exec(
            checks.where(col(ChapterCheck.chapter_id).in_(chapters))
        )
        if seen != [chapters[chapter_id].version, chapters[chapter_id].locked_version]
    ]


def start_following(session: Session, chapter: Chapter) -> ChapterCheck:
    """Call it before a chapter's first claim is stored."""
    if (check := check_of(session, chapter.id)).id is None:
        check.version, check.locked_version = chapter.version, chapter.locked_version
        session.add(check)
    return check
