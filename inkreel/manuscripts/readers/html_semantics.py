"""What an HTML element is for, as EPUB, ARIA and the usual converters' class names say it."""

import re

from inkreel.manuscripts.readers.xml_tree import Element, tag, text_of

_BY_TYPE = {
    "Footnotes": "footnote footnotes endnote endnotes rearnote rearnotes note notes annotation",
    "Page numbers": "pagebreak page-list pagelist",
    "Table of contents": "toc landmarks loi lot",
    "Front matter": "cover titlepage halftitlepage copyright-page dedication imprint seriespage "
    "other-credits contributors",
    "Back matter": "colophon acknowledgments bibliography index glossary",
}
_BY_CLASS = {
    "Footnotes": re.compile(r"(?:sd|_id|mso)?(?:foot|end)notes?(?:text|-?\d+)?|fn|sidenote|fnote"),
    "Page numbers": re.compile("page-?(?:num|no|number)|x-ebookmaker-pageno|pgnum|linenum"),
    "Running heads": re.compile("running-?head(?:er)?|page-?header|page-?footer"),
    "Picture captions": re.compile("(?:fig|image-?)?caption"),
    "Transcriber's notes": re.compile("transnote|tnote"),
    "Project Gutenberg header and licence": re.compile("pg-?boilerplate|pg-?header|pg-?footer"),
    "Authors' notes": re.compile(
        r"(?:\w+[-_])?authors?[-_]?notes?(?:[-_]\w+)*|fff_\w*(?:notes|summary)|wi_news"
    ),
    "Navigation links": re.compile(
        r"(?:post|chapter)[-_]nav(?:igation)?|nav-(?:links|previous|next|buttons)"
    ),
    "The web site's own text": re.compile(
        "sharedaddy|site-(?:header|footer)|comments-area|widget-area|fff_(?:title|log)page"
    ),
}
_BY_TAG = {
    "figcaption": "Picture captions",
    "svg": "Picture captions",
    "nav": "Navigation links",
    **dict.fromkeys(("template", "rt", "rp", "audio", "video"), "Hidden text"),
}
_WHAT_BY_TYPE = {name: what for what, names in _BY_TYPE.items() for name in names.split()}
_NOTE_MARK_CLASS = re.compile(
    r"fnanchor|noteref|(?:sd|mso)?(?:foot|end)note-?(?:ref\w*|anc\w*|link)"
)
_NOTE_MARK = re.compile(r"[\[({]?(?:\d{1,3}|[*†‡]{1,3})[\])}]?\.?|\[[A-Za-z]\]")
_BREAK_CLASS = re.compile(
    r"(?:scene|section|space|text|thought|orn(?:amental)?)[-_]?break|separator|asterism|dinkus|tb"
    r"|ornament|fleuron|divider|transition"
)
_DROP_CAP_CLASS = re.compile(r"drop-?_?caps?\w*|drop|initial|lettrine|first-?letter")
STORY_TYPES = {"chapter", "prologue", "epilogue", "part", "division", "volume", "bodymatter"}
ESSAY_TYPES = {"preface", "foreword", "introduction", "afterword", "appendix"}


def types_of(element: Element) -> set[str]:
    keys = ("role", "epub:type", "{http://www.idpf.org/2007/ops}type")
    values = [str(element.get(key, "")) for key in keys]
    return {name.rpartition(":")[2].removeprefix("doc-") for name in " ".join(values).split()}


def classes_of(element: Element) -> list[str]:
    return str(element.get("class", "")).lower().split()


def what_is_left_out(element: Element) -> str | None:
    """Return the name under which an element is skipped, if it is no part of the story."""
    if not element.attrib:
        return _BY_TAG.get(tag(element))
    if element.get("id") in ("preface", "afterword") and _is_archive_page(element):
        return "The web site's own text"
    types, classes = types_of(element), classes_of(element)
    if types & (STORY_TYPES - {"bodymatter"}):
        return None
    if element.get("role") == "note":
        types.discard("note")
    by_type = (_WHAT_BY_TYPE[name] for name in sorted(types) if name in _WHAT_BY_TYPE)
    by_class = (what for what, names in _BY_CLASS.items() if any(map(names.fullmatch, classes)))
    what = next(by_type, None) or next(by_class, None) or _BY_TAG.get(tag(element))
    if what in ("Page numbers", "Running heads") and len(text_of(element)) > 80:
        # A page marker left unclosed would take the page's text with it.
        return None
    return what


def _is_archive_page(element: Element) -> bool:
    """Say whether a preface or afterword is Archive of Our Own's tags or plea for comments."""
    return any("message" in classes_of(line) for line in element.iter("{*}p"))


def is_note_mark(element: Element) -> bool:
    """Say whether an element is the number or star that points to a note."""
    if tag(element) not in ("a", "sup", "span"):
        return False
    if "noteref" in types_of(element) or any(map(_NOTE_MARK_CLASS.fullmatch, classes_of(element))):
        return len(text_of(element)) < 12
    if tag(element) != "a" or "#" not in element.get("href", ""):
        return False
    text = text_of(element)
    raised = tag(element.getparent()) == "sup" or any(tag(child) == "sup" for child in element)
    to_note = re.search("(?i)note|fn|ftn|pozn|cmnt", element.get("href"))
    return bool(_NOTE_MARK.fullmatch(text) and (raised or to_note or not text[0].isdigit()))


def marks_a_break(element: Element) -> bool:
    return any(map(_BREAK_CLASS.fullmatch, classes_of(element)))


def is_drop_cap(element: Element) -> bool:
    return any(map(_DROP_CAP_CLASS.fullmatch, classes_of(element)))


def is_loose_drop_cap(element: Element) -> bool:
    """Say whether white space parts a drop cap from its word. Some letters are words themselves."""
    tail = element.tail or ""
    if not tail[:1].isspace() or not is_drop_cap(element):
        return False
    letter = text_of(element).lstrip("\"“‘'„")
    return len(letter) == 1 and letter not in ("AIO" if "\n" in tail[:2] else "AIOKSUVZ")
