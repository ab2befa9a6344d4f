"""The list in the page. tools.py can import this because the tag in base.html names it."""

from pyscript import document


def show(title: str) -> None:
    if tasks := document.querySelector("#tasks"):
        item = document.createElement("li")
        item.textContent = title
        tasks.append(item)
