"""Narrators, which turn text into speech, and Whisper, which transcribes it."""
