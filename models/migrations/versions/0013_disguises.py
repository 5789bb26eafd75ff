"""Whose disguise an entity is, and the chapter that reveals it."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    with op.batch_alter_table("entity", table_kwargs={"sqlite_autoincrement": True}) as table:
        for column, target in (("same_as_id", "entity"), ("revealed_in_id", "chapter")):
            table.add_column(sa.Column(column, sa.Integer(), nullable=True))
            table.create_index(op.f(f"ix_entity_{column}"), [column])
            table.create_foreign_key(
                op.f(f"fk_entity_{column}"), target, [column], ["id"], ondelete="SET NULL"
            )
