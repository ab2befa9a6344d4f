"""The keyless model: it picks a tool by embedding and takes arguments from the visitor's words.

Standard library only, with no I/O, so the same code runs on the server and in a worker.
"""

from .dialogue import respond
from .messages import Embed, Message, Tool, ToolUse

__all__ = ["Embed", "Message", "Tool", "ToolUse", "respond"]
