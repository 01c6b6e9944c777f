"""The check before a call: what the model is shown, and what it may send."""

import math
from copy import deepcopy
from itertools import islice

from jsonschema import ValidationError  # type: ignore[import-untyped]
from referencing.exceptions import Unresolvable

from guarded_host.allow_list import ToolRule
from guarded_host.errors import HostError
from guarded_host.remote_tool import Json
from guarded_host.validation import check_keywords, compile_schema
from resolver.agentic import ErrorKind, ToolError

# Pydantic's words, so that a model is told the same as by the project's own tools.
WORDS = {
    "type": "Input should be a valid {}",
    "pattern": "String should match pattern '{}'",
    "minimum": "Input should be greater than or equal to {}",
    "maximum": "Input should be less than or equal to {}",
    "maxLength": "String should have at most {} characters",
}


def shown_schema(published: Json, rule: ToolRule) -> Json:
    """The schema that the model is shown, made from the one that the server published.

    Arguments in `rule.given` are gone from "properties" and from "required". Each
    entry of `rule.tighten` is merged into its argument. No other argument is
    allowed. `published` itself is not changed.
    """
    schema = deepcopy(published)
    properties = schema.setdefault("properties", {})
    for name in rule.given:
        properties.pop(name, None)
    for name, rules in rule.tighten.items():
        properties[name] |= rules
    required = [name for name in schema.pop("required", []) if name not in rule.given]
    if required:
        schema["required"] = required
    schema["additionalProperties"] = False
    return schema


class ArgumentCheck:
    def __init__(self, name: str, published: Json, rule: ToolRule) -> None:
        compile_schema(published, f"The input schema of {name}")
        check_rule(name, published, rule)
        self.name = name
        self.schema = shown_schema(published, rule)
        schemas = [self.schema]
        if rule.tighten:  # The server's rules still hold, so ours can never loosen.
            untightened = rule.model_copy(update={"tighten": {}})
            schemas.append(shown_schema(published, untightened))
        self._validators = [compile_schema(s, f"tighten of {name}") for s in schemas]

    def check(self, arguments: Json) -> None:
        """Raise a ToolError that names the first few bad arguments, if any."""
        problems = [
            f"{name[:40]}: Extra inputs are not permitted"
            for name in arguments
            if name not in self.schema["properties"]
        ]
        problems += [
            f"{name}: Field required"
            for name in self.schema.get("required", ())
            if name not in arguments
        ]
        if not finite(arguments):
            problems.append("NaN and Infinity are not JSON")
        try:
            for validator in self._validators:
                for error in islice(validator.iter_errors(arguments), 10):
                    if error.path or not problems:  # The rest were named above.
                        problems.append(describe(error))
        except (Unresolvable, RecursionError):
            raise ToolError(f"The schema of {self.name} cannot be checked.") from None
        if problems:
            first = "; ".join(list(dict.fromkeys(problems))[:3])
            message = f"Invalid arguments for {self.name}: {first}"
            raise ToolError(message, ErrorKind.INVALID)


def check_rule(name: str, published: Json, rule: ToolRule) -> None:
    """A rule about an argument that is not there would protect nothing."""
    properties = published.get("properties", {})
    for argument in [*rule.given, *rule.tighten]:
        if not isinstance(properties.get(argument), dict):
            raise HostError(
                f"The allow-list names the argument {argument} of {name}, but the "
                f"server describes only: {', '.join(properties) or 'none'}."
            )
    for argument, rules in rule.tighten.items():
        if argument in rule.given:
            raise HostError(f"{argument} of {name} is given, so do not tighten it.")
        compile_schema(rules, f"tighten.{argument} of {name}")
        check_keywords(rules, f"tighten.{argument} of {name}")


def finite(value: object) -> bool:
    """NaN is neither above a maximum nor below a minimum, so it would pass both."""
    if isinstance(value, dict | list):
        return all(map(finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)


def describe(error: ValidationError) -> str:
    """Name the place and the rule. The value is left out: it may be long."""
    place = ".".join(map(str, error.absolute_path))[:40] or "the whole"
    words = WORDS.get(str(error.validator), f"Input should fit {error.validator} {{}}")
    return f"{place}: {words.format(error.validator_value)[:100]}"
