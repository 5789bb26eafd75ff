"""Arthur's commissions, plans, secrets and readings, conversations, and canon documents."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "craft_note",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_craft_note")),
    )
    op.create_index(op.f("ix_craft_note_path"), "craft_note", ["path"], unique=False)
    op.create_table(
        "message",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("scope", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("emotion", sa.String(), nullable=False),
        sa.Column("actions", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_message")),
    )
    op.create_index(op.f("ix_message_scope"), "message", ["scope"], unique=False)
    op.create_table(
        "commission",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("series_id", sa.Integer(), nullable=True),
        sa.Column("book_id", sa.Integer(), nullable=True),
        sa.Column("is_new_book", sa.Boolean(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("premise", sa.String(), nullable=False),
        sa.Column("genre", sa.String(), nullable=False),
        sa.Column("language", sa.String(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("last", sa.Integer(), nullable=False),
        sa.Column("is_arc", sa.Boolean(), nullable=False),
        sa.Column("is_done", sa.Boolean(), nullable=False),
        sa.Column("chapter_words", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["book_id"], ["book.id"], name=op.f("fk_commission_book_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["series_id"], ["series.id"], name=op.f("fk_commission_series_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_commission")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_commission_book_id"), "commission", ["book_id"], unique=False)
    op.create_index(op.f("ix_commission_series_id"), "commission", ["series_id"], unique=False)
    op.create_table(
        "secret",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("series_id", sa.Integer(), nullable=True),
        sa.Column("book_id", sa.Integer(), nullable=True),
        sa.Column("first_book", sa.Integer(), nullable=True),
        sa.Column("last_book", sa.Integer(), nullable=True),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["book_id"], ["book.id"], name=op.f("fk_secret_book_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["series_id"], ["series.id"], name=op.f("fk_secret_series_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_secret")),
        sa.UniqueConstraint("path", name=op.f("uq_secret_path")),
    )
    op.create_index(op.f("ix_secret_book_id"), "secret", ["book_id"], unique=False)
    op.create_index(op.f("ix_secret_series_id"), "secret", ["series_id"], unique=False)
    op.create_table(
        "section",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("series_id", sa.Integer(), nullable=False),
        sa.Column("document", sa.String(32), nullable=False),
        sa.Column("book_id", sa.Integer(), nullable=True),
        sa.Column("source", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["book_id"], ["book.id"], name=op.f("fk_section_book_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["series_id"], ["series.id"], name=op.f("fk_section_series_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_section")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_section_book_id"), "section", ["book_id"], unique=False)
    op.create_index(op.f("ix_section_series_id"), "section", ["series_id"], unique=False)
    op.create_table(
        "chapter_plan",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("chapter_id", sa.Integer(), nullable=False),
        sa.Column("commission_id", sa.Integer(), nullable=True),
        sa.Column("beats", sa.JSON(), nullable=False),
        sa.Column("viewpoint", sa.String(), nullable=False),
        sa.Column("locations", sa.JSON(), nullable=False),
        sa.Column("items", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_id"],
            ["chapter.id"],
            name=op.f("fk_chapter_plan_chapter_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["commission_id"],
            ["commission.id"],
            name=op.f("fk_chapter_plan_commission_id"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_chapter_plan")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_chapter_plan_chapter_id"), "chapter_plan", ["chapter_id"], unique=False
    )
    op.create_index(
        op.f("ix_chapter_plan_commission_id"), "chapter_plan", ["commission_id"], unique=False
    )
    op.create_table(
        "feedback",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("chapter_id", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("passage", sa.String(), nullable=False),
        sa.Column("answered_in", sa.Integer(), nullable=True),
        sa.Column("is_learned", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_id"], ["chapter.id"], name=op.f("fk_feedback_chapter_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_feedback")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_feedback_chapter_id"), "feedback", ["chapter_id"], unique=False)
    op.create_table(
        "section_edit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("section_id", sa.Integer(), nullable=False),
        sa.Column("by", sa.String(), nullable=False),
        sa.Column("heading", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("always", sa.Boolean(), nullable=False),
        sa.Column("is_deleted", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["section_id"],
            ["section.id"],
            name=op.f("fk_section_edit_section_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_section_edit")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_section_edit_section_id"), "section_edit", ["section_id"], unique=False
    )
    op.create_table(
        "appraisal",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("request", sa.String(), nullable=False),
        sa.Column("outcome", sa.String(32), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("faults", sa.JSON(), nullable=False),
        sa.Column("trouble", sa.String(), nullable=False),
        sa.Column("treatment", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["chapter_version.id"],
            name=op.f("fk_appraisal_version_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_appraisal")),
    )
    op.create_index(op.f("ix_appraisal_version_id"), "appraisal", ["version_id"], unique=True)
    op.create_table(
        "reading",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("summary", sa.String(), nullable=True),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("handoff", sa.String(), nullable=True),
        sa.Column("threads", sa.JSON(), nullable=False),
        sa.Column("time_of_day", sa.String(), nullable=True),
        sa.Column("conditions", sa.JSON(), nullable=False),
        sa.Column("figures", sa.JSON(), nullable=False),
        sa.Column("is_filed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["chapter_version.id"],
            name=op.f("fk_reading_version_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reading")),
    )
    op.create_index(op.f("ix_reading_version_id"), "reading", ["version_id"], unique=True)
    op.add_column("book", sa.Column("blurb", sa.String(), nullable=False, server_default=""))
    op.add_column("book", sa.Column("is_arthurs", sa.Boolean(), nullable=False, server_default="0"))
    op.add_column(
        "book", sa.Column("chapter_words", sa.Integer(), nullable=False, server_default="3000")
    )
    op.add_column("entity", sa.Column("voice", sa.String(), nullable=False, server_default=""))
    op.add_column("entity", sa.Column("described_in_id", sa.Integer(), nullable=True))
    op.create_index(op.f("ix_entity_described_in_id"), "entity", ["described_in_id"], unique=False)
    op.add_column("series", sa.Column("premise", sa.String(), nullable=False, server_default=""))
    op.add_column(
        "series", sa.Column("genre", sa.String(), nullable=False, server_default="general")
    )
    with op.batch_alter_table("entity", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.create_foreign_key(
            op.f("fk_entity_described_in_id"),
            "chapter",
            ["described_in_id"],
            ["id"],
            ondelete="SET NULL",
        )
    op.execute(
        "CREATE TRIGGER secret_key_never_changes BEFORE UPDATE OF key ON secret "
        "BEGIN SELECT RAISE(ABORT, 'A secret''s key is never replaced.'); END"
    )
