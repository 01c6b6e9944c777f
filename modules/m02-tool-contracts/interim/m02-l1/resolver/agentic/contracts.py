"""The checks that stand between a model's request and a tool's function."""

from pydantic import ValidationError

from .results import ToolError
from .tool import Tool

LONGEST_ARGUMENTS = 10_000  # Characters. Real calls need a few hundred at most.


def check_arguments(tool: Tool, text: str) -> dict[str, object]:
    """The input contract. Return the arguments that `text` gives, and no others.

    Raise `invalid(tool, problem)` if the text is too long, is not JSON, or does not
    fit `tool.arguments`. Nothing is repaired or guessed.
    """
    if len(text) > LONGEST_ARGUMENTS:
        raise invalid(tool, f"longer than {LONGEST_ARGUMENTS} characters")
    try:
        parsed = tool.arguments.model_validate_json(text)
    except ValidationError as error:
        raise invalid(tool, describe(error)) from None
    return {name: getattr(parsed, name) for name in parsed.model_fields_set}


def invalid(tool: Tool, problem: str) -> ToolError:
    return ToolError(f"Invalid arguments for {tool.name}: {problem}")


def describe(error: ValidationError) -> str:
    """Name the first few bad fields, briefly, so that the model can fix its call."""
    problems = []
    for each in error.errors()[:3]:
        name = ".".join(map(str, each["loc"]))[:40]
        problems.append(f"{name}: {each['msg']}" if name else each["msg"])
    return "; ".join(problems)
