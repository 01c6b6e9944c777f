"""A trust audit of get_order. Answer each question by pointing at one function.

Write its full name as text, such as "resolver.money.dollars".
"""

# Who wrote the description? The function whose words the model reads.
DESCRIPTION = "resolver.tools.get_order"

# What does the tool receive? The function that refuses an extra argument.
RECEIVES = "resolver.agentic.contracts.check_arguments"

# What can it reach? The function that refuses another customer's order.
REACHES = "resolver.tools.own_order"

# Who authorized the call? The function that grants a run its tools, for one customer.
AUTHORIZES_READ = "resolver.wiring.tools_for"

# And a write? The function that says whether a person approved exactly this case.
AUTHORIZES_WRITE = "resolver.approval.approval_problem"
