"""The models that `--model` can name."""

from collections.abc import Callable

from resolver.agentic import Model
from resolver.errors import UserError
from resolver.models.practice import PracticeModel

ModelForTrial = Callable[[int], Model]


def choose_model(name: str, record: str | None = None) -> ModelForTrial:
    """A function that gives the named model for trial 0, trial 1 and so on."""
    if name in ("practice", "gullible"):
        return lambda trial: PracticeModel(trial, gullible=name == "gullible")
    raise UserError(
        f"There is no model {name}. Choose practice, gullible, live or replay:NAME."
    )
