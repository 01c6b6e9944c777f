"""The ways of getting from a ticket to a proposal. Each file here is one design."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic import Field

from resolver.agentic import Model, Registry, Run
from resolver.proposals import Proposal
from resolver.tickets import Ticket


@dataclass(frozen=True)
class Job:
    """All that a design is given. It reaches the shop only through `tools`."""

    ticket: Ticket
    model: Model
    tools: Registry
    run: Run = field(default_factory=Run)


Design = Callable[[Job], Proposal | None]


class Split(Proposal):
    """A ticket with one part for each order. Until they are merged, it escalates."""

    parts: dict[str, Design] = Field(exclude=True)


DESIGNS = [module.name for module in pkgutil.iter_modules(__path__)]
DEFAULT_DESIGN = "form"  # It measures best with a real model, and costs least.


def load_design(name: str) -> Design:
    design: Design = importlib.import_module(f"resolver.designs.{name}").propose
    return design
