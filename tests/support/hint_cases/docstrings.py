"""Descriptions from docstrings."""

from pagehand._signature.function import inspect_function

from .kit import check, equal, taking

DOCSTRINGS = [
    """Find orders.

    Newest first.

    Args:
        text (str, optional): What to look for,
            such as: a name.
        limit: At most (roughly): this many.

    Returns:
        The orders.

    Raises:
        ToolError: When signed out.
    """,
    """Find orders.

    Newest first.
    ARGS:
    text: What to look for,
    such as: a name.
    limit: At most (roughly): this many.
    Returns:
    The orders.
    """,
    """
    Find orders.

    :param str text: What to look for,
        such as: a name.
    :param limit: At most (roughly): this many.
    :type limit: int
    :returns: The orders.
    :raises ToolError: When signed out.

    Newest first.
    """,
    """Find orders.

    Newest first.

    Parameters
    ----------
    text : str
        What to look for,
        such as: a name.
    limit
        At most (roughly): this many.

    Returns
    -------
    list
        The orders.
    """,
]


@check
def docstrings_in_each_style():
    def tool(text: str, limit: int): ...

    for docstring in DOCSTRINGS:
        for line_end in ["\n", "\r\n"]:
            tool.__doc__ = docstring.replace("\n", line_end)
            signature = inspect_function(tool)
            equal(signature.description, "Find orders.\n\nNewest first.")
            equal(
                [each.get("description") for each in signature.parameters["properties"].values()],
                ["What to look for, such as: a name.", "At most (roughly): this many."],
            )


@check
def prose_is_not_mistaken_for_a_section():
    tool = taking(int)
    for docstring in ["Returns the cart.", "Returns: the cart.", "Add.\n\nNote:\n    Slow."]:
        tool.__doc__ = docstring
        equal(inspect_function(tool).description, docstring)
