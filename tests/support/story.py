"""A very short book, so that real narration and rendering take seconds."""

CHAPTERS = {
    "The Ferry": [
        "The ferry left the harbour at dawn. Ilka stood at the rail.",
        "By noon she was deep in the forest. Rain fell on the pines.",
        "That night she slept in the church. A candle burned by the door.",
    ],
    "The Marsh": ["Fog lay on the marsh all morning.", "At dusk a lamp moved in the castle."],
    "The Well": [
        "Snow covered the mountains by evening.",
        "Next day the desert was white with heat.",
    ],
}

MANUSCRIPT = "---\ntitle: Low Tide\n---\n\n" + "\n\n".join(
    f"# {title}\n\n" + "\n\n".join(paragraphs) for title, paragraphs in CHAPTERS.items()
)


def write_story(folder, text=MANUSCRIPT, name="low tide.md"):
    path = folder / name
    path.write_text(text, "utf-8")
    return path
