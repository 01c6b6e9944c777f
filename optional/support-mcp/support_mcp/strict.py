"""Hold a tool call to the schema that the server published."""

from typing import Any

from jsonschema import Draft202012Validator  # type: ignore[import-untyped]

MAX_PROBLEMS = 5
MAX_NAME = 40


def argument_problems(schema: dict[str, Any], arguments: dict[str, Any]) -> list[str]:
    """Say what is wrong with the arguments. An empty list means that all is well.

    There is one line for each argument that is unknown, each one that is required
    but missing, and each rule that a value breaks. A line names the argument, cut
    to MAX_NAME characters. It never repeats a value: that may be long or private.
    """
    known = schema["properties"]
    problems = [
        f"{name[:MAX_NAME]}: no such argument"
        for name in arguments
        if name not in known
    ]
    for name in schema.get("required", []):
        if name not in arguments:
            problems.append(f"{name}: required")
    for error in Draft202012Validator(schema).iter_errors(arguments):
        if error.path:  # Errors with no path are the two kinds above.
            rule = f"{error.validator} {error.validator_value}"
            problems.append(f"{error.path[0]}: must fit {rule}")
    return problems


def refusal(tool: str, problems: list[str]) -> str:
    """One short message, however many things were wrong."""
    return f"Invalid arguments for {tool}: " + "; ".join(problems[:MAX_PROBLEMS])
