import pagehand


@pagehand.get_instance().tool(read_only=True)
def double(number: int) -> int:
    """Double a number."""
    return 2 * number
