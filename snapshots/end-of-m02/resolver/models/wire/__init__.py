"""What goes to a provider, and what comes back. No lesson needs you to read this.

chat, responses and messages each translate one API. The other files serve all three.
"""

from resolver.models.wire.chat import (
    Call,
    Choice,
    Completion,
    Function,
    Part,
    Said,
    Usage,
    call_body,
    message_body,
    read_reply,
    request_body,
)
from resolver.models.wire.replies import CODE_FENCE, THINKING

__all__ = [
    "CODE_FENCE",
    "THINKING",
    "Call",
    "Choice",
    "Completion",
    "Function",
    "Part",
    "Said",
    "Usage",
    "call_body",
    "message_body",
    "read_reply",
    "request_body",
]
