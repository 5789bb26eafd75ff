"""Markdown into paragraphs, leniently: an indent is no code, and a dash opens speech."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from inkreel.manuscripts import limits
from inkreel.manuscripts.draft import (
    Block,
    Draft,
    Role,
    clean,
    cleaned,
    ends_sentence,
    is_scene_break,
)
from inkreel.manuscripts.labels import Kind, is_capitalised, read_label
from inkreel.manuscripts.readers.emphasis import with_literal_stars
from inkreel.manuscripts.readers.wrapping import Layout, measure, paragraphs_of, unwrap
from inkreel.prose.markup import Run

_PROPERTIES = re.compile(
    r"\A\s*(?:---|\+\+\+) *\n([\w-]+ ?[:=].*\n(?:(?:[\w-]+ ?[:=]|[ \t#-](?!--\n)).*\n|\n)*?)"
    r"(?:---|\.\.\.|\+\+\+) *(?:\n|\Z)"
)
_PANDOC_TITLE = re.compile(r"\A% +(.+)\n(?:% *(.*)\n)?(?:% *.*\n)?")
_BARE_PROPERTIES = re.compile(r"\ATitle: .+\n(?:[A-Z][\w ]{2,20}: .+\n)*\n")
_COMMENT = r"<!--(?:(?!<!--).)*?-->|%%(?:(?!\n\n).)+?%%|\{>>(?:(?!\{>>).)*?<<\}"
_COMMENTS = re.compile(rf"(?s)^[ \t]*(?:{_COMMENT})[ \t]*\n|(?<!\\)(?:{_COMMENT})", re.MULTILINE)
_LINK_COMMENT = re.compile(r"(?m)^\[(?://|comment)\]: *(?:#|<>) *(.*)$")
_DELETION = re.compile(r"\{--([^{}]*?)--\}|\{~~([^{}]*?)~>([^{}]*?)~~\}")
_INSERTION = re.compile(r"\{\+\+([^{}]*?)\+\+\}|\{==([^{}]*?)==\}")
_NOTE_MARK = re.compile(r"(?<!\\)\[\^[^\]\s]{1,40}\]")
_INLINE_NOTE = re.compile(r"(?<!\\)\^\[((?:[^\[\]]|\[[^\[\]]*\])*)\]")
_ATTRIBUTES = r"\{(?:[#.][^\W\d][^{}\n]*|-|[\w-]+=[^{}\n]+)\}"
_SPAN = re.compile(rf"\[([^\[\]]*)\]{_ATTRIBUTES}")
_LAYOUT_ONLY = re.compile(
    rf"(?m)(?<=[ )]){_ATTRIBUTES}(?= *$)|^:{{3,}} *(?:\{{.*\}}|[\w-]*) *$"
    r"|^\\(?:newpage|pagebreak|clearpage) *$|^\|?(?: *:?-{3,}:? *\|)+(?: *:?-{3,}:?)? *\n"
)
_ADDRESS = re.compile(r"[a-z]+:\S|[#/]|.*\.\w{2,5}(?:#.*)?$|.*/")
_ITEM = re.compile(r"\s*(?:[-+*]|\d{1,3}[.)])\s")
_TAG = re.compile(r"<(/?)(\w+)")
_STYLE_TAGS = {"i": "em", "em": "em", "cite": "em", "b": "strong", "strong": "strong"}
_SILENT_TAGS = re.compile(
    "a|p|div|span|center|u|s|sup|sub|small|big|font|img|ins|mark|blockquote|section|figure"
    "|figcaption|h[1-6]|[uo]l|li|table|tbody|t[rdh]"
)


def read_markdown(text: str, name: str) -> Draft:
    draft = Draft()
    depths = (marks.count(">") for marks in re.findall(r"(?m)^[> \t]+", text))
    limits.check_nesting(name, max(depths, default=0))
    text = _take_properties(clean(text).replace("\f", "\n") + "\n", draft)
    text = _take_notes(_take_comments(text, draft), draft)
    text = _LAYOUT_ONLY.sub("", _SPAN.sub(r"\1", text))
    text = re.sub(r"(?im)^<h([1-6])\b[^<>]*>(.*)</h\1> *$", _as_heading, text)
    text = re.sub(r"(?m)^(#{1,6})(?=[^\W\d_]{2}.*)(.{1,80})$", _spaced_heading, text)
    text = re.sub(r"(?im)^<hr\b[^<>]*> *$", "\n***\n", text)
    parser = _Parser("commonmark", {"maxNesting": limits.NESTING + 10})
    parser.disable(["code", "list", "html_block", "fence"])
    # What is fenced in a story is a letter or a screen: its lines are read as text.
    text = re.sub(r"(?m)^```+[\w-]* *$", "", text)
    definitions: dict[str, object] = {}
    tokens: list[Token] = []
    parser.block.parse(text, parser, definitions, tokens)
    groups = [_lines(token) for token in tokens if token.type == "inline"]
    layout = measure([group for group in groups if group])
    by_line = _has_line_per_paragraph(tokens, layout)
    for index, token in enumerate(tokens):
        if token.type == "hr":
            draft.blocks.append(Block(role=Role.BREAK))
        elif token.type == "inline":
            for source, level in _sources(tokens[index - 1], _lines(token), layout, by_line):
                inline = parser.parseInline(with_literal_stars(source), definitions)[0]
                block = Block(cleaned(_runs(inline.children or [], draft)), level)
                if is_scene_break(block.text) or is_scene_break(source):
                    draft.blocks.append(Block(role=Role.BREAK))
                elif block.text:
                    draft.blocks.append(block)
    return draft


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Take only addresses for links, so that `[Ilka]: Hello` stays a line of the story."""
        return bool(_ADDRESS.match(url))


