"""From pictures and sound to a video: timeline, captions, rendering and shorts."""
