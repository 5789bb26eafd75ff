"""Which file each chapter came from, and the author's corrections to a manuscript."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("book", sa.Column("corrections", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("chapter", sa.Column("source", sa.String(), nullable=False, server_default=""))
    op.add_column("chapter", sa.Column("source_place", sa.Integer(), nullable=True))
    op.execute(
        "UPDATE chapter SET source = (SELECT manuscript_name FROM book WHERE id = book_id) "
        "WHERE number IS NOT NULL "
        "AND id IN (SELECT chapter_id FROM chapter_version WHERE origin = 'import')"
    )
