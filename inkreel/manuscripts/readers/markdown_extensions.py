"""What Pandoc, Obsidian and CriticMarkup add to Markdown, taken out before it is parsed."""

import re
from contextlib import suppress

import yaml

from inkreel.manuscripts.parsed_file import ParsedFile

MARKUP = "Link addresses and other markup"

_PROPERTIES = re.compile(
    r"\A\s*(?:---|\+\+\+) *\n([\w-]+ ?[:=].*\n(?:(?:[\w -]+ ?[:=]|[ \t#-](?!--\n)).*\n|\n)*?)"
    r"(?:---|\.\.\.|\+\+\+) *(?:\n|\Z)"
)
_PANDOC_TITLE = re.compile(r"\A% +(.+)\n(?:% *(.*)\n)?(?:% *.*\n)?")
_BARE_PROPERTIES = re.compile(r"\ATitle: .+\n(?:[A-Z][\w ]{2,20}: .+\n)*\n")

# `50%%` opens no comment. Alone between blank lines, `%%` may also part two whole scenes.
_OBSIDIAN_COMMENT = r"(?<![\d%])%%(?!%)(?:(?:(?!%%).){1,1000}|(?!\s*?\n\s*?\n)(?:(?!%%).)+)%%(?!%)"
_COMMENT = rf"<!--(?:(?!<!--).)*?-->|\{{>>(?:(?!\{{>>).)*?<<\}}|{_OBSIDIAN_COMMENT}"
_COMMENTS = re.compile(rf"(?s)^[ \t]*(?:{_COMMENT})[ \t]*\n|(?<!\\)(?:{_COMMENT})", re.MULTILINE)
_LINK_COMMENT = re.compile(r"(?m)^\[(?://|comment)\]: *(?:#|<>) *.*$")
_DELETION = re.compile(r"\{--[^{}]*?--\}|\{~~[^{}]*?~>(?=[^{}]*?~~\})")
_INSERTION = re.compile(
    r"\{\+\+([^{}]*?)\+\+\}|\{==([^{}]*?)==\}|(?<![=\w])==(\w[^=\n]*)(?<! )==(?!=)|~~\}"
)

_NOTE_MARK = re.compile(r"(?<!\\)\[\^[^\]\s]{1,40}\]")
_INLINE_NOTE = re.compile(r"(?<!\\)\^\[(?:[^\[\]]|\[[^\[\]]*\])*\]")

_EMBED = re.compile(r"!\[\[([^\[\]\n]+)\]\]")
_MEDIA = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|svg|bmp|avif|mp[34]|wav|ogg|m4a|canvas)\b")
_WIKILINK = re.compile(r"(?<![\\\[])\[\[([^\[\]\n|]+?)(?:\\?\|([^\[\]\n|]+))?\]\]")

# Obsidian's tags, on a line of their own at the top of a note or under its heading.
_TAGS = re.compile(r"(?m)(\A\s*|^#+ .*\n\s*)((?:#[a-z][\w/-]*(?: +|$))+$)")
_ATTRIBUTES = r"\{(?:[#.][^\W\d][^{}\n]*|-|[\w-]+=[^{}\n]+)\}"
_SPAN = re.compile(rf"\[([^\[\]]*)\](?={_ATTRIBUTES})")
_LAYOUT = re.compile(
    rf"(?m)(?<=[ )\0]){_ATTRIBUTES}(?= *$)|\0{_ATTRIBUTES}"
    r"|^:{3,} *(?:\{.*\}|[\w-]*) *$|^\\(?:newpage|pagebreak|clearpage) *$"
    # What is fenced in a story is a letter or a screen, so only the fence goes.
    r"|^```+[\w-]* *$"
    # Obsidian's block ids and callout marks.
    r"|(?:^|(?<=[^\w\s]) )\^[A-Za-z0-9][A-Za-z0-9-]+ *$| \^[a-z0-9]{6} *$"
    r"|(?:(?<=^>)|(?<=^> ))\[![\w-]+\][+-]? ?"
)


