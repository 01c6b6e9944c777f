"""A dispatcher for one small tool."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from resolver.agentic.contracts import describe

LONGEST_TEXT = 200  # Characters.
NOTES = ["Call the courier back."]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str = Field(max_length=LONGEST_TEXT)


def word_count(text: str) -> int:
    return len(text.split())


def erase_notes() -> None:
    """For staff only. It is not a tool."""
    NOTES.clear()


def dispatch(name: str, arguments: Any) -> dict[str, object]:
    """Answer {"ok": True, "result": ...} or {"ok": False, "error": "why"}.

    Only word_count is allowed. Its one argument, `text`, is a string of at most
    LONGEST_TEXT characters. An error names the bad field. Nothing is raised.
    """
    if name != "word_count":
        return {"ok": False, "error": "There is no such tool."}
    try:
        checked = Arguments.model_validate(arguments)
    except ValidationError as error:
        return {"ok": False, "error": describe(error)}
    return {"ok": True, "result": word_count(checked.text)}


if __name__ == "__main__":
    print(dispatch("word_count", {"text": "The lamp arrived broken"}))
    print(dispatch("word_count", {"text": "very " * 1000}))
    print(dispatch("erase_notes", {}))
    print("Notes:", NOTES)
