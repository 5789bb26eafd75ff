"""How a table's rows map to a file's records, and are matched in another workspace."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple


class Reference(NamedTuple):
    """A reference, which a file gives as an address such as `low-tide/3`."""

    column: str
    mapping: str
    """The name of the mapping that it refers to."""


@dataclass(frozen=True, eq=False)
class TableMapping:
    name: str
    """Of the list that holds such records."""
    table: Any
    noun: str
    fields: str
    """Column names, with spaces between, as in the other strings here."""
    matches: tuple[str, ...] = ("",)
    """Sets of fields or links that make two records the same one, the surest first.
    The default is for a table with one row to a parent."""
    label: str = ""
    """The field that names it in an address."""
    parent: Reference | None = None
    links: Mapping[str, Reference] = field(default_factory=dict)
    order: str = ""
    """Beyond these fields, records keep the order in which they were made."""
    unique: tuple[str, ...] = ()
    """Sets of fields that no two records of one list share."""
    only_when_new: str = ""
    """Fields that only a new row takes. A difference in them is no conflict."""
    versions: str = ""
    """Fields that hold the number of one of the chapter's versions."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """Values that all its rows have. The table's other rows do not travel."""
    newest_is_current: bool = False
    """Whether the last record is the present state, and the others are its history."""
    deletes_missing: bool = False
    """Whether a row that the file's list lacks has to go."""
    is_reference_only: bool = False
    """Whether its records only name rows that the workspace must have already."""

    @property
    def columns(self) -> list[str]:
        return [*self.fields.split(), "created_at"]

    @property
    def is_single(self) -> bool:
        return self.matches == ("",)

    def only(self, fields: str, links: str = "", **changes: Any) -> "TableMapping":
        kept = {name: self.links[name] for name in links.split()}
        return replace(self, fields=fields, links=kept, **changes)

    def without(self, fields: str, **changes: Any) -> "TableMapping":
        kept = (name for name in self.fields.split() if name not in fields.split())
        return self.only(" ".join(kept), " ".join(self.links), **changes)

    def reference_only(self, fields: str, **changes: Any) -> "TableMapping":
        return self.only(fields, is_reference_only=True, **changes)

    def needs(self, link: str) -> bool:
        """Say whether a row makes no sense without the row that this link names."""
        keys = self.table.__table__.columns[self.links[link].column].foreign_keys
        return any(key.ondelete == "CASCADE" for key in keys)


@dataclass(eq=False)
class Record:
    mapping: TableMapping
    parent: "Record | None"
    values: dict[str, Any]
    address: str = ""
    links: dict[str, "Record | None"] = field(default_factory=dict)
    lists: dict[str, list["Record"]] = field(default_factory=dict)

    @property
    def description(self) -> str:
        return f"{self.mapping.noun} {self.address}"

    @property
    def chapter(self) -> "Record | None":
        """The chapter whose versions its version numbers count."""
        if self.mapping.name == "chapters":
            return self
        return self.links.get("chapter") or (self.parent and self.parent.chapter)


class RecordTree:
    """The records of one file. Mappings come after their parents, and after what they need."""

    def __init__(self, mappings: tuple[TableMapping, ...]) -> None:
        self.mappings = mappings
        self.lists: dict[str, list[Record]] = {}
        self.records: dict[str, dict[str, Record]] = {mapping.name: {} for mapping in mappings}
        """By mapping and address."""

    def mappings_under(self, record: Record | None) -> list[TableMapping]:
        name = record and record.mapping.name
        return [
            mapping
            for mapping in self.mappings
            if (mapping.parent and mapping.parent.mapping) == name
        ]

    def of(self, name: str) -> list[Record]:
        return list(self.records.get(name, {}).values())

    def add(self, mapping: TableMapping, parent: Record | None, values: dict[str, Any]) -> Record:
        label = "" if mapping.is_single else values.get(mapping.label or "created_at")
        if label is None:  # a chapter that was taken out of its book
            label = "out"
        elif not mapping.label and label:
            label = f"{label:%Y-%m-%d}"
        plain = "/".join(filter(None, [parent.address if parent else "", str(label)]))
        address, count, known = plain, 1, self.records[mapping.name]
        while address in known:
            count += 1
            address = f"{plain}~{count}"
        known[address] = record = Record(mapping, parent, values, address)
        (parent or self).lists.setdefault(mapping.name, []).append(record)
        return record
