"""Turns recorded commands into the steps that the run viewer shows."""

import json
import textwrap
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from labs.site.runs import Event

MAX_TRACE_STEPS = 44


class Box(NamedTuple):
    """A labelled piece of text in a step."""

    label: str
    text: str
    folded: bool = False


@dataclass(frozen=True)
class Step:
    """One thing that happened, and who did it. Its first box matters most."""

    who: Literal["ticket", "model", "tool", "code", "person", "crash"]
    title: str
    says: str = ""
    boxes: list[Box] = field(default_factory=list)
    ok: bool = True
    tokens: int = 0

    @property
    def gist(self) -> tuple[str, str]:
        """Two runs part at the first step in which this differs."""
        return self.title, self.boxes[0].text if self.boxes else self.says


def story(events: list[Event]) -> list[Step]:
    """The steps of each command, in order."""
    return [step for event in events for step in _command(event)]


def _command(event: Event) -> list[Step]:
    command, output, trace = event["command"], event["output"], _trace(event["trace"])
    name = command.split()[0]
    typed = f"python {'' if name.endswith('.py') else '-m resolver '}{command}"
    if output is None:
        died = Step("crash", "The process dies", "It saves nothing more.")
        return [Step("person", command, typed), died]
    if name == "run" and "\nStop:" in output:  # The ticket, the trace, the outcome.
        _, title, text, *_ = output.splitlines()
        ticket = Step("ticket", title, typed, [Box("The customer wrote", text.strip())])
        outcome = Box("Output", output[output.index("\nStop:") :].strip())
        return [ticket, *trace, Step("code", "Outcome", boxes=[outcome])]
    printed = [Box("Output", _pretty(output.strip()))]
    if trace:
        return [
            Step("person", command, typed),
            *trace,
            Step("code", "Output", "", printed),
        ]
    return [Step("person", command, typed, printed)]


def _trace(trace: list[Event]) -> list[Step]:
    steps: list[Step] = []
    last: Event = {"messages": []}
    for step in trace[:MAX_TRACE_STEPS]:
        if "request" in step:
            steps.append(_model(step["request"], step["reply"], last))
            last = step["request"]
        elif call := step.get("call"):
            result = Box("Result", _pretty(step["shown"]))
            steps.append(
                Step("tool", call["name"], call["arguments"], [result], step["ok"])
            )
        else:
            title = textwrap.shorten(step["text"], 60, placeholder="...")
            says = step["text"] if title != step["text"] else "Our code decided this."
            steps.append(Step("code", title, says, ok=step["ok"]))
    if more := len(trace[MAX_TRACE_STEPS:]):
        steps.append(Step("code", f"{more} more steps", "They are not shown."))
    return steps


def _model(request: Event, reply: Event, last: Event) -> Step:
    """What it replied, and all that it saw. What it saw last time is kept short."""
    messages, tools = request["messages"], request["tools"]
    names = ", ".join(call["name"] for call in reply["calls"])
    boxes = [Box("It replies", _content(reply["text"], reply["calls"]))]
    again = [each for each in messages if each in last["messages"]]
    lost = [each for each in last["messages"] if each not in messages]
    for label, some in (("Sent again", again), ("No longer sent", lost)):
        if some:
            boxes.append(Box(f"{label}: {len(some)}", _first_words(some), True))
    for message in (each for each in messages if each not in again):
        text, role = _content(message["content"], message["calls"]), message["role"]
        boxes.append(
            Box(f"It saw: {role} message", text, role in ("system", "assistant"))
        )
    for key, label in (
        ("tools", "its tools"),
        ("answer_schema", "the answer's schema"),
    ):
        if request[key] and request[key] != last.get(key):
            boxes.append(
                Box(f"It saw: {label}", _pretty(json.dumps(request[key])), True)
            )
    says = (
        f"It knows only this request. Messages: {len(messages)}. Tools: {len(tools)}."
    )
    title = f"Asks for {names}" if names else "Answers"
    return Step("model", title, says, boxes, tokens=reply["tokens_in"])


def _first_words(messages: list[Event]) -> str:
    lines = (
        f"{m['role']}: {m['content'] or _content('', m['calls'])}" for m in messages
    )
    return "\n".join(f"{' '.join(line.split())[:70]}..." for line in lines)


def _content(text: str, calls: list[Event]) -> str:
    asked = [f"{call['name']} {call['arguments']}" for call in calls]
    return "\n".join([_pretty(text), *asked]).strip()


def _pretty(text: str) -> str:
    """JSON is laid out to be read. Other text stays as it is."""
    try:
        return json.dumps(json.loads(text), indent=1, ensure_ascii=False)
    except ValueError:
        return text
