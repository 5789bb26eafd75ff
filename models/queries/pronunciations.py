"""Reading a series' pronunciation list."""

from sqlmodel import Session, select

from models.tables.narration import Pronunciation


def pronunciations_of(session: Session, series_id: int) -> dict[str, str]:
    rows = select(Pronunciation.written, Pronunciation.spoken).filter_by(series_id=series_id)
    return dict(sorted(session.exec(rows).all()))
