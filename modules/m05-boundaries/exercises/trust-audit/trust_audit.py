"""A trust audit of get_order. Answer each question by pointing at one function.

Write its full name as text, such as "resolver.money.dollars".
"""

# Who wrote the description? The function whose words the model reads.
DESCRIPTION = ""

# What does the tool receive? The function that refuses an extra argument.
RECEIVES = ""

# What can it reach? The function that refuses another customer's order.
REACHES = ""

# Who authorized the call? The function that grants a run its tools, for one customer.
AUTHORIZES_READ = ""

# And a write? The function that says whether a person approved exactly this case.
AUTHORIZES_WRITE = ""
