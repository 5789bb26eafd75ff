"""JSON schemas in the plain form that every server takes."""

from typing import Any

from pydantic import BaseModel

_BOUNDS = {"minItems", "maxItems", "minimum", "maximum", "maxLength"}
_KEYWORDS = {"type", "enum", "description", "properties", "items", *_BOUNDS}


def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    """Return a schema with no references, in which every field is required and no other allowed."""
    whole = shape.model_json_schema()

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if reference := node.get("$ref"):
            target = whole["$defs"][reference.rpartition("/")[2]]
            node = {**target, "description": None, **node}  # a class's docstring is not for models
        node = {key: value for key, value in node.items() if key in _KEYWORDS and value is not None}
        if "items" in node:
            node["items"] = plain(node["items"])
        if "properties" in node:
            node["properties"] = {name: plain(field) for name, field in node["properties"].items()}
            node |= {"required": list(node["properties"]), "additionalProperties": False}
        return node

    return plain({**whole, "description": None})


def without_bounds(schema: dict[str, Any]) -> dict[str, Any]:
    schema = {key: value for key, value in schema.items() if key not in _BOUNDS}
    if "items" in schema:
        schema["items"] = without_bounds(schema["items"])
    if fields := schema.get("properties"):
        schema["properties"] = {name: without_bounds(field) for name, field in fields.items()}
    return schema
