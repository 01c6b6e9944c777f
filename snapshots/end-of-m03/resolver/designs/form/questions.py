"""The form's questions. Each is short, shows examples, and allows few answers."""

from contextlib import suppress
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, ValidationError, create_model

from resolver.agentic import Message, Request
from resolver.agentic.results import compact
from resolver.claims import PROBLEMS, QUESTIONS, Problem
from resolver.designs import Job

SORT = f"""\
Sort a support ticket for a homeware shop. Name the product in English, and choose the \
problem:
- question: they only ask for information, and want nothing done about an order
{PROBLEMS}
Answer with JSON only. Examples:
"lid is split, the jars are fine" {{"product":"lid","problem":"damaged"}}
"Great. Paid for 6 spoons, got 5." {{"product":"spoon","problem":"missing_item"}}
"has my stool left you yet?" {{"product":"stool","problem":"not_arrived"}}
"Pedi um tapete azul e veio um verde." {{"product":"rug","problem":"wrong_item"}}
"Nothing is broken, the bench is just too big for our hall. Can it go back?" \
{{"product":"bench","problem":"changed_mind"}}
"my statement shows 31.00 and then 31.00" {{"product":"","problem":"charged_twice"}}
"How many days does a parcel take?" {{"product":"","problem":"question"}}
"The sieve is great! Can you wrap presents?" {{"product":"sieve","problem":"question"}}
"Not decided yet. How long have I got to send things back?" \
{{"product":"","problem":"question"}}
"The shelf broke and fell on my foot. Refund it." \
{{"product":"shelf","problem":"injury_or_danger"}}
"The pan is dented, and your driver shouted at me. I want that looked into." \
{{"product":"pan","problem":"other"}}
"Put the account in my wife's name." {{"product":"","problem":"other"}}"""

TOPIC = f"""\
A customer asks a shop a question. Say it in plain English, then choose its topic:
{QUESTIONS}
- other: any other question, such as on products, prices, stock or other countries
Answer with JSON only. Examples:
"anyone on the phones this evening" \
{{"question":"When are you open?","topic":"opening_hours"}}
"Can the bowl go in a microwave?" {{"question":"Is it microwave safe?","topic":"other"}}
"Quanto tempo demora a entrega?" \
{{"question":"How long does delivery take?","topic":"delivery_times"}}
"is postage free over 50" {{"question":"What does delivery cost?","topic":"other"}}"""

INSPECT = """\
Read a support ticket. For each item ordered, say what the ticket says about it: fine \
(also if it is not mentioned), damaged, missing (not in the box), wrong (we sent a \
different product, size or colour) or unwanted (they want to return it, with no \
fault). Answer with JSON only. Examples:
{"ordered":{"Jam jar":6,"Ladle":1,"Stool":1},\
"ticket":"Love the stool! Two jars were cracked, the other four are OK."}
{"Jam jar":"damaged","Ladle":"fine","Stool":"fine"}
{"ordered":{"Sheet":1,"Pillow":1},"ticket":"Na caixa só veio o lençol."}
{"Sheet":"fine","Pillow":"missing"}
{"ordered":{"Stool":1},\
"ticket":"It is not faulty, I just don't like it. How do I send it back?"}
{"Stool":"unwanted"}
{"ordered":{"Tray":1,"Sheet":1},\
"ticket":"The tray is bent, and the sheet is pink but I chose white."}
{"Tray":"damaged","Sheet":"wrong"}"""

COUNT = """\
Read a support ticket about an item that was ordered more than once. Copy the few \
words that say how many, then count those that came in good order and those that are \
bad (damaged or missing). Answer with JSON only. Examples:
{"ordered":{"Jam jar":6},"ticket":"Two jars were cracked, the rest are OK."}
{"words":"Two jars were cracked","good":4,"bad":2}
{"ordered":{"Fork":8},"ticket":"paid for 8 forks, only 5 came"}
{"words":"only 5 came","good":5,"bad":3}
{"ordered":{"Bowl":3},"ticket":"A bowl has a chip in it and the tray is bent."}
{"words":"A bowl has a chip","good":2,"bad":1}
{"ordered":{"Sheet":2},"ticket":"There is a single sheet here. It is fine."}
{"words":"a single sheet here","good":1,"bad":1}
{"ordered":{"Cup":5},"ticket":"One cup has no handle, and another is split."}
{"words":"One cup has no handle, and another is split","good":3,"bad":2}"""

