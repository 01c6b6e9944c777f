"""Turns the events of real commands into the steps that the run viewer shows."""

import json
from dataclasses import dataclass, field
from typing import Literal

from labs.site.runs import Event


@dataclass(frozen=True)
class Box:
    """A labelled piece of text in a step."""

    label: str
    text: str
    folded: bool = False


@dataclass(frozen=True)
class Step:
    """One thing that happened, and who did it."""

    who: Literal["ticket", "model", "tool", "code", "person", "shop", "crash"]
    title: str
    says: str = ""
    boxes: list[Box] = field(default_factory=list)
    verdict: Literal["", "allowed", "refused"] = ""


CONTRACTS = {"check_arguments": "input contract", "check_result": "result contract"}
QUESTIONS = {
    "approval_problem": ("Check the approval", "It is still valid for this proposal."),
    "Proposal.objection": ("Check the policy again", "The records allow it."),
}


def story(events: list[Event]) -> list[Step]:
    """The steps, in order."""
    steps: list[Step] = []
    checks: list[str] = []
    sent_before: list[Event] = []
    words: list[str] = []  # of the command that is running
    for event in events:
        name, result = event["name"], event.get("result")
        if name == "command":
            steps += [_crash(words)] if words else []
            words = event["words"]
            if words[0] == "resume":
                says = "A new process starts. It knows only what was saved."
                steps.append(Step("person", "Resume the run", says, [_typed(words)]))
        elif name == "output":
            if words[0] == "changes":
                boxes = [_typed(words), Box("Output", event["text"].strip())]
                steps.append(Step("shop", "What the shop holds", boxes=boxes))
            words = []
        elif name in CONTRACTS:
            checks.append(CONTRACTS[name])
        elif name == "Run.ask":
            steps.append(_model(event["request"], event["result"], sent_before))
            sent_before = event["request"]["messages"]
        elif name in ("Run.call", "Run.refuse"):
            steps.append(_tool(event["call"], event["result"], checks))
            checks = []
        elif name == "resolve":
            ticket = event["ticket"]
            boxes = [Box(f"From {ticket['customer_id']}", ticket["text"])]
            says = "The customer's words start the run."
            steps.insert(0, Step("ticket", ticket["id"], says, boxes))
            steps.append(_proposal(result))
        elif step := _own_code(event, words):
            steps.append(step)
    return [*steps, _crash(words)] if words else steps


def _model(request: Event, reply: Event, sent_before: list[Event]) -> Step:
    old = [message for message in request["messages"] if message in sent_before]
    new = [message for message in request["messages"] if message not in sent_before]
    boxes = []
    if tools := [schema["function"] for schema in request["tools"]]:
        listing = "\n\n".join(f"{t['name']}: {t['description']}" for t in tools)
        boxes.append(Box(f"Sent: {len(tools)} tools to choose from", listing, True))
    if old:
        again = "\n\n".join(f"[{each['role']}] {_content(each)}" for each in old)
        boxes.append(Box(f"Sent again: {len(old)} earlier messages", again, True))
    for message in new:
        folded = message["role"] in ("system", "assistant")
        boxes.append(Box(f"Sent: {message['role']} message", _content(message), folded))
    says = f"The model is sent {reply['tokens_in']} tokens. It knows nothing else."
    if names := ", ".join(call["name"] for call in reply["calls"]):
        asked = Box("It asks for", _calls(reply))
        return Step("model", f"Asks for {names}", says, [asked, *boxes])
    answer = Box("It answers", _pretty(reply["text"]))
    return Step("model", "Answers", says, [answer, *boxes])


def _tool(call: Event, result: Event, checks: list[str]) -> Step:
    boxes = [Box("Arguments", call["arguments"])]
    boxes.append(Box("Result", _pretty(result["shown"])))
    if result["error"]:
        by = {"invalid": "The input contract", "denied": "A permission check"}
        says = f"{by.get(result['kind'], 'Code')} stopped this call: {result['error']}"
        return Step("tool", call["name"], says, boxes, "refused")
    says = "The registry has this tool, so code runs it."
    if checks:
        says += f" The call passed the {' and the '.join(dict.fromkeys(checks))}."
    return Step("tool", call["name"], says, boxes, "allowed")


def _proposal(proposal: Event | None) -> Step:
    if proposal is None:
        return Step("code", "No proposal", "The run ended without one.")
    says = "The run ends in a proposal. Nothing is changed, and nothing is sent."
    boxes = [Box("Reason", proposal["reason"])]
    boxes.append(Box("Message for the customer", proposal["message"]))
    return Step("code", f"Proposal: {proposal['in_words']}", says, boxes)


def _own_code(event: Event, words: list[str]) -> Step | None:
    name, result = event["name"], event["result"]
    if name == "Run.note":
        text = event["text"][0].upper() + event["text"][1:] + "."
        if event["caller"] != "review":
            return Step("code", event["text"].partition(":")[0], text)
        says = "The review reads the shop's records. No text in a result can sway it."
        verdict: Literal["allowed", "refused"] = "allowed" if event["ok"] else "refused"
        return Step("code", "Review", says, [Box("Decision", text)], verdict)
    if name in QUESTIONS and event["caller"] == "reason_not_to":
        title, fine = QUESTIONS[name]
        return Step(
            "code", title, result or fine, [], "refused" if result else "allowed"
        )
    if name == "Desk.decide":
        says = "A person approves exactly this change and message. That is saved."
        return Step("person", "Approve", says, [_typed(words)])
    if name == "Desk.move" and event["caller"] == "carry_on":
        says = "This stage is saved, so it outlives the process."
        return Step("code", f"Checkpoint: {result['stage']}", says)
    if name == "reconcile":
        says = "Code asks the shop whether it knows this operation ID. "
        if result is None:
            return Step("code", "Reconcile: not yet made", says + "It does not.")
        says += "It does, so nothing is written again."
        return Step("code", "Reconcile: already made", says, [_change(result)])
    if name == "World.write":
        says = "The shop makes the change, and keeps its operation ID."
        return Step("shop", f"Write the {result['kind']}", says, [_change(result)])
    if name == "Outbox.send":
        says = "The change is made, so the approved message goes to the outbox."
        return Step("code", "Tell the customer", says, [Box("Message", event["text"])])
    return None


def _crash(words: list[str]) -> Step:
    point = words[words.index("--crash-at") + 1]
    says = f"The process is killed at {point}. It saves nothing more."
    return Step("crash", "The process dies", says)


def _typed(words: list[str]) -> Box:
    return Box("Command", " ".join(["python -m resolver", *words]))


def _change(change: Event) -> Box:
    return Box("Change", json.dumps(change, indent=2))


def _calls(message: Event) -> str:
    return "\n".join(f"{c['name']} {c['arguments']}" for c in message["calls"])


def _content(message: Event) -> str:
    return _calls(message) or _pretty(message["content"])


def _pretty(text: str) -> str:
    """JSON is laid out to be read. Other text stays as it is."""
    try:
        return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except ValueError:
        return text
