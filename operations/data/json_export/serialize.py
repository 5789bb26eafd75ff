"""Serialising rows as a file's records."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from sqlmodel import Session, select

from inkreel.assets import key_of
from models.tables import ClaimStatus
from operations.data.json_export.documents import Document, episode_folder, timestamp
from operations.data.json_export.table_mapping import Record, RecordTree, TableMapping

_TICK = timedelta(microseconds=1)


def rows_of(session: Session, mapping: TableMapping) -> list[Any]:
    return list(
        session.exec(select(mapping.table).filter_by(**mapping.fixed).order_by(mapping.table.id))
    )


def by_parent(mapping: TableMapping, rows: Sequence[Any]) -> dict[int | None, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[getattr(row, mapping.parent.column) if mapping.parent else None].append(row)
    return grouped


def creation_times(mapping: TableMapping, rows: Sequence[Any]) -> dict[int, datetime]:
    """Return, by id, when each row was made, which is how a moved or renamed one is known again.

    A coarse clock gives several siblings one moment, so those are set a microsecond apart.
    """
    found = {}
    for siblings in by_parent(mapping, rows).values():
        last = None
        for row in sorted(siblings, key=lambda row: (row.created_at, row.id)):
            found[row.id] = last = max(row.created_at, last + _TICK) if last else row.created_at
    return found


def serialize(
    session: Session,
    mappings: tuple[TableMapping, ...],
    chosen: Mapping[str, Sequence[Any]] | None = None,
) -> RecordTree:
    """Collect the rows as records, leaving out any whose required rows are left out.

    For a mapping named in `chosen`, only the rows given there are taken.
    """
    tree, packed = RecordTree(mappings), dict[tuple[str, int], Record]()
    linking = []
    for mapping in mappings:
        rows = rows_of(session, mapping)
        times = creation_times(mapping, rows)
        taken = (chosen or {}).get(mapping.name, rows)
        for row in sorted(taken, key=partial(_sort_key, mapping)):
            parent = mapping.parent and packed.get(_target(row, *mapping.parent))
            needed = (_target(row, *link) for n, link in mapping.links.items() if mapping.needs(n))
            if (mapping.parent and not parent) or any(
                target[1] is not None and target not in packed for target in needed
            ):
                continue
            values = {name: getattr(row, name) for name in mapping.columns}
            record = tree.add(mapping, parent, values | {"created_at": times[row.id]})
            packed[mapping.name, row.id] = record
            linking.append((record, row))
    for record, row in linking:
        record.links = {
            name: packed.get(_target(row, *link)) for name, link in record.mapping.links.items()
        }
        if getattr(row, "overruled_by", None) and not record.links["overruled_by"]:
            record.values["status"] = ClaimStatus.CONFIRMED  # what superseded it was deleted
        if own := record.values.get("own_pictures"):
            pictures = (packed.get(("pictures", entry)) or entry for entry in own)
            record.values["own_pictures"] = list(pictures)
        if folder := record.values.get("folder"):
            record.values["folder"] = episode_folder(folder)
    return tree


def as_json(tree: RecordTree, under: Record | None = None) -> Document:
    """Return the file's lists, or those inside a record, where empty ones are left out."""
    found: Document = {}
    for mapping in tree.mappings_under(under):
        records = [_record(tree, record) for record in (under or tree).lists.get(mapping.name, [])]
        if records or under is None:
            found[mapping.name] = records[0] if mapping.is_single else records
    return found


def content_key(tree: RecordTree) -> str:
    """Return a key of what the records say, the same in whichever version they were written.

    An earlier version lacks some fields and links, which then count as being at their defaults.
    """
    records = []
    for record in (record for mapping in tree.mappings for record in tree.of(mapping.name)):
        fields = record.mapping.table.model_fields
        values = {
            name: _value(value)
            for name, value in record.values.items()
            if value != fields[name].get_default(call_default_factory=True)
        }
        links = {name: target.address for name, target in record.links.items() if target}
        records.append((record.mapping.name, record.address, values, links))
    return key_of(sorted(records, key=lambda record: record[:2]))


def _record(tree: RecordTree, record: Record) -> Document:
    values = {name: _value(value) for name, value in record.values.items()}
    links = {name: target.address if target else None for name, target in record.links.items()}
    if own := record.values.get("own_pictures"):
        values["own_pictures"] = [
            {"picture": entry.address} if isinstance(entry, Record) else {"fault": str(entry)}
            for entry in own
        ]
    return values | links | as_json(tree, record)


def _value(value: Any) -> Any:
    if isinstance(value, datetime):
        return timestamp(value)
    if isinstance(value, str):  # a line each, so that a diff shows the paragraph that changed
        return value.split("\n") if "\n" in value else str(value)
    return _sorted(value)


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _sorted(value[name]) for name in sorted(value)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value


def _target(row: Any, column: str, mapping: str) -> tuple[str, Any]:
    return mapping, getattr(row, column)


def _sort_key(mapping: TableMapping, row: Any) -> tuple[Any, ...]:
    value = getattr(row, mapping.order) if mapping.order else None
    return (1, 0, row.id) if value is None else (0, value, row.id)
