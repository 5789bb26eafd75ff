"""Writing a file's records over a workspace's rows, and noting all that this overwrites.

The caller holds the transaction, and so decides whether any of it stays.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlmodel import Session, select

from inkreel.errors import InvalidInput, NotFound
from inkreel.text.markup import count_words
from models.queries.books import chapters_of, put_in_order
from models.queries.series import books_of
from models.tables import Chapter, ChapterVersion, Episode, Series, SoundtrackTake
from models.tables.columns import now
from operations.data.json_export.serialize import by_parent, creation_times, rows_of
from operations.data.json_export.table_mapping import Record, RecordTree, TableMapping

BY_SYNC = "sync"
"""The origin of a version whose file gives none, as the one that a sync sends does not."""

_SHOWN_CHARACTERS = 50
_IN_WORDS = {
    "since": "the time it came out",
    "due_at": "the time it is scheduled for",
    "next_version": "the scheduled version",
}


class RecordMerger:
    """Pairs each record with a row, adds rows for the others, and then overwrites the fields."""

    def __init__(
        self, session: Session, tree: RecordTree, skipped: Collection[Record] = ()
    ) -> None:
        """Whatever needs a record that is `skipped` is skipped with it."""
        self.session, self.tree = session, tree
        self.rows: dict[Record, Any] = {}  # the row of each record that was matched or added
        self.added = Counter[str]()
        self.differences: list[str] = []
        self._skipped, self._new = set(skipped), set[Record]()
        self._new_version_numbers: dict[Record, int] = {}

    def write_records(self) -> None:
        """Merge all records. Chapters have their numbers only after `put_chapters_in_order`."""
        for mapping in self.tree.mappings:
            all_rows = rows_of(self.session, mapping)
            rows_by_parent, times = by_parent(mapping, all_rows), creation_times(mapping, all_rows)
            parents: list[Any] = self.tree.of(mapping.parent.mapping) if mapping.parent else [None]
            for parent in (p for p in parents if p is None or p in self.rows):
                rows = rows_by_parent.get(self.rows[parent].id if parent else None, [])
                self._merge_list(mapping, parent, rows, times)
            self.session.flush()
        for record, row in self.rows.items():
            if not record.mapping.is_reference_only:
                self._overwrite(record, row)
        self.session.flush()
        self._check_episodes()

    def put_chapters_in_order(self, taken_out: Collection[int] = ()) -> None:
        """Number the chapters. The file's come first, then those that only this workspace has."""
        for book in self.written("books"):
            listed = book.lists.get("chapters", [])
            placed = {*taken_out, *(self.rows[record].id for record in listed)}
            others = [c for c in chapters_of(self.session, self.rows[book]) if c.id not in placed]
            numbered = [record for record in listed if record.values["number"]]
            numbered.sort(key=lambda record: record.values["number"])
            order = [*(self.rows[record] for record in numbered), *others]
            for record in (record for record in listed if record not in self._new):
                self._note_difference(record, "number", record.values["number"])
            for number, other in enumerate(others, len(numbered) + 1):
                if other.number != number:
                    self.differences.append(
                        f"Chapter {book.address}/{other.number} is only here, and would be "
                        f"number {number}."
                    )
            put_in_order(self.session, self.rows[book], order)

    def put_books_in_order(self) -> None:
        """Number each series' books. Of two books with one place, the file's has it."""
        listed = {self.rows[record].id for record in self.written("books")}
        for series_id in self.session.exec(select(Series.id)).all():
            books = books_of(self.session, series_id)
            books.sort(key=lambda book: (book.position, book.id not in listed))
            for place, book in enumerate(books, 1):
                if book.position != place and book.id not in listed:
                    self.differences.append(
                        f"Book {book.slug} is only here, and would be number {place} of its series."
                    )
                book.position = place

    def written(self, name: str) -> list[Record]:
        """Return the records of that mapping that were written to rows."""
        return [r for r in self.tree.of(name) if r in self.rows and not r.mapping.is_reference_only]

    def _merge_list(
        self, mapping: TableMapping, parent: Record | None, rows: list[Any], times: dict[int, Any]
    ) -> None:
        """Match one parent's records with its rows, and add the rows that it lacks."""
        listed = (parent or self.tree).lists.get(mapping.name, [])
        records = list(filter(self._is_importable, listed))
        unmatched_rows = self._match(mapping, records, rows, times)
        unmatched = [record for record in records if record not in self.rows]
        if mapping.is_reference_only:
            if unmatched:
                raise NotFound(
                    f"The file is about {unmatched[0].description}, which this workspace lacks. "
                    "Import the bookstore's file first. Nothing was changed."
                )
            return
        if mapping.name == "versions":
            self._renumber(unmatched, records, rows)
        if mapping.name == "entries":
            self._retire_reworded(unmatched, unmatched_rows)
        for record in unmatched:
            self.rows[record] = self._add(record)
        if mapping.newest_is_current and rows and records:
            self._make_newest(records, rows[-1])
        if mapping.deletes_missing and parent:
            for row in unmatched_rows:
                label = f"/{getattr(row, mapping.label)}" if mapping.label else ""
                noun = mapping.noun.capitalize()
                self.differences.append(f"{noun} {parent.address}{label} is not in the file.")
                self.session.delete(row)

    def _is_importable(self, record: Record) -> bool:
        needed = (target for name, target in record.links.items() if record.mapping.needs(name))
        return record not in self._skipped and all(not t or t in self.rows for t in needed)

    def _match(
        self, mapping: TableMapping, records: list[Record], rows: list[Any], times: dict[int, Any]
    ) -> list[Any]:
        """Pair records with rows, and return the rows that are left."""
        unmatched_rows = {row.id: row for row in rows}
        for names in map(str.split, mapping.matches):
            candidates = defaultdict(list)
            columns = [mapping.links[n].column if n in mapping.links else n for n in names]
            for row in unmatched_rows.values():
                key = [times[row.id] if c == "created_at" else getattr(row, c) for c in columns]
                candidates[_key(key)].append(row)
            for record in (record for record in records if record not in self.rows):
                key = [record.values.get(name, self._id_of(record, name)) for name in names]
                if key != [None] and (found := candidates[_key(key)]):
                    self.rows[record] = unmatched_rows.pop(found.pop(0).id)
        if mapping.name == "sections":
            self._match_by_heading(records, unmatched_rows)
        return list(unmatched_rows.values())

    def _match_by_heading(self, records: list[Record], unmatched_rows: dict[int, Any]) -> None:
        """Pair sections by heading, as two workspaces may each have begun the same one."""
        edits = next(mapping for mapping in self.tree.mappings if mapping.name == "edits")
        headings = {edit.section_id: edit.heading for edit in rows_of(self.session, edits)}
        known = {(row.document, headings.get(row.id)): row.id for row in unmatched_rows.values()}
        for record in (r for r in records if r not in self.rows and r.lists.get("edits")):
            heading = record.lists["edits"][-1].values["heading"]
            if found := known.pop((record.values["document"], heading), None):
                self.rows[record] = unmatched_rows.pop(found)

    def _renumber(self, unmatched: list[Record], records: list[Record], rows: list[Any]) -> None:
        """A version never changes, so one whose number has other words here takes a new number."""
        taken = {row.number for row in rows}
        last = max([*taken, *(record.values["number"] for record in records)], default=0)
        for record in (record for record in unmatched if record.values["number"] in taken):
            self._new_version_numbers[record] = last = last + 1
            self.differences.append(
                f"Version {record.address} has other words here; the file's would be {last}."
            )

    def _retire_reworded(self, unmatched: list[Record], unmatched_rows: list[Any]) -> None:
        live = {r.values["identifier"]: r for r in unmatched if not r.values.get("retired_at")}
        for row in (row for row in unmatched_rows if row.identifier in live and not row.retired_at):
            address = live[row.identifier].address
            self.differences.append(f"Wiki entry {address} has other words here.")
            row.retired_at = now()

    def _make_newest(self, records: list[Record], newest: Any) -> None:
        """The file's last record becomes the present state, and what was here is history."""
        last, content = records[-1], records[-1].mapping.matches[-1].split()
        is_same = all(getattr(newest, name) == last.values[name] for name in content)
        if not is_same:
            description = f"{last.mapping.noun} {last.parent.address if last.parent else ''}"
            self.differences.append(f"The {description} is another here.")
        if last not in self._new and (not is_same or self._new.intersection(records)):
            self._add(last).created_at = now()

    def _add(self, record: Record) -> Any:
        mapping = record.mapping
        values = {**mapping.fixed, **record.values, **self._links_of(record)}
        if mapping.parent and record.parent:
            values[mapping.parent.column] = self.rows[record.parent].id
        if mapping.table is Chapter:
            values["number"] = None
        if mapping.table is ChapterVersion:
            values["number"] = self._new_version_numbers.get(record, values["number"])
            values = {"origin": BY_SYNC, "words": count_words(values["text"]), **values}
        if mapping.table is Episode:
            # The folder is moved to wherever the episode belongs, so it must be no other's.
            others = select(Episode.id).filter_by(folder=values.get("folder"))
            if self.session.exec(others).first():
                values["folder"] = None
            values["own_pictures"] = None
        row = mapping.table(**values)
        self.session.add(row)
        self._new.add(record)
        self.added[mapping.name] += 1
        return row

    def _overwrite(self, record: Record, row: Any) -> None:
        """Write a record over its row. A new row gets its links to later rows here too."""
        mapping = record.mapping
        untouched = {"created_at", *mapping.only_when_new.split()}
        if mapping.table is Chapter:
            untouched.add("number")
        values = {name: value for name, value in record.values.items() if name not in untouched}
        versions = record.chapter.lists.get("versions", []) if record.chapter else []
        for name in filter(values.get, mapping.versions.split()):
            numbers_here = {v.values["number"]: self.rows[v].number for v in versions}
            values[name] = numbers_here.get(values[name], values[name])
        if own := values.get("own_pictures"):
            values["own_pictures"] = [e if isinstance(e, str) else self.rows[e].id for e in own]
        values |= self._links_of(record)
        changed = {name: value for name, value in values.items() if getattr(row, name) != value}
        if changed and record not in self._new:
            for name, value in changed.items():
                self._note_difference(record, name, value)
            if "revision" in mapping.table.model_fields and "revision" not in mapping.columns:
                row.revision += 1  # so that a save from a page that is open is refused
        row.sqlmodel_update(changed)

    def _links_of(self, record: Record) -> dict[str, int | None]:
        return {
            record.mapping.links[name].column: self._id_of(record, name) for name in record.links
        }

    def _id_of(self, record: Record, link: str) -> int | None:
        target = record.links.get(link)
        return self.rows[target].id if target in self.rows else None

    def _note_difference(self, record: Record, column: str, theirs: Any) -> None:
        ours = getattr(self.rows[record], column)
        links = {link.column: name for name, link in record.mapping.links.items()}
        what = _IN_WORDS.get(column, links.get(column, column).replace("_", " "))
        if column in links:
            self.differences.append(f"The {record.description} has another {what} here.")
        elif ours != theirs:
            self.differences.append(
                f"The {record.description} has {_brief(ours)} for {what} here, "
                f"and {_brief(theirs)} in the file."
            )

    def _check_episodes(self) -> None:
        for record in self.written("episode"):
            episode, version = self.rows[record], record.links["version"]
            assert version
            text = self.rows[version].text
            for scene in record.lists.get("scenes", []):
                if scene.values["text"].strip() not in text:
                    raise InvalidInput(
                        f"The {scene.description} is not cut from the text that its chapter has "
                        "here. Import the bookstore's file that goes with it. Nothing was changed."
                    )
            takes = select(SoundtrackTake.number).filter_by(episode_id=episode.id)
            episode.takes_made = max([episode.takes_made, *self.session.exec(takes)])


def _key(values: list[Any]) -> tuple[Any, ...]:
    return tuple(tuple(value) if isinstance(value, list) else value for value in values)


def _brief(value: Any) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S %Z}".strip()
    text = " ".join(str(value).split())
    text = text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"
    return f"“{text}”" if isinstance(value, str) else text