LIST = """\
Read a ticket to a shop. List what the customer asks for, from: refund, return, \
exchange, resend, information, change_address, change_contact (their name, e-mail or \
phone), close_account, login_help, staff_complaint, legal_action.
Answer with JSON only. Examples:
"Jar came in a hundred bits. Useless!! Money back on my card NOW" {"asks":["refund"]}
"When does my stool come? PS my phone number is now 555 0100" \
{"asks":["information","change_contact"]}
"still no parcel?? tracking is stuck, what a joke" {"asks":["resend"]}
"One fork short. Pay up, or a judge will make you." {"asks":["refund","legal_action"]}
"Ordered a sheet, got a towel. Now what? Sent from my phone" {"asks":["exchange"]}
"Tray is dented, refund. And your driver yelled at my son." \
{"asks":["refund","staff_complaint"]}
"my statement shows 31.00 twice. Correct it." {"asks":["refund"]}
"The bench is so ugly, take it away. Then take me off your books." \
{"asks":["return","close_account"]}"""

State = Literal["fine", "damaged", "missing", "wrong", "unwanted"]
Routine = Literal["refund", "return", "exchange", "resend", "information"]
ForAPerson = Literal[
    "change_address",
    "change_contact",
    "close_account",
    "login_help",
    "staff_complaint",
    "legal_action",
]


class Sorting(BaseModel):
    product: str = Field(max_length=60)
    problem: Literal[Problem, "question"]


class Asking(BaseModel):
    question: str = Field(max_length=200)
    topic: Literal[
        "delivery_times", "opening_hours", "gift_wrap", "return_rules", "other"
    ]


class Counting(BaseModel):
    # Quoting first makes the count more often right.
    words: str = Field(max_length=200)
    good: int
    bad: int


class Listing(BaseModel):
    asks: list[Literal[Routine, ForAPerson]] = Field(min_length=1, max_length=3)


class DoubtError(Exception):
    """The answers leave room for doubt. The message tells a person why."""


def sort(job: Job) -> tuple[str, Problem]:
    """The product that the ticket is about, and its problem."""
    answer = fill_in(job, SORT, Sorting)
    problem = answer["problem"]
    if problem == "question":
        problem = fill_in(job, TOPIC, Asking)["topic"]
    return answer["product"].replace("_", " "), problem


def inspect(job: Job, ordered: dict[str, int]) -> dict[str, State]:
    """The state of each item that is not fine."""
    fields: dict[str, Any] = {
        f"item{n}": (State, Field(alias=name)) for n, name in enumerate(ordered)
    }
    answer = fill_in(job, INSPECT, create_model("States", **fields), ordered=ordered)
    return {name: state for name, state in answer.items() if state != "fine"}


def count(job: Job, name: str, bought: int) -> int:
    """How many of an item are affected. The bad and the good must add up."""
    if bought == 1:
        return 1
    answer = fill_in(job, COUNT, Counting, ordered={name: bought})
    bad: int = answer["bad"]
    if not 0 < bad <= bought or bad + answer["good"] != bought:
        raise DoubtError(f"It is not clear how many are affected: {name}.")
    return bad


def wishes(job: Job) -> list[str]:
    """All that the customer asks for, as `sort` hears only the main problem."""
    asks: list[str] = fill_in(job, LIST, Listing)["asks"]
    for each in asks:
        if each in get_args(ForAPerson):
            raise DoubtError(f"The customer may also want: {each}.")
    return asks


def fill_in(
    job: Job, task: str, form: type[BaseModel], **facts: object
) -> dict[str, Any]:
    """Ask one question. An answer that does not fit the form gets one more try."""
    ticket = compact({**facts, "ticket": job.ticket.text})
    messages = [Message("system", task), Message("user", ticket)]
    schema = form.model_json_schema()
    for last_try in (False, True):
        request = Request(tuple(messages), answer_schema=schema, last_try=last_try)
        reply = job.run.ask(job.model, request)
        with suppress(ValidationError):
            return form.model_validate_json(reply.text).model_dump(by_alias=True)
        if reply.retried:  # The live model has already asked a second time.
            break
        messages += [reply.as_message(), Message("user", "Answer as in the examples.")]
    raise DoubtError("The model gave no usable answer.")
