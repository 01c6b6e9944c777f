"""Writes small logs for the tests. None of this text comes from a benchmark."""

import json

from case_studies.transcripts.logs import Log


def user(text):
    return [{"role": "user", "content": text}]


def call(name, result="Done.", call_id="c1", **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    asked = {"role": "assistant", "tool_calls": [{"id": call_id, "function": function}]}
    answer = {"role": "tool", "tool_call_id": call_id, "content": result}
    return [asked] if result is None else [asked, answer]


def log(*parts, **fields):
    messages = [message for part in parts for message in part]
    return Log.model_validate({"messages": messages, **fields})
