"""Conversations and calls in SQL."""

from .conversations import Store
from .counters import Counters
from .database import Database
from .offers import Offers
from .spending import Spending

__all__ = ["Counters", "Database", "Offers", "Spending", "Store"]
