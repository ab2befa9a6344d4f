"""The operator's pages: an overview, conversations, questions to fix, tools and exports."""

from .access import sign_in_link
from .digests import catch_up
from .routes import dashboard_routes

__all__ = ["catch_up", "dashboard_routes", "sign_in_link"]
