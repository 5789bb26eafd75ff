"""Charges, parked runs, and the characters and places whose looks pictures share."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "universe",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("slug", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_universe")),
        sa.UniqueConstraint("slug", name=op.f("uq_universe_slug")),
    )
    op.create_table(
        "entity",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("universe_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("description", sa.String(), nullable=False),
        sa.Column("look", sa.String(), nullable=False),
        sa.Column("origin_book_id", sa.Integer(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["origin_book_id"],
            ["book.id"],
            name=op.f("fk_entity_origin_book_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["universe_id"], ["universe.id"], name=op.f("fk_entity_universe_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entity")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_entity_origin_book_id"), "entity", ["origin_book_id"], unique=False)
    op.create_index(op.f("ix_entity_universe_id"), "entity", ["universe_id"], unique=False)
    op.create_table(
        "charge",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("book_id", sa.Integer(), nullable=True),
        sa.Column("episode_id", sa.Integer(), nullable=True),
        sa.Column("book", sa.String(), nullable=False),
        sa.Column("chapter", sa.Integer(), nullable=True),
        sa.Column("step", sa.String(), nullable=False),
        sa.Column("provider", sa.String(), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("input_tokens", sa.Integer(), nullable=False),
        sa.Column("output_tokens", sa.Integer(), nullable=False),
        sa.Column("pictures", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.Column("cost", sa.Float(), nullable=True),
        sa.ForeignKeyConstraint(
            ["book_id"], ["book.id"], name=op.f("fk_charge_book_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["episode_id"], ["episode.id"], name=op.f("fk_charge_episode_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_charge")),
    )
    op.create_index(op.f("ix_charge_book_id"), "charge", ["book_id"], unique=False)
    op.create_index(op.f("ix_charge_created_at"), "charge", ["created_at"], unique=False)
    op.create_index(op.f("ix_charge_episode_id"), "charge", ["episode_id"], unique=False)
    op.add_column("picture", sa.Column("looks", sa.String(), nullable=False, server_default=""))
    op.add_column("run", sa.Column("resume_at", sa.DateTime(), nullable=True))
    op.add_column(
        "scene", sa.Column("needs_brief", sa.Boolean(), nullable=False, server_default="0")
    )
    op.add_column("series", sa.Column("universe_id", sa.Integer(), nullable=True))
    op.create_index(op.f("ix_series_universe_id"), "series", ["universe_id"], unique=False)
    op.add_column("soundtrack_take", sa.Column("top_p", sa.Float(), nullable=True))
    with op.batch_alter_table("series") as table:
        table.create_foreign_key(
            op.f("fk_series_universe_id"), "universe", ["universe_id"], ["id"], ondelete="SET NULL"
        )
    with op.batch_alter_table("run", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.alter_column("book_id", nullable=True)
