"""From rows to a file's records."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, select

from inkreel.assets import key_of
from models.tables import ClaimStatus
from operations.data.json_export import paths
from operations.data.json_export.documents import Document, stamp
from operations.data.json_export.table_mapping import Record, RecordTree, TableMapping

_TICK = timedelta(microseconds=1)


def rows_of(session: Session, shape: TableMapping) -> list[Any]:
    return list(session.exec(select(shape.table).filter_by(**shape.fixed).order_by(shape.table.id)))


def by_parent(shape: TableMapping, rows: Sequence[Any]) -> dict[int | None, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[getattr(row, shape.parent.column) if shape.parent else None].append(row)
    return grouped


def moments(shape: TableMapping, rows: Sequence[Any]) -> dict[int, datetime]:
    """Return, by id, when each row was made, which is how a moved or renamed one is known again.

    A coarse clock gives several siblings one moment, so those are set a microsecond apart.
    """
    found = {}
    for siblings in by_parent(shape, rows).values():
        last = None
        for row in sorted(siblings, key=lambda row: (row.created_at, row.id)):
            found[row.id] = last = max(row.created_at, last + _TICK) if last else row.created_at
    return found


def pack(
    session: Session,
    shapes: tuple[TableMapping, ...],
    chosen: Mapping[str, Sequence[Any]] | None = None,
) -> RecordTree:
    """For a shape named in `chosen`, only those rows go. A row goes only with those it needs."""
    tree, packed = RecordTree(shapes), dict[tuple[str, int], Record]()
    linking = []
    for shape in shapes:
        every = rows_of(session, shape)
        made = moments(shape, every)
        for row in sorted((chosen or {}).get(shape.name, every), key=lambda r: _place(shape, r)):
            parent = shape.parent and packed.get(_target(row, *shape.parent))
            needed = (_target(row, *link) for n, link in shape.links.items() if shape.needs(n))
            if (shape.parent and not parent) or any(
                target[1] is not None and target not in packed for target in needed
            ):
                continue
            values = {name: getattr(row, name) for name in shape.columns}
            record = tree.add(shape, parent, values | {"created_at": made[row.id]})
            packed[shape.name, row.id] = record
            linking.append((record, row))
    for record, row in linking:
        record.links = {
            name: packed.get(_target(row, *link)) for name, link in record.shape.links.items()
        }
        if getattr(row, "overruled_by", None) and not record.links["overruled_by"]:
            record.values["status"] = ClaimStatus.CONFIRMED  # what superseded it was deleted
        if own := record.values.get("own_pictures"):
            pictures = (packed.get(("pictures", entry)) or entry for entry in own)
            record.values["own_pictures"] = list(pictures)
        if folder := record.values.get("folder"):
            record.values["folder"] = paths.episode_folder(folder)
    return tree


def as_json(tree: RecordTree, under: Record | None = None) -> Document:
    """Empty lists inside a record are left out, to keep the file short."""
    found: Document = {}
    for shape in tree.shapes_under(under):
        records = [_record(tree, record) for record in (under or tree).lists.get(shape.name, [])]
        if records or under is None:
            found[shape.name] = records[0] if shape.is_single else records
    return found


def content_key(tree: RecordTree) -> str:
    """Return a key of what the records say, the same in whichever version they were written.

    An earlier version lacks some fields and links, which then count as being at their defaults.
    """
    records = []
    for record in (record for shape in tree.shapes for record in tree.of(shape.name)):
        fields = record.shape.table.model_fields
        values = {
            name: _value(value)
            for name, value in record.values.items()
            if value != fields[name].get_default(call_default_factory=True)
        }
        links = {name: target.address for name, target in record.links.items() if target}
        records.append((record.shape.name, record.address, values, links))
    return key_of(sorted(records, key=lambda record: record[:2]))


def _record(tree: RecordTree, record: Record) -> Document:
    values = {name: _value(value) for name, value in record.values.items()}
    links = {name: _address(target) for name, target in record.links.items()}
    if own := record.values.get("own_pictures"):
        values["own_pictures"] = [
            {"picture": entry.address} if isinstance(entry, Record) else {"fault": str(entry)}
            for entry in own
        ]
    return values | links | as_json(tree, record)


def _value(value: Any) -> Any:
    if isinstance(value, datetime):
        return stamp(value)
    if isinstance(value, str):  # a line each, so that a diff shows the paragraph that changed
        return value.split("\n") if "\n" in value else str(value)
    return _sorted(value)


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _sorted(value[name]) for name in sorted(value)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value


def _address(record: Record | None) -> str | None:
    return record.address if record else None


def _target(row: Any, column: str, shape: str) -> tuple[str, Any]:
    return shape, getattr(row, column)


def _place(shape: TableMapping, row: Any) -> tuple[Any, ...]:
    value = getattr(row, shape.order) if shape.order else None
    return (1, 0, row.id) if value is None else (0, value, row.id)
