"""Claims, relations, findings, and what has been checked."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "chapter_check",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("chapter_id", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("locked_version", sa.Integer(), nullable=True),
        sa.Column("read", sa.JSON(), nullable=False),
        sa.Column("read_for_plot", sa.JSON(), nullable=False),
        sa.Column("threads_read", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_id"],
            ["chapter.id"],
            name=op.f("fk_chapter_check_chapter_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_chapter_check")),
    )
    op.create_index(
        op.f("ix_chapter_check_chapter_id"), "chapter_check", ["chapter_id"], unique=True
    )
    op.create_table(
        "claim",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("entity_id", sa.Integer(), nullable=False),
        sa.Column("chapter_id", sa.Integer(), nullable=False),
        sa.Column("predicate", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.Column("quote", sa.String(), nullable=False),
        sa.Column("stance", sa.String(), nullable=False),
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("working_at", sa.Integer(), nullable=True),
        sa.Column("told_at", sa.Integer(), nullable=True),
        sa.Column("overruled_by", sa.Integer(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_id"], ["chapter.id"], name=op.f("fk_claim_chapter_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["entity_id"], ["entity.id"], name=op.f("fk_claim_entity_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_claim")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_claim_chapter_id"), "claim", ["chapter_id"], unique=False)
    op.create_index(op.f("ix_claim_overruled_by"), "claim", ["overruled_by"], unique=False)
    op.create_index(op.f("ix_claim_entity_id"), "claim", ["entity_id"], unique=False)
    op.create_table(
        "entity_vector",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("entity_id", sa.Integer(), nullable=False),
        sa.Column("embedder", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["entity_id"],
            ["entity.id"],
            name=op.f("fk_entity_vector_entity_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entity_vector")),
    )
    op.create_index(op.f("ix_entity_vector_entity_id"), "entity_vector", ["entity_id"], unique=True)
    op.create_table(
        "relation",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("entity_id", sa.Integer(), nullable=False),
        sa.Column("relation", sa.String(), nullable=False),
        sa.Column("other_id", sa.Integer(), nullable=False),
        sa.Column("chapter_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["chapter_id"], ["chapter.id"], name=op.f("fk_relation_chapter_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["entity_id"], ["entity.id"], name=op.f("fk_relation_entity_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["other_id"], ["entity.id"], name=op.f("fk_relation_other_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_relation")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_relation_chapter_id"), "relation", ["chapter_id"], unique=False)
    op.create_index(op.f("ix_relation_entity_id"), "relation", ["entity_id"], unique=False)
    op.create_index(op.f("ix_relation_other_id"), "relation", ["other_id"], unique=False)
    op.create_table(
        "finding",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("rule", sa.String(), nullable=False),
        sa.Column("rule_digest", sa.String(), nullable=False),
        sa.Column("explanation", sa.String(), nullable=False),
        sa.Column("entity_id", sa.Integer(), nullable=True),
        sa.Column("other_entity_id", sa.Integer(), nullable=True),
        sa.Column("chapter_id", sa.Integer(), nullable=True),
        sa.Column("quote", sa.String(), nullable=False),
        sa.Column("claim_id", sa.Integer(), nullable=True),
        sa.Column("earlier_chapter_id", sa.Integer(), nullable=True),
        sa.Column("earlier_quote", sa.String(), nullable=False),
        sa.Column("earlier_claim_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["chapter_id"], ["chapter.id"], name=op.f("fk_finding_chapter_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["claim_id"], ["claim.id"], name=op.f("fk_finding_claim_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["earlier_chapter_id"],
            ["chapter.id"],
            name=op.f("fk_finding_earlier_chapter_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["earlier_claim_id"],
            ["claim.id"],
            name=op.f("fk_finding_earlier_claim_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["entity_id"], ["entity.id"], name=op.f("fk_finding_entity_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["other_entity_id"],
            ["entity.id"],
            name=op.f("fk_finding_other_entity_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_finding")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_finding_chapter_id"), "finding", ["chapter_id"], unique=False)
    op.create_index(op.f("ix_finding_claim_id"), "finding", ["claim_id"], unique=False)
    op.create_index(
        op.f("ix_finding_earlier_chapter_id"), "finding", ["earlier_chapter_id"], unique=False
    )
    op.create_index(
        op.f("ix_finding_earlier_claim_id"), "finding", ["earlier_claim_id"], unique=False
    )
    op.create_index(op.f("ix_finding_entity_id"), "finding", ["entity_id"], unique=False)
    op.create_index(
        op.f("ix_finding_other_entity_id"), "finding", ["other_entity_id"], unique=False
    )
    op.create_index(op.f("ix_finding_state"), "finding", ["state"], unique=False)
    op.add_column("book", sa.Column("sequel_of_id", sa.Integer(), nullable=True))
    op.create_index(op.f("ix_book_sequel_of_id"), "book", ["sequel_of_id"], unique=False)
    op.add_column(
        "entity", sa.Column("is_audited", sa.Boolean(), nullable=False, server_default="0")
    )
    op.add_column(
        "universe", sa.Column("reconciled", sa.String(), nullable=False, server_default="")
    )
    with op.batch_alter_table("book", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.create_foreign_key(
            op.f("fk_book_sequel_of_id"), "book", ["sequel_of_id"], ["id"], ondelete="SET NULL"
        )
