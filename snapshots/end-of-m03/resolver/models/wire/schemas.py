"""Puts an answer's schema in the form that providers enforce, and tests an answer."""

import json
from typing import Any

from resolver.agentic.messages import Schema

KEPT = ("type", "enum", "const", "pattern", "description", "additionalProperties")
DROPPED = ("title", "default", "required", "discriminator")
TYPES = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}


def strict(schema: Schema) -> Schema:
    """A copy in which every field is required, and no other field is allowed.

    Providers refuse bounds such as maxLength, so those become words in the
    description. The code that reads the answer still enforces them.
    """
    copy: Schema = {}
    bounds = []
    for key, value in schema.items():
        if key in ("properties", "$defs"):
            copy[key] = {name: strict(each) for name, each in value.items()}
        elif key in ("anyOf", "oneOf"):
            copy["anyOf"] = [strict(each) for each in value]
        elif key == "items" and isinstance(value, dict):
            copy[key] = strict(value)
        elif key in KEPT or key == "$ref":
            copy[key] = value
        elif key not in DROPPED:
            bounds.append(f"{key}: {json.dumps(value)}")
    if "$ref" in copy:  # OpenAI allows no description beside a reference.
        return {key: copy[key] for key in ("$ref", "$defs") if key in copy}
    if bounds:
        copy["description"] = " ".join([copy.get("description", ""), *bounds]).strip()
    if "properties" in copy:
        copy |= {"required": list(copy["properties"]), "additionalProperties": False}
    return copy


def is_closed(schema: Schema) -> bool:
    """False if some part may hold anything, as dict[str, Any] may.

    Strict mode has no way to say so. To close such a part would force it to be empty.
    """
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    inner += schema.get("anyOf", [])
    if schema.get("type") == "array":
        inner.append(schema.get("items", {}))
    if schema.get("type") == "object" and "properties" not in schema:
        return False
    typed = schema.keys() & {"type", "enum", "const", "anyOf", "$ref"}
    return bool(typed) and all(map(is_closed, inner))


def has_shape(text: str, schema: Schema) -> bool:
    """Whether the text is JSON with the fields, types and choices of the schema."""
    try:
        return fits(json.loads(text), schema, schema.get("$defs", {}))
    except (ValueError, RecursionError):
        return False


def fits(value: Any, schema: Schema, named: Schema) -> bool:
    if "$ref" in schema:
        return fits(value, named.get(schema["$ref"].split("/")[-1], {}), named)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return any(fits(value, choice, named) for choice in choices)
    if value not in schema.get("enum", [schema.get("const", value)]):
        return False
    if type(value) not in TYPES.get(str(schema.get("type")), [type(value)]):
        return False
    if isinstance(value, list):
        return all(fits(item, schema.get("items") or {}, named) for item in value)
    if isinstance(value, dict):
        fields = schema.get("properties", {})
        return value.keys() >= set(schema.get("required", [])) and all(
            fits(value[name], fields[name], named) for name in value.keys() & fields
        )
    return True
