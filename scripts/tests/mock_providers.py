"""Stand-ins for hosted providers. Each refuses what its provider is known to refuse.

They were written from the providers' docs and from public bug reports. Behind each is
one simple model: it makes two rounds of calls if it has tools, and then answers.
"""

import hashlib
import json
import re
from itertools import count

from mock_endpoint import CLAIM, fails, says

USED = {"input_tokens": 100, "output_tokens": 10}
ARGUMENTS = {
    "get_order": {"order_id": "LK-640436"},
    "get_payments": {"order_id": "LK-640436"},
    "search_policy": {"query": "damaged"},
    "get_colour": {"parcel": 7},
}
BOUNDS = {"minimum", "maximum", "exclusiveMinimum", "maxLength", "minLength"}
BOUNDS |= {"maxItems"}
# The answers to all of the form's questions. Each question reads only its own fields.
FORM = {"product": "lamp", "Table lamp": "damaged", "Bath towel": "missing"}
FORM |= {"words": "got 3", "bad": 1, "good": 3, "asks": ["refund"]}
QUESTION = {"problem": "question", "question": "Do you wrap?", "topic": "gift_wrap"}


class RefusedError(Exception):
    pass


def require(rule, message):
    if not rule:
        raise RefusedError(message)


def require_strict(schema, banned=frozenset({"default"}), optional=False):
    """OpenAI's rules. Anthropic bans more keywords, and allows optional fields."""
    require(not schema.keys() & banned, "json_schema has an unsupported keyword")
    if schema.get("type") == "object":
        closed = schema.get("additionalProperties") is False
        require(closed, "json_schema: additionalProperties must be false")
        every = set(schema.get("required", [])) == set(schema["properties"])
        require(every or optional, "json_schema: required must hold every property")
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    inner += [*schema.get("anyOf", []), *filter(None, [schema.get("items")])]
    for each in inner:
        require_strict(each, banned, optional)


def require_calls(calls, answered, id_pattern=".+"):
    """`calls` holds each call's ID, name and parsed arguments."""
    ids = [id for id, _, _ in calls]
    require(len(set(ids)) == len(ids), "call IDs must be unique")
    require(ids == answered, "each call needs one result")
    for id, name, arguments in calls:
        require(re.fullmatch(id_pattern, id), "invalid call ID")
        require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name), "invalid tool name")
        require(isinstance(arguments, dict), "arguments must be an object")


def parsed(arguments):
    try:
        return json.loads(arguments, parse_constant=lambda name: require(False, name))
    except ValueError:
        return None


class Provider:
    api, path, model = "chat", "/v1/chat/completions", "mock"

    def __init__(self):
        self.numbers, self.given, self.refused = count(1), {}, []

    def __call__(self, path, body):
        if path != self.path:
            return fails(404)
        try:
            return self.respond(body)
        except RefusedError as error:
            self.refused.append(str(error))
            return fails(400, str(error))

    def think(self, body, tools, results):
        """The calls to make, each with a new ID, and the answer if there are none."""
        names = [name for name in ARGUMENTS if name in tools][:2]
        if names and results < 2 * len(names):
            ids = [f"id{next(self.numbers):07}" for _ in names]
            return list(zip(ids, names, strict=True)), None
        sent = json.dumps(body)
        for word, answer in [
            ("shade", '{"shade": "green"}'),
            ("parcel 7", "It is green." if "green" in sent else "Who knows?"),
            ("Sort the ticket", '{"route": "investigate"}'),
            ("wrap my parcel", json.dumps(FORM | QUESTION)),
            ("support ticket", json.dumps(json.loads(CLAIM) | FORM)),
            ("List what the customer", json.dumps(FORM)),
            ("Decide nothing", '{"summary": "A lamp.", "records": [{"a": 1}]}'),
        ]:
            if word in sent:
                return [], answer
        return [], CLAIM


