"""Tell whether a learner's file parses."""

import re
import tomllib
import warnings


def syntax_error(path: str, content: bytes) -> str | None:
    """Where a Python or TOML file does not parse, if anywhere."""
    try:
        if path.endswith(".py"):
            with warnings.catch_warnings(action="ignore"):
                compile(content, path, "exec", dont_inherit=True)
        elif path.endswith(".toml"):
            tomllib.loads(content.decode("utf-8-sig"))
    except SyntaxError as error:
        # Python may quote the source. A bracket or a keyword is short; a key is not.
        why = re.sub(r"'[^' ]{9,}'", "'...'", error.msg).rstrip(".")
        end = "" if why.endswith("?") else "."
        return f"Line {error.lineno or 1} has a syntax error: {why}{end}"
    except (ValueError, RecursionError, MemoryError) as error:
        line = re.search(r"at line (\d+)", str(error))
        return f"{f'Line {line[1]}' if line else 'Its end'} has a syntax error."
    return None
