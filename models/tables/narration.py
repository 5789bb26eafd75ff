"""Pronunciations. What proof-listening finds is kept with each recording."""

from sqlalchemy import UniqueConstraint

from models.tables.columns import Row, owned_by


class Pronunciation(Row, table=True):
    __table_args__ = (UniqueConstraint("series_id", "written"),)

    series_id: int = owned_by("series")
    written: str
    spoken: str
