"""Story memory's keyword index, and what it records of its vectors."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ADD = "INSERT INTO memory_keyword (rowid, keywords) VALUES (new.id, new.keywords);"
_REMOVE = (
    "INSERT INTO memory_keyword (memory_keyword, rowid, keywords) "
    "VALUES ('delete', old.id, old.keywords);"
)
_TRIGGERS = {
    "insert": f"AFTER INSERT ON memory_entry BEGIN {_ADD} END",
    "update": f"AFTER UPDATE OF keywords ON memory_entry BEGIN {_REMOVE} {_ADD} END",
    "delete": f"AFTER DELETE ON memory_entry BEGIN {_REMOVE} END",
}


def upgrade() -> None:
    for column in (
        sa.Column("embedded", sa.Boolean(), nullable=False, server_default="0"),
        sa.Column("language", sa.String(), nullable=False, server_default=""),
        sa.Column("digest", sa.String(), nullable=False, server_default=""),
        sa.Column("keywords", sa.String(), nullable=False, server_default=""),
    ):
        op.add_column("memory_entry", column)
    op.create_index(op.f("ix_memory_entry_digest"), "memory_entry", ["digest"], unique=False)
    op.add_column(
        "vector_space", sa.Column("redoing", sa.JSON(), nullable=False, server_default="[]")
    )
    op.execute(
        "CREATE VIRTUAL TABLE memory_keyword USING fts5(keywords, content=memory_entry, "
        """content_rowid=id, columnsize=0, tokenize="ascii tokenchars '_'")"""
    )
    op.execute("CREATE VIRTUAL TABLE memory_occurrence USING fts5vocab(memory_keyword, instance)")
    op.execute("INSERT INTO memory_keyword (memory_keyword) VALUES ('rebuild')")
    for name, trigger in _TRIGGERS.items():
        op.execute(f"CREATE TRIGGER memory_keyword_follows_{name} {trigger}")
