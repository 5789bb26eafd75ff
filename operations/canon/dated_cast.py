"""The cast as the story knows it at one chapter: no name or identity that a later one tells."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlmodel import Session

from inkreel.canon.duplicate_names import are_alike
from inkreel.canon.known_names import KnownNames, NameShortener, names_used_for, says_they_are_one
from models.queries.entities import Cast, entities_to_read
from models.queries.plans import WrittenChapter, books_of, told_before, told_in
from models.tables import Book, ChapterVersion, Claim, Entity, EntityKind

DESCRIBING = ("description", "look", "voice")


class DatedCast(Cast):
    """Its figures are copies, never saved. One that stands for an alias has a negative id."""

    def __init__(
        self,
        session: Session,
        book: Book,
        number: int,
        *,
        planned: str = "",
        entities: Sequence[Entity] | None = None,
        joins_disguises: bool = True,
    ) -> None:
        """The chapter's own text counts as told, and so does what is `planned` for it."""
        super().__init__([], book.language)
        rows = entities_to_read(session, book) if entities is None else entities
        so_far = told_before(session, book, number + 1)
        self._reached = {one.chapter.id for one in so_far}
        self._rows = {row.id: row for row in rows}
        self._row_ids: dict[int, list[int]] = {}
        self._figure_ids: dict[int, list[int]] = {}
        self._texts: dict[int, str] = {}
        self.shorten = NameShortener({}, book.language)
        figures = list(rows)
        if later := _told_after(session, book, number):
            figures = self._dated(session, so_far, later, planned)
        if joins_disguises:
            figures = self._joined(figures)
        for figure in figures:
            self.add(figure)

    def row_ids(self, figure_id: int) -> list[int]:
        """Return the stored entities whose claims and relations may be that figure's."""
        return self._row_ids.get(figure_id, [figure_id])

    def figure_id(self, row_id: int) -> int:
        return self._figure_ids.get(row_id, [row_id])[0]

    def subject_of(self, claim: Claim) -> int | None:
        """Return the id of the figure that a claim is told of, or None if that is not clear."""
        ids = [id_ for id_ in self._figure_ids.get(claim.entity_id, []) if id_ in self.by_id]
        if len(ids) < 2 or claim.chapter_id not in self._texts:
            return ids[0] if ids else self.figure_id(claim.entity_id)
        figures = [self.by_id[id_] for id_ in ids]
        owners = {name: f.id for f in figures for name in (*f.aliases, f.name)}
        text = self._texts[claim.chapter_id]
        meant = {owners[n] for n in names_used_for(claim.quote, text, list(owners), self.language)}
        return None if len(meant) > 1 else next(iter(meant), ids[0])

    def looks_in(self, description: str) -> tuple[str, ...]:
        """Return a picture's lines. An alias with no look of its own has its owner's."""
        looks = []
        for figure in self.named_in(description):
            if look := figure.look or self._rows[self.row_ids(figure.id)[0]].look:
                looks.append(f"{figure.name}: {look}")
        return tuple(looks)

    def _dated(
        self,
        session: Session,
        so_far: list[WrittenChapter],
        later: list[WrittenChapter],
        planned: str,
    ) -> list[Entity]:
        def text_of(one: WrittenChapter) -> str:
            return session.get_one(ChapterVersion, one.version_id).text

        self._texts = {one.chapter.id: text_of(one) for one in so_far}
        texts = [(self._texts[one.chapter.id], one.book.language) for one in so_far]
        told = KnownNames([*texts, (planned, self.language)])
        untold = KnownNames((text_of(one), one.book.language) for one in later)
        names = {row.id: _name_so_far(row, told, untold) for row in self._rows.values()}
        parts = {
            r.name: names[r.id] for r in self._rows.values() if names[r.id] not in ("", r.name)
        }
        self.shorten = NameShortener(parts, self.language)
        disguises = {row.name for row in self._rows.values() if row.same_as_id}
        notes = _notes_by_name([*so_far, *later])
        later_notes = [note for own in _notes_by_name(later).values() for note in own]
        figures: list[Entity] = []
        for row in self._rows.values():
            aliases = [alias for alias in row.aliases if alias not in disguises]
            apart = [a for a in aliases if self._is_apart(a, names[row.id] or row.name, untold)]
            own = [
                self._alias_figure(row, alias, -len(figures) - place, notes)
                for place, alias in enumerate(filter(told.known_as, apart), 1)
            ]
            if name := names[row.id]:
                others = [note for alias in apart for note in notes.get(alias.casefold(), [])]
                texts_so_far = _without(row, [*later_notes, *others])
                texts_so_far["description"] = self.shorten(texts_so_far["description"])
                # The whole name stays as an alias, since Arthur's notes may use it.
                kept = [alias for alias in (*aliases, row.name) if alias not in (*apart, name)]
                own.insert(0, _changed(row, name=name, aliases=kept, **texts_so_far))
            self._figure_ids[row.id] = [figure.id for figure in own] or [row.id]
            figures += own
        return figures

    def _is_apart(self, alias: str, name: str, untold: KnownNames) -> bool:
        """While later chapters use an alias that is unlike the name, one of them may reveal it."""
        return (
            not are_alike(alias, name)
            and untold.has_in_full(alias)
            and not any(
                says_they_are_one(text, [name], [alias], self.language)
                for text in self._texts.values()
            )
        )

    def _alias_figure(
        self, row: Entity, alias: str, id_: int, notes: dict[str, list[dict[str, Any]]]
    ) -> Entity:
        read = next(iter(notes.get(alias.casefold(), [])), {})
        self._row_ids[id_] = [row.id]
        texts = {field: read.get(field, "") for field in DESCRIBING}
        return Entity(id=id_, universe_id=row.universe_id, kind=row.kind, name=alias, **texts)

    def _joined(self, figures: list[Entity]) -> list[Entity]:
        """Fold each disguise that has fallen into its wearer."""
        by_id = {figure.id: figure for figure in figures}
        for disguise in figures:
            person = by_id.get(disguise.same_as_id or 0)
            if person and disguise.revealed_in_id in self._reached:
                also = f"Also known as {disguise.name}. {disguise.description}"
                by_id[person.id] = _changed(
                    person,
                    aliases=[*person.aliases, disguise.name, *disguise.aliases],
                    description=f"{person.description} {also}".strip(),
                )
                self._row_ids[person.id] = [*self.row_ids(person.id), disguise.id]
                self._figure_ids[disguise.id] = [person.id]
                del by_id[disguise.id]
        return list(by_id.values())


