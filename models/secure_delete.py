"""Erasing what a server had received and must not keep, so that no byte of it stays in a file.

This is the one exception to write validation's rule that a version goes only with its book.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import Engine
from sqlmodel import Session, select

from models.backups import connected
from models.tables import BookState, ChapterVersion

# A chapter is known in every copy by its book and the time that it was made.
_CHAPTERS_WITH_TEXT = """
    SELECT DISTINCT book.slug, chapter.created_at, chapter.id FROM chapter_version
    JOIN chapter ON chapter.id = chapter_id JOIN book ON book.id = book_id
    WHERE origin = ? AND text != ''
"""


def erase_versions(session: Session, versions: Sequence[ChapterVersion]) -> None:
    """Delete the versions, and the steps of their books' history that would put them back."""
    session.flush()
    gone = {(version.chapter_id, version.number) for version in versions}
    for step in session.exec(select(BookState)).all() if gone else []:
        named = {(chapter[0], n) for chapter in step.state["chapters"] for n in chapter[1:3]}
        if named & gone:
            session.delete(step)
    for version in versions:
        session.expunge(version)
        session.connection().exec_driver_sql(
            "DELETE FROM chapter_version WHERE id = ?", (version.id,)
        )


def chapters_with_text(engine: Engine, origin: str) -> dict[tuple[str, str], int]:
    with connected(engine) as connection:
        rows = connection.execute(_CHAPTERS_WITH_TEXT, [origin]).fetchall()
    return {(slug, made): chapter_id for slug, made, chapter_id in rows}


def erase_chapters(engine: Engine, chapter_ids: Collection[int]) -> None:
    """Delete chapters from a copy of any revision, and each book that is left with no text."""
    with connected(engine) as connection:
        connection.execute("BEGIN IMMEDIATE")
        for chapter_id in chapter_ids:
            found = connection.execute("SELECT book_id FROM chapter WHERE id = ?", [chapter_id])
            names = {"chapter": chapter_id, "book": found.fetchone()[0]}
            for statement in (
                "DELETE FROM picture WHERE episode_id IN "
                "(SELECT id FROM episode WHERE chapter_id = :chapter)",
                "DELETE FROM chapter WHERE id = :chapter",
                "DELETE FROM book_state WHERE book_id = :book",
                "DELETE FROM book WHERE id = :book "
                "AND id NOT IN (SELECT book_id FROM chapter JOIN chapter_version "
                "ON chapter.id = chapter_id WHERE text != '')",
            ):
                connection.execute(statement, names)
        connection.execute("DELETE FROM wiki_page WHERE id NOT IN (SELECT page_id FROM wiki_entry)")
        connection.execute("COMMIT")


def wipe_deleted_rows(engine: Engine) -> None:
    """Clear deleted rows out of the keyword index, the free pages and the write-ahead log."""
    with connected(engine) as connection:
        connection.execute("INSERT INTO memory_keyword (memory_keyword) VALUES ('rebuild')")
        connection.execute("VACUUM")
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
