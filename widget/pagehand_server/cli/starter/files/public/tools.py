"""The assistant's tools. This file is public and runs in the visitor's page: keep secrets out.

To reach your site's API as the signed-in visitor: await pagehand.request("GET", "/api/tasks")
"""

from pyscript import document

import pagehand

chat = pagehand.get_instance()


@chat.tool(label="Reading your tasks", read_only=True, examples=["What do I have to do?"])
def list_tasks() -> list[str]:
    """Return the tasks on the visitor's to-do list."""
    return [item.textContent for item in document.querySelectorAll("#tasks li")]


@chat.tool(label="Adding the task", confirm="Add “{title}” to your tasks?")
def add_task(title: str) -> str:
    """Add a new task to the visitor's to-do list.

    Args:
        title: What has to be done, in a few words.
    """
    item = document.createElement("li")
    item.textContent = title
    document.querySelector("#tasks").append(item)
    return f"Added “{title}”."
