"""The models that `--model` can name."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from resolver.agentic import Model
from resolver.errors import UserError

if TYPE_CHECKING:
    from resolver.models.live import LiveModel
    from resolver.models.practice import PracticeModel as PracticeModel

ModelForTrial = Callable[[int], Model]


def choose_model(name: str, record: str | None = None) -> ModelForTrial:
    """A function that gives the named model for trial 0, trial 1 and so on."""
    if record is not None and name != "live":
        raise UserError("--record saves a live model's replies. Add --model live.")
    if name in ("practice", "gullible"):
        from resolver.models.practice import PracticeModel

        return lambda trial: PracticeModel(trial, gullible=name == "gullible")

    from resolver.models.recording import Recorder, Recording, Replay, Trials

    if name.startswith("replay:"):
        saved = Recording.find(name.removeprefix("replay:"))
        return Trials(lambda trial: Replay(saved, trial)).model
    if name == "live":
        live = live_model()
        model = as_set_up(live)
        if record is None:
            return Trials(lambda trial: model).model
        recording = Recording.start(record, live.settings.for_recording())
        return Trials(lambda trial: Recorder(model, recording, trial)).model
    raise UserError(
        f"There is no model {name}. Choose practice, gullible, live or replay:NAME."
    )


def live_model() -> "LiveModel":
    """The real model. Its packages are optional, so they are imported only here."""
    try:
        from resolver.models.live import LiveModel
        from resolver.models.settings import read_settings

        return LiveModel(read_settings())
    except ImportError as error:
        raise UserError(
            f"A live model needs the package {error.name}. To set one up: labs model\n"
            "Or, by hand, install it with:\n"
            "python -m pip install -r requirements-live.txt\n"
            "Then set OPENAI_BASE_URL and RESOLVER_MODEL, as .env.example shows."
        ) from None


def as_set_up(live: "LiveModel") -> Model:
    """The live model, held to one call or the answer a step if its settings say so."""
    from resolver.models.constrained import Constrained

    return Constrained(live) if live.settings.constrained else live


def __getattr__(name: str) -> object:
    """Gives PracticeModel only on request, because importing it imports the shop."""
    if name != "PracticeModel":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from resolver.models.practice import PracticeModel

    return PracticeModel
