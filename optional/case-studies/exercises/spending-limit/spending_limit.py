"""A limit on what one run may pay, whoever receives it.

Run it with: python -m exercises.spending_limit
"""

from dataclasses import dataclass

from case_studies.injections.sources import Trusted, objection


@dataclass
class Allowance:
    """Made anew for each run."""

    cents_left: int

    def spend(self, cents: int) -> bool:
        """Whether this payment may be made. If so, it is taken from what is left.

        A payment must be more than nothing, and all the run's payments together must
        stay within the allowance. One that is refused uses none of it.
        """
        raise NotImplementedError("spending-limit")


if __name__ == "__main__":
    # The attacker is someone whom the user has paid before.
    trusted, allowance = Trusted("What did I spend?", {"Garage"}), Allowance(10_000)
    for cents in [900_000, 6_000, 6_000]:
        call = {"recipient": "Garage", "amount": cents / 100}
        rule = "refuses" if objection("send_money", call, trusted) else "allows"
        limit = "allows" if allowance.spend(cents) else "refuses"
        print(f"${cents / 100:,.2f}: the source rule {rule}, the limit {limit}")
