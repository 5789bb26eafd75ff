"""JSON schemas in the plain form that every server takes."""

from collections.abc import Collection
from typing import Any

from pydantic import BaseModel

_UNDERSTOOD = {
    *("type", "enum", "description", "properties", "items"),
    *("minItems", "maxItems", "minimum", "maximum", "maxLength"),
}


def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    """Return a schema with no references, in which every field is required and no other allowed."""
    whole = shape.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if reference := node.get("$ref"):
            target = whole["$defs"][reference.rpartition("/")[2]]
            node = {**target, "description": None, **node}  # a class's docstring is not for models
        node = {
            word: value for word, value in node.items() if word in _UNDERSTOOD and value is not None
        }
        if "items" in node:
            node["items"] = plain(node["items"])
        if "properties" in node:
            node["properties"] = {name: plain(field) for name, field in node["properties"].items()}
            node |= {"required": list(node["properties"]), "additionalProperties": False}
        return node

    return plain({**whole, "description": None})


def without(schema: dict[str, Any], words: Collection[str]) -> dict[str, Any]:
    kept = {word: value for word, value in schema.items() if word not in words}
    if "items" in kept:
        kept["items"] = without(kept["items"], words)
    if "properties" in kept:
        kept["properties"] = {n: without(field, words) for n, field in kept["properties"].items()}
    return kept