def without_extensions(text: str, parsed: ParsedFile) -> str:
    """Return plain Markdown. What is taken out, and the header's facts, are noted in `parsed`."""
    text = _take_properties(text, parsed)
    text = _take(_LINK_COMMENT, "Comments", _take(_COMMENTS, "Comments", text, parsed), parsed)
    text = _take(_DELETION, "Tracked deletions", text, parsed)
    text = _INSERTION.sub(lambda found: "".join(filter(None, found.groups())), text)
    text = _take_notes(text, parsed)
    for name in _EMBED.findall(text):
        if not _MEDIA.search(name):
            parsed.warnings.append(
                f"The note “{name}” is embedded, and its text was not read. "
                "If it is part of the story, paste it in."
            )
    text = _take(_EMBED, "Embedded files", text, parsed)
    parsed.skip(MARKUP, " ".join(tags for _, tags in _TAGS.findall(text)))
    text = _TAGS.sub(r"\1", text)
    text = _WIKILINK.sub(lambda link: _as_link(link, parsed), text)
    return _take(_LAYOUT, MARKUP, _SPAN.sub("\\1\0", text), parsed)


def _take(pattern: re.Pattern[str], what: str, text: str, parsed: ParsedFile) -> str:
    for found in pattern.finditer(text):
        parsed.skip(what, found[0].strip("<!->%{}[]~^\0 \t\n"))
    return pattern.sub("", text)


def _take_properties(text: str, parsed: ParsedFile) -> str:
    if found := _PANDOC_TITLE.match(text):
        parsed.title, parsed.author = found[1].strip(), (found[2] or "").strip()
    elif found := _PROPERTIES.match(text) or _BARE_PROPERTIES.match(text):
        pairs = re.findall(r"(?m)^([\w-]+) ?[:=][ \t]*(?:[>|]-?)?(?:\n[ \t-]+)?(.*)$", found[0])
        values = {key.lower(): _value(value.strip()) for key, value in pairs}
        parsed.title = values.get("title", "")
        parsed.author = values.get("author", "").removeprefix("name: ")
        parsed.series = values.get("series", "")
        parsed.language = values.get("lang") or values.get("language", "")
    else:
        return text
    parsed.skip("Properties at the top of the file", found[0].strip("-+.\n "))
    return text[found.end() :]


def _value(text: str) -> str:
    """Read one value as YAML. A header is often no sound YAML as a whole: `title: Salt: A Tale`."""
    with suppress(yaml.YAMLError):
        if text[:1] not in "[{" and isinstance(value := yaml.load(text, yaml.BaseLoader), str):
            return value
    return text.strip("[]").strip("\"'")


def _take_notes(text: str, parsed: ParsedFile) -> str:
    # An indent continues a note, unless the author indents the story's paragraphs as well.
    indented_prose = re.search(r"(?m)^(?:\t| {4})\S", re.split(r"(?m)^\[\^", text, maxsplit=1)[0])
    more = r"\n(?-i:[a-z]).*" + ("" if indented_prose else r"|\n\n?(?:\t| {4}).*|\n  .*")
    note = re.compile(rf"(?m)^ {{0,3}}\[\^[^\]\s]+\]:.*(?:{more})*")
    for pattern in (note, _INLINE_NOTE, _NOTE_MARK):
        text = _take(pattern, "Footnotes", text, parsed)
    return text


def _as_link(link: re.Match[str], parsed: ParsedFile) -> str:
    """Turn `[[Places/The Mill#Wheel|the mill]]` into a link that shows `the mill`."""
    target, alias = link[1], link[2] or ""
    line = link.string[max(link.start() - 1, 0) : link.end() + 1]
    is_whole_line = line.strip("\n") == link[0]
    # A note's name has no colon and no slash between digits, as a game's messages have.
    is_message = re.search(r":|\d/\d| [/#]|[ .!?]$", target)
    if is_message or (is_whole_line and not alias and re.search("[/#]", target)):
        return link[0]
    note, _, heading = target.partition("#")
    folder, _, name = note.rpartition("/")
    unseen = target if alias else f"{folder} {heading}" if name else ""
    parsed.skip(MARKUP, unseen)
    return f"[{alias or name or heading}](#)"
