"""Where a person is in the lists. Links and forms carry it, so that it is kept."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Query

from ship_it.store.lists import TABS, Listing

PageNumber = Annotated[int, Query(ge=0, le=1_000_000)]


@dataclass
class Place:
    tab: str = "waiting"
    q: Annotated[str, Query(max_length=100)] = ""
    page: PageNumber = 0

    def __post_init__(self) -> None:
        self.q = self.q.strip()
        if self.tab not in TABS:
            raise HTTPException(404, "There is no such list.")

    @property
    def listing(self) -> Listing:
        return Listing(self.tab, self.q)

    def link(self, path: str, **changes: object) -> str:
        values = {"tab": self.tab, "q": self.q, "page": self.page} | changes
        return f"{path}?{urlencode({k: v for k, v in values.items() if v})}"


Here = Annotated[Place, Depends()]
