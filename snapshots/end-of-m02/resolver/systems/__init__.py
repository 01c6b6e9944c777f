"""Larkfield's shop. To the workflow it is another team's system."""

from resolver.systems.records import (
    TODAY,
    Change,
    Charge,
    Customer,
    Item,
    Order,
    Passage,
    Payments,
    Shipment,
    Statement,
)
from resolver.systems.world import FAULTS, ShopError, World

__all__ = [
    "FAULTS",
    "TODAY",
    "Change",
    "Charge",
    "Customer",
    "Item",
    "Order",
    "Passage",
    "Payments",
    "Shipment",
    "ShopError",
    "Statement",
    "World",
]
