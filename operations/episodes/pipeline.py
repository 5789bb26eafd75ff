"""The order in which an episode is made, and what it is called along the way."""

from enum import StrEnum

from models.tables import Gate


class EpisodeStatus(StrEnum):
    DRAFT = "draft"
    SEGMENTED = "segmented"
    AUDIO_READY = "audio_ready"
    IMAGES_READY = "images_ready"
    EFFECTS_APPLIED = "effects_applied"
    SOUNDTRACK_READY = "soundtrack_ready"
    MERGED = "merged"
    APPROVED = "approved"
    STORED = "stored"
    OUTDATED = "outdated"
    """Stored before, and changed since."""


class SceneStatus(StrEnum):
    PENDING = "pending"
    NARRATION_DONE = "narration_done"
    IMAGE_DONE = "image_done"
    EFFECTS_DONE = "effects_done"
    COMPLETE = "complete"


class Step(StrEnum):
    SEGMENT = "segment"
    NARRATE = "narrate"
    PAINT = "paint"
    EFFECTS = "effects"
    COMPOSE = "compose"
    MERGE = "merge"
    STORE = "store"


STATUS_BEFORE: dict[Step | Gate | None, EpisodeStatus] = {
    Step.SEGMENT: EpisodeStatus.DRAFT,
    Gate.SEGMENTATION: EpisodeStatus.SEGMENTED,
    Step.NARRATE: EpisodeStatus.SEGMENTED,
    Step.PAINT: EpisodeStatus.AUDIO_READY,
    Step.EFFECTS: EpisodeStatus.IMAGES_READY,
    Gate.SCENES: EpisodeStatus.EFFECTS_APPLIED,
    Step.COMPOSE: EpisodeStatus.EFFECTS_APPLIED,
    Gate.SOUNDTRACK: EpisodeStatus.EFFECTS_APPLIED,
    Step.MERGE: EpisodeStatus.SOUNDTRACK_READY,
    Gate.FINAL: EpisodeStatus.MERGED,
    Step.STORE: EpisodeStatus.APPROVED,
    None: EpisodeStatus.STORED,
}
ORDER = list(STATUS_BEFORE)
"""Steps and gates in turn; None is the end."""