def _as_heading(found: re.Match[str]) -> str:
    return f"{'#' * int(found[1])} {found[2]}"


def _spaced_heading(found: re.Match[str]) -> str:
    """Mend `#Chapter 1`, and leave a hashtag alone."""
    titled = found[1] != "#" or (" " in found[2] and is_capitalised(found[2]))
    heading = titled or read_label(found[2]).kind is not Kind.PLAIN
    return f"{found[1]} {found[2]}" if heading else found[0]


def _take_properties(text: str, draft: Draft) -> str:
    if found := _PANDOC_TITLE.match(text):
        draft.title, draft.author = found[1].strip(), (found[2] or "").strip()
    elif found := _PROPERTIES.match(text) or _BARE_PROPERTIES.match(text):
        pairs = re.findall(r"(?m)^([\w-]+) ?[:=][ \t]*(?:[>|]-?)?(?:\n[ \t-]+)?(.*)$", found[0])
        values = {key.lower(): value.strip().strip("[]").strip("\"'") for key, value in pairs}
        draft.title = values.get("title", "")
        draft.author = values.get("author", "").removeprefix("name: ")
        draft.series = values.get("series", "")
        draft.language = values.get("lang") or values.get("language", "")
    else:
        return text
    draft.skip("Properties at the top of the file", found[0].strip("-+.\n "))
    return text[found.end() :]


def _take_comments(text: str, draft: Draft) -> str:
    def comment(found: re.Match[str]) -> str:
        draft.skip("Comments", found[0].strip("<!->%{} \t\n"))
        return ""

    def deletion(found: re.Match[str]) -> str:
        draft.skip("Tracked deletions", found[1] or found[2] or "")
        return found[3] or ""

    text = _DELETION.sub(deletion, _LINK_COMMENT.sub(comment, _COMMENTS.sub(comment, text)))
    return _INSERTION.sub(lambda found: found[1] or found[2] or "", text)


def _take_notes(text: str, draft: Draft) -> str:
    def note(found: re.Match[str]) -> str:
        draft.skip("Footnotes", found[1])
        return ""

    # An indent continues a note, unless the author indents the story's paragraphs as well.
    indented_prose = re.search(r"(?m)^(?:\t| {4})\S", re.split(r"(?m)^\[\^", text, maxsplit=1)[0])
    more = r"\n(?-i:[a-z]).*" + ("" if indented_prose else r"|\n\n?(?:\t| {4}).*|\n  .*")
    text = re.sub(rf"(?m)^ {{0,3}}\[\^[^\]\s]+\]:(.*(?:{more})*)", note, text)
    return _NOTE_MARK.sub("", _INLINE_NOTE.sub(note, text))


def _lines(token: Token) -> list[str]:
    lines = (re.sub(r"(?<!\\)\\$", "", line).rstrip() for line in token.content.split("\n"))
    return [line for line in lines if line]


def _has_line_per_paragraph(tokens: list[Token], layout: Layout) -> bool:
    """Tell a writer who presses Enter once from one who puts each sentence on its own line."""
    kinds = [token.type for token in tokens if token.nesting == 1 or token.type == "hr"]
    prose = [
        _lines(token) for opening, token in pairwise(tokens) if opening.type == "paragraph_open"
    ]
    if ("paragraph_open",) * 2 not in pairwise(kinds) or sum(map(len, prose)) > 15 * len(prose):
        return True
    inner = [line for group in prose for line in group[:-1]]
    several = sum(bool(re.search(r"[.!?][\"”“]? +[\"“„]?[A-ZČŘŠŽ]", line)) for line in inner)
    return not layout.blank_lines or (not layout.width and several > len(inner) / 4)


def _sources(
    opening: Token, lines: list[str], layout: Layout, by_line: bool
) -> Iterator[tuple[str, int]]:
    """Yield the Markdown of each paragraph or heading in one block, with its level."""
    text = "\n".join(lines)
    if opening.type == "heading_open":
        underlined = not opening.markup.startswith("#")
        labelled = read_label(text).kind in (Kind.CHAPTER, Kind.PART, Kind.NUMBER)
        prose = len(lines) > 1 or len(text) > 100 or (ends_sentence(text) and not labelled)
        if not (underlined and prose and not is_capitalised(text)):
            yield text or "#", int(opening.tag[1])
            return
    groups: list[list[str]] = []
    for line in lines:
        after_text = groups and not _ITEM.match(groups[-1][0]) and not ends_sentence(groups[-1][-1])
        item = _ITEM.match(line) and not (after_text and layout.is_full(groups[-1][-1], line))
        if item or not groups:
            groups.append([])
        bulleted = item and not is_scene_break(line)
        groups[-1].append(re.sub(r"^\s*[*+]\s+", "", line) if bulleted else line)
    for group in filter(all, groups):
        cut = by_line or layout.width or read_label(group[0].strip("*_")).kind is not Kind.PLAIN
        for paragraph in paragraphs_of(group, layout) if cut else [group]:
            yield unwrap(paragraph, layout), 0
    if opening.type == "heading_open":
        yield "***", 0


def _runs(tokens: list[Token], draft: Draft) -> Iterator[Run]:
    depth = {"em": 0, "strong": 0}
    for token in tokens:
        run = Run(token.content, depth["em"] > 0, depth["strong"] > 0)
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        name = tag[2].lower() if tag else ""
        if token.tag in depth:
            depth[token.tag] += token.nesting
        elif tag and name in _STYLE_TAGS:
            style = _STYLE_TAGS[name]
            depth[style] = max(depth[style] + (-1 if tag[1] else 1), 0)
        elif token.tag == "br" or name == "br":
            yield replace(run, text="\n")
        elif token.type == "image":
            draft.skip("Picture captions", token.content)
        elif not _SILENT_TAGS.fullmatch(name):
            yield run
