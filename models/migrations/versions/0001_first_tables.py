"""The library, story memory, the studio and runs."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "series",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("slug", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("is_implicit", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_series")),
        sa.UniqueConstraint("slug", name=op.f("uq_series_slug")),
    )
    op.create_table(
        "vector_space",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("embedder", sa.String(), nullable=False),
        sa.Column("dimensions", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_vector_space")),
    )
    op.create_table(
        "book",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("series_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("slug", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("language", sa.String(), nullable=False),
        sa.Column("identifier", sa.String(), nullable=False),
        sa.Column("manuscript_name", sa.String(), nullable=False),
        sa.Column("manuscript_title", sa.String(), nullable=False),
        sa.Column("cover_key", sa.String(), nullable=True),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["series_id"], ["series.id"], name=op.f("fk_book_series_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_book")),
        sa.UniqueConstraint("slug", name=op.f("uq_book_slug")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_book_series_id"), "book", ["series_id"], unique=False)
    op.create_table(
        "book_state",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("book_id", sa.Integer(), nullable=False),
        sa.Column("change", sa.String(), nullable=False),
        sa.Column("state", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["book_id"], ["book.id"], name=op.f("fk_book_state_book_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_book_state")),
    )
    op.create_index(op.f("ix_book_state_book_id"), "book_state", ["book_id"], unique=False)
    op.create_table(
        "chapter",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("book_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("locked_version", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["book_id"], ["book.id"], name=op.f("fk_chapter_book_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_chapter")),
        sa.UniqueConstraint("book_id", "number", name=op.f("uq_chapter_book_id_number")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_chapter_book_id"), "chapter", ["book_id"], unique=False)
    op.create_table(
        "studio_project",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("book_id", sa.Integer(), nullable=False),
        sa.Column("voices", sa.JSON(), nullable=False),
        sa.Column("visual_style", sa.String(), nullable=False),
        sa.Column("providers", sa.JSON(), nullable=False),
        sa.Column("skipped_gates", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["book_id"], ["book.id"], name=op.f("fk_studio_project_book_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_studio_project")),
    )
    op.create_index(op.f("ix_studio_project_book_id"), "studio_project", ["book_id"], unique=True)
    op.create_table(
        "chapter_version",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("chapter_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chapter_id"],
            ["chapter.id"],
            name=op.f("fk_chapter_version_chapter_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_chapter_version")),
        sa.UniqueConstraint(
            "chapter_id", "number", name=op.f("uq_chapter_version_chapter_id_number")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_chapter_version_chapter_id"), "chapter_version", ["chapter_id"], unique=False
    )
    op.create_table(
        "episode",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("chapter_id", sa.Integer(), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=False),
        sa.Column("providers", sa.JSON(), nullable=False),
        sa.Column("video", sa.JSON(), nullable=False),
        sa.Column("renderer", sa.String(), nullable=False),
        sa.Column("least_scenes", sa.Integer(), nullable=False),
        sa.Column("most_scenes", sa.Integer(), nullable=False),
        sa.Column("needs_cuts", sa.Boolean(), nullable=False),
        sa.Column("rejected_cuts", sa.JSON(), nullable=False),
        sa.Column("effect", sa.String(32), nullable=True),
        sa.Column("own_pictures", sa.JSON(), nullable=True),
        sa.Column("takes_made", sa.Integer(), nullable=False),
        sa.Column("approved_take", sa.Integer(), nullable=True),
        sa.Column("soundtrack_approvals", sa.Integer(), nullable=False),
        sa.Column("stored_key", sa.String(), nullable=True),
        sa.Column("folder", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["chapter_id"], ["chapter.id"], name=op.f("fk_episode_chapter_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["studio_project.id"],
            name=op.f("fk_episode_project_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["chapter_version.id"],
            name=op.f("fk_episode_version_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_episode")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_episode_chapter_id"), "episode", ["chapter_id"], unique=True)
    op.create_index(op.f("ix_episode_project_id"), "episode", ["project_id"], unique=False)
    op.create_index(op.f("ix_episode_version_id"), "episode", ["version_id"], unique=False)
    op.create_table(
        "decision",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("episode_id", sa.Integer(), nullable=False),
        sa.Column("gate", sa.String(32), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("verdict", sa.String(32), nullable=True),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("automatic", sa.Boolean(), nullable=False),
        sa.Column("answered_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["episode_id"], ["episode.id"], name=op.f("fk_decision_episode_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_decision")),
        sa.UniqueConstraint(
            "episode_id", "gate", "revision", name=op.f("uq_decision_episode_id_gate_revision")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_decision_episode_id"), "decision", ["episode_id"], unique=False)
    op.create_table(
        "picture",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("original_key", sa.String(), nullable=True),
        sa.Column("description", sa.String(), nullable=False),
        sa.Column("style", sa.String(), nullable=False),
        sa.Column("painter", sa.String(), nullable=False),
        sa.Column("credit", sa.String(), nullable=False),
        sa.Column("seed", sa.Integer(), nullable=True),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("height", sa.Integer(), nullable=False),
        sa.Column("episode_id", sa.Integer(), nullable=True),
        sa.Column("scene_number", sa.Integer(), nullable=True),
        sa.Column("rejected", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["episode_id"], ["episode.id"], name=op.f("fk_picture_episode_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_picture")),
        sa.UniqueConstraint("key", name=op.f("uq_picture_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_picture_episode_id"), "picture", ["episode_id"], unique=False)
    op.create_table(
        "run",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("book_id", sa.Integer(), nullable=False),
        sa.Column("episode_id", sa.Integer(), nullable=True),
        sa.Column("parameters", sa.JSON(), nullable=False),
        sa.Column("on_stack", sa.Boolean(), nullable=False),
        sa.Column("flow_run_id", sa.String(), nullable=True),
        sa.Column("process_id", sa.Integer(), nullable=True),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("question", sa.String(), nullable=True),
        sa.Column("step", sa.String(), nullable=False),
        sa.Column("done", sa.Integer(), nullable=False),
        sa.Column("total", sa.Integer(), nullable=False),
        sa.Column("launches", sa.Integer(), nullable=False),
        sa.Column("gpu_attempt", sa.Integer(), nullable=False),
        sa.Column("made", sa.JSON(), nullable=False),
        sa.Column("seconds", sa.JSON(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("warnings", sa.JSON(), nullable=False),
        sa.Column("error", sa.String(), nullable=True),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["book_id"], ["book.id"], name=op.f("fk_run_book_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["episode_id"], ["episode.id"], name=op.f("fk_run_episode_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_run")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_run_book_id"), "run", ["book_id"], unique=False)
    op.create_index(op.f("ix_run_episode_id"), "run", ["episode_id"], unique=False)
    op.create_index(op.f("ix_run_flow_run_id"), "run", ["flow_run_id"], unique=False)
    op.create_index(op.f("ix_run_state"), "run", ["state"], unique=False)
    op.create_table(
        "soundtrack_take",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("episode_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("composer", sa.String(), nullable=False),
        sa.Column("credit", sa.String(), nullable=False),
        sa.Column("prompt", sa.String(), nullable=False),
        sa.Column("bpm", sa.Integer(), nullable=True),
        sa.Column("music_key", sa.String(), nullable=True),
        sa.Column("loop_seconds", sa.Integer(), nullable=False),
        sa.Column("temperature", sa.Float(), nullable=True),
        sa.Column("seed", sa.Integer(), nullable=True),
        sa.Column("made", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["episode_id"],
            ["episode.id"],
            name=op.f("fk_soundtrack_take_episode_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_soundtrack_take")),
        sa.UniqueConstraint(
            "episode_id", "number", name=op.f("uq_soundtrack_take_episode_id_number")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_soundtrack_take_episode_id"), "soundtrack_take", ["episode_id"], unique=False
    )
    op.create_table(
        "memory_entry",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("book_id", sa.Integer(), nullable=False),
        sa.Column("chapter_id", sa.Integer(), nullable=False),
        sa.Column("version_id", sa.Integer(), nullable=True),
        sa.Column("start", sa.Integer(), nullable=True),
        sa.Column("end", sa.Integer(), nullable=True),
        sa.Column("picture_id", sa.Integer(), nullable=True),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["book_id"], ["book.id"], name=op.f("fk_memory_entry_book_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["chapter_id"],
            ["chapter.id"],
            name=op.f("fk_memory_entry_chapter_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["picture_id"],
            ["picture.id"],
            name=op.f("fk_memory_entry_picture_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["version_id"],
            ["chapter_version.id"],
            name=op.f("fk_memory_entry_version_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_memory_entry")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_memory_entry_book_id"), "memory_entry", ["book_id"], unique=False)
    op.create_index(
        op.f("ix_memory_entry_chapter_id"), "memory_entry", ["chapter_id"], unique=False
    )
    op.create_index(
        op.f("ix_memory_entry_picture_id"), "memory_entry", ["picture_id"], unique=False
    )
    op.create_index(
        op.f("ix_memory_entry_version_id"), "memory_entry", ["version_id"], unique=False
    )
    op.create_table(
        "scene",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("episode_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("mood", sa.String(), nullable=False),
        sa.Column("narrator_brief", sa.String(), nullable=False),
        sa.Column("picture_description", sa.String(), nullable=False),
        sa.Column("suggested_effect", sa.String(32), nullable=False),
        sa.Column("chosen_effect", sa.String(32), nullable=True),
        sa.Column("effect", sa.String(32), nullable=True),
        sa.Column("voice", sa.String(), nullable=True),
        sa.Column("narration_take", sa.Integer(), nullable=False),
        sa.Column("picture_take", sa.Integer(), nullable=False),
        sa.Column("picture_id", sa.Integer(), nullable=True),
        sa.Column("picture_recipe", sa.String(), nullable=True),
        sa.Column("reuse_distance", sa.Float(), nullable=True),
        sa.Column("own_picture_id", sa.Integer(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["episode_id"], ["episode.id"], name=op.f("fk_scene_episode_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["own_picture_id"],
            ["picture.id"],
            name=op.f("fk_scene_own_picture_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["picture_id"], ["picture.id"], name=op.f("fk_scene_picture_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_scene")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_scene_episode_id"), "scene", ["episode_id"], unique=False)
    op.create_index(op.f("ix_scene_own_picture_id"), "scene", ["own_picture_id"], unique=False)
    op.create_index(op.f("ix_scene_picture_id"), "scene", ["picture_id"], unique=False)
    op.create_table(
        "recording",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("episode_id", sa.Integer(), nullable=False),
        sa.Column("scene_id", sa.Integer(), nullable=True),
        sa.Column("scene_number", sa.Integer(), nullable=False),
        sa.Column("recipe", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("narrator", sa.String(), nullable=False),
        sa.Column("voice", sa.String(), nullable=False),
        sa.Column("brief", sa.String(), nullable=False),
        sa.Column("take", sa.Integer(), nullable=False),
        sa.Column("credit", sa.String(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.Column("pieces", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["episode_id"], ["episode.id"], name=op.f("fk_recording_episode_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["scene_id"], ["scene.id"], name=op.f("fk_recording_scene_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_recording")),
        sa.UniqueConstraint("episode_id", "recipe", name=op.f("uq_recording_episode_id_recipe")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_recording_episode_id"), "recording", ["episode_id"], unique=False)
    op.create_index(op.f("ix_recording_scene_id"), "recording", ["scene_id"], unique=False)
    op.execute(
        "CREATE TRIGGER chapter_version_never_changes BEFORE UPDATE ON chapter_version "
        "BEGIN SELECT RAISE(ABORT, 'A chapter''s version never changes.'); END"
    )
