"""What the author chose for an episode's scenes, and agreed to pay for again."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    for name in ("scene_choices", "agreed_recipes"):
        op.add_column("episode", sa.Column(name, sa.JSON(), nullable=False, server_default="[]"))
    # Nothing says who wrote these, so those of any scene that was edited count as the author's.
    op.execute(
        """
        UPDATE episode SET scene_choices = (
            SELECT json_group_array(
                json_object(
                    'field', field.value,
                    'value', iif(field.value = 'title', title, picture_description),
                    'text', text,
                    'scene', number
                )
            )
            FROM scene, json_each('["title", "picture_description"]') AS field
            WHERE episode_id = episode.id AND revision > 1
        )
        """
    )
