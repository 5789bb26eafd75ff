"""Narrators, which turn text into speech, and Whisper, which transcribes it."""

from inkreel.text.languages import language_code


def model_language(language: str) -> str:
    """Return the code that Piper and Whisper have for a language. Both call Bokmål `no`."""
    code = language_code(language) or language
    return "no" if code == "nb" else code