class Chat(Provider):
    """OpenAI's rules for chat completions."""

    id_pattern = ".+"

    def respond(self, body):
        messages, calls, answered = body["messages"], [], []
        for message in messages:
            require(message["content"] != "", "content must not be empty")
            require(message["content"] or message.get("tool_calls"), "no content")
            if message["role"] == "tool":
                answered.append(message["tool_call_id"])
                continue
            require(len(calls) == len(answered), "results must follow their calls")
            for call in message.get("tool_calls", []):
                name, arguments = (call["function"][k] for k in ("name", "arguments"))
                calls.append((call["id"], name, parsed(arguments)))
            if message.get("tool_calls"):
                self.check_sent_back(message)
        require_calls(calls, answered, self.id_pattern)
        self.check(body, body.get("response_format", {}))
        tools = [tool["function"]["name"] for tool in body.get("tools", [])]
        asks, answer = self.think(body, tools, len(answered))
        made = [
            {"id": id, "function": {"name": n, "arguments": json.dumps(ARGUMENTS[n])}}
            for id, n in asks
        ]
        extras = self.sign(made) if made else {}
        made = [call | {"type": "function"} for call in made]
        return says(answer, tool_calls=made or None, annotations=[], **extras)

    def check(self, body, form):
        if form.get("json_schema", {}).get("strict"):
            require_strict(form["json_schema"]["schema"])

    def sign(self, calls):
        return {}

    def check_sent_back(self, message):
        require("annotations" not in message, "annotations is unsupported")


class Mistral(Chat):
    id_pattern, model = "[a-zA-Z0-9]{9}", "mistral-large-latest"


class Gemini(Chat):
    def check(self, body, form):
        require(not (form and "tools" in body), "Function calling with a mime type")

    def sign(self, calls):
        """Of parallel calls, only the first is signed."""
        signed = {"google": {"thought_signature": f"sig+/{calls[0]['id']}=="}}
        calls[0]["extra_content"] = self.given[calls[0]["id"]] = signed
        return {}

    def check_sent_back(self, message):
        for call in message["tool_calls"]:
            same = call.get("extra_content") == self.given.get(call["id"])
            require(same, "Function call is missing a thought_signature")


class DeepSeek(Chat):
    field, model = "reasoning_content", "deepseek-flash"

    def check(self, body, form):
        kind = form.get("type")
        require(kind != "json_schema", "This response_format type is unavailable now")
        asked = "json" in json.dumps(body["messages"]).lower()
        require(kind != "json_object" or asked, "Prompt must contain the word 'json'")

    def thought(self, id):
        return "" if id.endswith("3") else f" Hmm, {id}\n"  # An empty one counts too.

    def sign(self, calls):
        return {self.field: self.thought(calls[0]["id"])}

    def check_sent_back(self, message):
        same = message.get(self.field) == self.thought(message["tool_calls"][0]["id"])
        require(same, f"The {self.field} in the thinking mode must be passed back")


class OpenRouter(Chat):
    model = "openai/o4-mini"

    def respond(self, body):
        status, reply = super().respond(body)
        return status, reply | {"provider": "OpenAI"}

    def sign(self, calls):
        detail = {"type": "reasoning.encrypted", "data": calls[0]["id"], "id": None}
        return {"reasoning_details": [detail | {"format": "unknown", "index": 0}]}

    def check_sent_back(self, message):
        (given,) = self.sign(message["tool_calls"])["reasoning_details"]
        details = message.get("reasoning_details", [])
        require(details == [given], "The reasoning_details must be passed back")


class AnthropicCompatible(Chat):
    def check(self, body, form):
        if form:
            require(form["type"] == "json_schema", "response_format.type is invalid")
            require(form["json_schema"].get("strict"), "response_format needs strict")
            require_strict(form["json_schema"]["schema"], BOUNDS, optional=True)


class Gpt56(Chat):
    def check(self, body, form):
        super().check(body, form)
        require("max_tokens" not in body, "Use 'max_completion_tokens' instead.")
        require(
            "tools" not in body or body.get("reasoning_effort") == "none",
            "Function tools with reasoning_effort are not supported. To use function "
            "tools, use /v1/responses or set reasoning_effort to 'none'.",
        )


def response(*output, status="completed", usage=USED, **more):
    whole = {"id": "resp_1", "object": "response", "created_at": 1, "model": "mock"}
    return 200, whole | {"status": status, "output": output, "usage": usage, **more}


def output_text(text, **more):
    part = {"type": "output_text", "text": text, "annotations": []}
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": [part]}
    return item | {"status": "completed", **more}


