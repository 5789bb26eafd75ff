"""Markdown into paragraphs, leniently: an indent is no code, and a dash opens speech."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from inkreel.manuscripts import limits
from inkreel.manuscripts.labels import LabelKind, read_label
from inkreel.manuscripts.lines import clean, ends_sentence, is_capitalised, is_scene_break
from inkreel.manuscripts.parsed_file import Block, BlockRole, ParsedFile, clean_runs
from inkreel.manuscripts.readers.emphasis import with_literal_stars
from inkreel.manuscripts.readers.hard_wraps import Layout, measure_layout, paragraphs_of, unwrap
from inkreel.manuscripts.readers.markdown_extensions import MARKUP, without_extensions
from inkreel.manuscripts.readers.paragraphs import is_typed_table, text_or_break, typed_table
from inkreel.text.markup import StyledText

_ADDRESS = re.compile(
    r"(?i)[a-z]+://|mailto:|www\.|#|\.{0,2}/|[^.]+\.(?:md|x?html?|txt|pdf|png|jpe?g|gif|svg|webp)\b"
)
_ITEM = re.compile(r"\s*(?:[-+*]|\d{1,3}[.)])\s")
# `<I see it>` is no tag: attributes have values.
_TAG = re.compile(
    r"(?i)<(/?)(a|[biups]|em|cite|strong|div|span|center|su[bp]|small|big|font|img|ins|mark|[bh]r"
    r"|blockquote|section|figure|figcaption|h[1-6]|[uo]l|li|table|thead|tbody|t[rdh])"
    r"""(?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'>]+))*\s*/?>"""
)
_ENTITY = re.compile(r"&#?\w+;")
_STYLE_TAGS = {"i": "em", "em": "em", "cite": "em", "b": "strong", "strong": "strong"}


def read_markdown(text: str, name: str) -> ParsedFile:
    depths = (marks.count(">") for marks in re.findall(r"(?m)^[> \t]+", text))
    limits.check_nesting(name, max(depths, default=0))
    text = clean(text).replace("\f", "\n") + "\n"
    # `<Mark>` is a name, unless a `</mark>` closes it.
    closed = {name.lower() for name in re.findall(r"</(\w+)>", text)} | {"br", "hr", "img"}
    text = _TAG.sub(
        lambda t: t[0] if t[2].islower() or t[2].lower() in closed else f"&lt;{t[0][1:]}", text
    )
    untagged = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub(" ", text))
    parsed = ParsedFile(source=[untagged])
    text = without_extensions(text, parsed)
    text = re.sub(r"(?im)^<h([1-6])\b[^<>]*>(.*)</h\1> *$", _as_heading, text)
    text = re.sub(r"(?m)^[^\S\n]*(#{1,6})[^\S\n]+(?=\S)", r"\1 ", text)
    text = re.sub(r"(?m)^(#{1,6})(?=[^\W\d_]{2}.*)(.{1,80})$", _spaced_heading, text)
    text = re.sub(r"(?im)^<hr\b[^<>]*> *$", "\n***\n", text)
    parser = _Parser("commonmark", {"maxNesting": limits.MAX_NESTING + 10, "store_labels": True})
    parser.disable(["code", "list", "html_block", "fence"])
    definitions: dict[str, Any] = {}
    tokens: list[Token] = []
    parser.block.parse(text, parser, definitions, tokens)
    for label, link in definitions.get("references", {}).items():
        parsed.skip(MARKUP, f"{label} {link['href']} {link['title']}")

    def read_inline(source: str) -> Block:
        inline = parser.parseInline(with_literal_stars(source), definitions)[0]
        return _block(inline.children or [], parsed)

    groups = [_lines(token) for token in tokens if token.type == "inline"]
    layout = measure_layout([group for group in groups if group])
    by_line = _has_line_per_paragraph(tokens, layout)
    for opening, token in pairwise([Token("", "", 0), *tokens]):
        if token.type == "hr":
            parsed.blocks.append(Block(role=BlockRole.BREAK))
        elif token.type == "inline" and is_typed_table(_lines(token)):
            parsed.blocks += typed_table(_lines(token), read_inline)
        elif token.type == "inline":
            for source, level in _sources(opening, _lines(token), layout, by_line):
                is_break = is_scene_break(source)
                block = Block((StyledText(source),)) if is_break else read_inline(source)
                if block.text:
                    block = replace(block, level=level, quoted=opening.level > 0)
                    parsed.blocks.append(text_or_break(block))
    return parsed


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Take only addresses for links, so that `[Ilka]: Hello` stays a line of the story."""
        return bool(_ADDRESS.match(url))

    def normalizeLink(self, url: str) -> str:
        """Keep an address as it was typed: it is only counted, never followed."""
        return url


def _as_heading(found: re.Match[str]) -> str:
    return f"{'#' * int(found[1])} {found[2]}"


def _spaced_heading(found: re.Match[str]) -> str:
    """Add the space to `#Chapter 1`, and leave a hashtag alone."""
    titled = found[1] != "#" or (" " in found[2] and is_capitalised(found[2]))
    heading = titled or read_label(found[2]).kind is not LabelKind.PLAIN
    return f"{found[1]} {found[2]}" if heading else found[0]


def _lines(token: Token) -> list[str]:
    lines = (re.sub(r"(?<!\\)\\$", "", line).rstrip() for line in token.content.split("\n"))
    return [line for line in lines if line]


def _has_line_per_paragraph(tokens: list[Token], layout: Layout) -> bool:
    """Tell a writer who presses Enter once from one who puts each sentence on its own line."""
    kinds = [token.type for token in tokens if token.nesting == 1 or token.type == "hr"]
    prose = [_lines(token) for above, token in pairwise(tokens) if above.type == "paragraph_open"]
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
        labelled = read_label(text).kind.has_number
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
        is_labelled = read_label(group[0].strip("*_")).kind is not LabelKind.PLAIN
        cut = by_line or layout.width or is_labelled
        for paragraph in paragraphs_of(group, layout) if cut else [group]:
            yield unwrap(paragraph, layout), 0
    if opening.type == "heading_open":
        yield "***", 0


def _block(tokens: list[Token], parsed: ParsedFile) -> Block:
    depth = {"em": 0, "strong": 0, "a": 0}
    runs: list[StyledText] = []
    linked_letters = 0
    for token in tokens:
        run = StyledText(token.content, depth["em"] > 0, depth["strong"] > 0)
        tag = _TAG.fullmatch(token.content) if token.type == "html_inline" else None
        name = tag[2].lower() if tag else ""
        if token.markup != "autolink":
            address = " ".join(str(token.attrs.get(key, "")) for key in ("href", "src", "title"))
            parsed.skip(MARKUP, token.meta.get("label", address))
        if token.tag in depth:
            depth[token.tag] += token.nesting
        elif tag and name in _STYLE_TAGS:
            style = _STYLE_TAGS[name]
            depth[style] = max(depth[style] + (-1 if tag[1] else 1), 0)
        elif token.tag == "br" or name in ("br", "td", "th", "li"):
            runs.append(replace(run, text="\n"))
        elif token.type == "image":
            parsed.skip("Picture captions", token.content)
        elif not tag:
            runs.append(run)
            linked_letters += len(run.text) if depth["a"] else 0
    return Block(clean_runs(runs), linked=2 * linked_letters > sum(len(run.text) for run in runs))