def _told_after(session: Session, book: Book, number: int) -> list[WrittenChapter]:
    books = [b for b in books_of(session, book.series_id) if b.position > book.position]
    own = [one for one in told_in(session, book) if (one.chapter.number or 0) > number]
    return own + [one for other in books if not other.archived for one in told_in(session, other)]


def _name_so_far(row: Entity, told: KnownNames, untold: KnownNames) -> str:
    """A name that no later chapter tells either is the author's own, and is given whole."""
    if row.name.islower() or told.has_in_full(row.name):
        return row.name
    is_told_later = untold.has_in_full(row.name) or any(
        not told.has_as_a_name(word) for word in untold.names_in(row.name)
    )
    if not is_told_later:
        return row.name
    if row.kind is EntityKind.CHARACTER and (part := told.known_as(row.name)):
        return part
    return next((a for a in row.aliases if are_alike(a, row.name) and told.has_in_full(a)), "")


def _notes_by_name(chapters: Iterable[WrittenChapter]) -> dict[str, list[dict[str, Any]]]:
    """Return what Arthur has read of each figure, the earliest first."""
    notes: dict[str, list[dict[str, Any]]] = {}
    for reading in (one.reading for one in chapters if one.reading):
        for figure in reading.figures:
            notes.setdefault(figure["name"].casefold(), []).append(figure)
    return notes


def _without(row: Entity, notes: Sequence[dict[str, Any]]) -> dict[str, str]:
    """Merging two entities joins their texts. Take out again the halves that came from `notes`."""
    texts = {field: getattr(row, field) for field in DESCRIBING}
    for field in filter(texts.get, DESCRIBING):
        for half in (note[field] for note in notes if note.get(field)):
            texts[field] = texts[field].removesuffix(f" {half}").removeprefix(f"{half} ")
    return texts


def _changed(row: Entity, **changes: Any) -> Entity:
    if all(getattr(row, field) == value for field, value in changes.items()):
        return row
    return Entity(**{field: getattr(row, field) for field in Entity.model_fields} | changes)
