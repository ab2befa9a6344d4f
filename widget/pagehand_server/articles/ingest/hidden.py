"""Removes what a page does not show to its readers."""

import re

from bs4 import Tag

_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))", re.IGNORECASE
)
# These are the classes of Tailwind, Bootstrap and Bulma. A class such as `md:block` or `d-md-block`
# shows the element again on some screens.
_CLASSES = {"hidden", "d-none", "is-hidden"}
_SHOWN_AGAIN = re.compile(r"(?:.+:|d-\w+-)(?:block|flex|grid|inline|table)")


def remove_hidden(page: Tag) -> None:
    """Removes hidden elements, except those that a reader can open: tabs and folded answers."""
    controls = page.select("[aria-controls]")
    controlled = {name for control in controls for name in str(control["aria-controls"]).split()}
    for element in page.find_all(_is_hidden):
        can_open = element.get("role") == "tabpanel" or element.get("id") in controlled
        # Some pages hide their whole body until their styles have loaded.
        if not can_open and element.name not in ("html", "body"):
            element.extract()


def _is_hidden(element: Tag) -> bool:
    if element.has_attr("hidden"):
        return str(element["hidden"]).lower() != "until-found"
    classes = element.get_attribute_list("class")
    if _CLASSES.intersection(classes) and not any(map(_SHOWN_AGAIN.match, classes)):
        return True
    return bool(_STYLE.search(str(element.get("style", ""))))