class Gpt6(Provider):
    api, path = "responses", "/v1/responses"

    def __call__(self, path, body):
        if path == Chat.path:
            return fails(400, "This model is only supported in v1/responses.")
        return super().__call__(path, body)

    def respond(self, body):
        require(body["store"] is False, "This organization stores nothing")
        require(not body.keys() & {"messages", "max_tokens"}, "Unknown parameter")
        items, calls, answered = body["input"], [], []
        for place, item in enumerate(items):
            require(item.get("content") != "", "content must not be empty")
            if item.get("type") == "reasoning":
                require("encrypted_content" in item, "Items are not persisted")
            elif item.get("type") == "function_call_output":
                answered.append(item["call_id"])
            elif item.get("type") == "function_call":
                calls.append((item["call_id"], item["name"], parsed(item["arguments"])))
                if given := self.given.get(item["call_id"]):
                    sealed = [each.get("encrypted_content") for each in items[:place]]
                    same = given[0].get("encrypted_content") in sealed
                    require(same, "A call came without its required reasoning item")
        require_calls(calls, answered, ".{1,64}")
        if (form := body.get("text", {}).get("format", {})).get("strict"):
            require_strict(form["schema"])
        for tool in body.get("tools", []):
            if tool.get("strict", True):
                require_strict(tool["parameters"])
        tools = [tool["name"] for tool in body.get("tools", [])]
        asks, answer = self.think(body, tools, len(answered))
        thought = {"type": "reasoning", "id": f"rs_{next(self.numbers)}", "summary": []}
        if "reasoning.encrypted_content" in body.get("include", []):
            thought["encrypted_content"] = f"sealed {thought['id']}"
        output = [thought, output_text("Let me see.", phase="commentary")]
        for id, name in asks:
            call = {
                "call_id": id,
                "name": name,
                "arguments": json.dumps(ARGUMENTS[name]),
            }
            output.append({"type": "function_call", "id": f"fc_{id}", **call})
        if not asks:
            return response(*output, output_text(answer, phase="final_answer"))
        self.given[asks[0][0]] = output
        return response(*output)


def message(*content, stop="end_turn", usage=USED):
    whole = {"type": "message", "id": "msg_1", "role": "assistant", "model": "mock"}
    return 200, whole | {"content": content, "stop_reason": stop, "usage": usage}


def signature(turns):
    return hashlib.sha256(json.dumps(turns, sort_keys=True).encode()).hexdigest()


class Claude(Provider):
    """A model from 5.1 on: it binds each thinking block to the messages before it."""

    api, path = "messages", "/v1/messages"

    def respond(self, body):
        require(body.get("max_tokens"), "max_tokens: Field required")
        turns, calls, answered = body["messages"], [], []
        for number, turn in enumerate(turns):
            require(turn["role"] == ("user", "assistant")[number % 2], "wrong role")
            require(turn["content"], "content must not be empty")
            for block in turn["content"]:
                require(block.get("text", "-").strip(), "text must not be empty")
                if block["type"] == "tool_result":
                    answered.append(block["tool_use_id"])
                elif block["type"] == "thinking":
                    same = block["signature"] == signature(turns[:number])
                    require(same, "The block is bound to a different conversation")
                elif block["type"] == "tool_use":
                    calls.append((block["id"], block["name"], block["input"]))
                    before, given = self.given.get(block["id"], (None, None))
                    kept = before != turns[:number] or turn["content"] == given
                    require(kept, "thinking cannot be modified")
            if turn["role"] == "user":
                require_calls(calls, answered, "[a-zA-Z0-9_-]+")
        if form := body.get("output_config", {}).get("format"):
            require_strict(form["schema"], BOUNDS, optional=True)
        tools = [tool["name"] for tool in body.get("tools", []) if tool["input_schema"]]
        asks, answer = self.think(body, tools, len(answered))
        content = [
            {"type": "thinking", "thinking": "", "signature": signature(turns)},
            {"type": "redacted_thinking", "data": "sealed"},
        ]
        if not asks:
            return message(*content, {"type": "text", "text": answer})
        for id, name in asks:
            call = {"id": id, "name": name, "input": ARGUMENTS[name]}
            content += [
                {"type": "text", "text": "Look. "},
                {"type": "tool_use", **call},
            ]
        self.given[asks[0][0]] = turns, content
        return message(*content, stop="tool_use")
