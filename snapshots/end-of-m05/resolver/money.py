"""Money is whole cents everywhere. It becomes dollars only to be shown."""


def dollars(cents: int) -> str:
    whole, rest = divmod(cents, 100)
    return f"${whole}.{rest:02}"
