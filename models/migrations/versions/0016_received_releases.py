"""Which releases of each chapter a server has received."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column(
        "sync_state", sa.Column("releases", sa.JSON(), nullable=False, server_default="{}")
    )
