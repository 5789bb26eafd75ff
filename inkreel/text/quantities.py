"""Counts and durations as messages show them."""


def counted(number: int, noun: str) -> str:
    """Return a number with its English noun, as in "1 word" or "1,200 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(seconds: float) -> str:
    """Return minutes and seconds, as in "3:07"."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"
