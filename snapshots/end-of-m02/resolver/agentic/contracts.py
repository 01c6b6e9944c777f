"""The checks that stand between a model's request and a tool's function."""

from pydantic import ValidationError

from .results import ErrorKind, ToolError, ToolResult
from .size import fit
from .tool import Tool

LONGEST_ARGUMENTS = 10_000  # Characters. Real calls need a few hundred at most.
ATTEMPTS = 3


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


def check_result(tool: Tool, value: object) -> ToolResult:
    """The result contract. Only the declared fields leave, within the size limit."""
    declared = tool.result.validate_python(value, from_attributes=True)
    return fit(tool.result.dump_python(declared, mode="json"))


def classify(tool: Tool, error: BaseException) -> ToolError:
    """The error contract. Say which kind of error this is, in words fit for a model.

    A ToolError stays as it is. A timeout is transient for a read, but uncertain for
    a write. Anything else is a fault in the tool: it is uncertain, and its own
    message, which may hold secrets, is left out.
    """
    if isinstance(error, ToolError):
        return error
    if isinstance(error, TimeoutError):
        kind = ErrorKind.UNCERTAIN if tool.writes else ErrorKind.TRANSIENT
        return ToolError(f"{tool.name} did not answer in time.", kind)
    message = f"{tool.name} failed with {type(error).__name__}."
    return ToolError(message, ErrorKind.UNCERTAIN)


def call_tool(tool: Tool, text: str) -> ToolResult:
    """Run a tool inside its contracts. Only a transient error is tried again."""
    for _ in range(ATTEMPTS):
        try:
            return check_result(tool, tool.function(**check_arguments(tool, text)))
        except (Exception, SystemExit) as error:
            result = ToolResult(error=classify(tool, error))
        if result.kind is not ErrorKind.TRANSIENT:
            break
    return result


def invalid(tool: Tool, problem: str) -> ToolError:
    return ToolError(f"Invalid arguments for {tool.name}: {problem}", ErrorKind.INVALID)


def describe(error: ValidationError) -> str:
    """Name the first few bad fields, briefly, so that the model can fix its call."""
    problems = []
    for each in error.errors()[:3]:
        name = ".".join(map(str, each["loc"]))[:40]
        problems.append(f"{name}: {each['msg']}" if name else each["msg"])
    return "; ".join(problems)
