"""The sizes of an episode's stored files, by which damage to one is noticed."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column(
        "episode", sa.Column("stored_sizes", sa.JSON(), nullable=False, server_default="{}")
    )
