"""From a chapter to a video: scenes, timeline, mix, render and captions."""
