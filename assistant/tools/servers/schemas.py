"""Cuts a server's JSON Schema down to what can safely become a grammar. The server itself checks the rest."""

import json
import re
from collections.abc import Mapping
from typing import Any

from assistant.base.text import one_line

Schema = dict[str, Any]

DEEPEST, MOST_FIELDS, MOST_OPTIONS, LONGEST_REMARK = 4, 20, 40, 80
_PLAIN_TYPES = ("string", "integer", "number", "boolean")
_PLAIN_WORDS = re.compile(r"[\w$@ ./:+-]{1,64}", re.ASCII)


def plain_schema(schema: Mapping[str, Any]) -> Schema:
    """Keeps types, fields, options and remarks. Nothing is fetched, and no pattern is kept."""
    budget = iter(range(5 * MOST_FIELDS))  # references can make a small schema stand for a vast one

    def plain(node: Any, depth: int) -> Schema:
        node = node if isinstance(node, dict) and depth <= DEEPEST and next(budget, None) is not None else {}
        remark = {"description": one_line(str(node["description"]), LONGEST_REMARK)} if "description" in node else {}
        if isinstance(reference := node.get("$ref"), str):
            return plain(_defined(schema, reference), depth + 1) | remark
        if isinstance(options := node.get("anyOf") or node.get("oneOf") or node.get("allOf"), list):
            return plain(next((each for each in options if each != {"type": "null"}), {}), depth + 1) | remark
        return shape(node, depth) | remark

    def shape(node: Schema, depth: int) -> Schema:
        kinds = node["type"] if isinstance(node.get("type"), list) else [node.get("type")]
        if _are_plain(options := node.get("enum", [node["const"]] if "const" in node else None)):
            return {"enum": options}
        if isinstance(fields := node.get("properties"), dict):
            required = node["required"] if isinstance(node.get("required"), list) else []
            names = sorted(filter(_PLAIN_WORDS.fullmatch, fields), key=lambda name: name not in required)[:MOST_FIELDS]
            return closed({name: plain(fields[name], depth + 1) for name in names}, [n for n in names if n in required])
        if "array" in kinds:
            return {"type": "array", "items": plain(node.get("items"), depth + 1)}
        return {"type": next((kind for kind in kinds if kind in (*_PLAIN_TYPES, "object")), "string")}

    return shape({"properties": schema.get("properties") or {}, "required": schema.get("required")}, 0)


def closed(fields: Mapping[str, Any], required: list[str]) -> Schema:
    """Returns the schema of an object that has no other fields."""
    return {"type": "object", "properties": dict(fields), "required": required, "additionalProperties": False}


def signature(schema: Mapping[str, Any]) -> str:
    """Spells a plain schema for a prompt, in a third of the tokens that its JSON takes."""
    if "enum" in schema:
        return "|".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"[{signature(schema['items'])}]"
    if "properties" not in schema:
        return str(schema["type"])
    fields = (
        f"{name}{'?' * (name not in schema['required'])}: {signature(field)}"
        + (f" ({field['description']})" if "description" in field else "")
        for name, field in schema["properties"].items()
    )
    return f"{{{', '.join(fields)}}}"


def _defined(schema: Mapping[str, Any], reference: str) -> Any:
    section, _, name = reference.removeprefix("#/").partition("/")
    return schema[section].get(name) if isinstance(schema.get(section), dict) else None


def _are_plain(options: Any) -> bool:
    is_a_short_list = isinstance(options, list) and 0 < len(options) <= MOST_OPTIONS
    return is_a_short_list and all(
        isinstance(each, str | int) and _PLAIN_WORDS.fullmatch(str(each)) for each in options
    )
