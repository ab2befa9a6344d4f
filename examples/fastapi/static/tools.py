from static.models import Task

import pagehand

chat = pagehand.get_instance()


async def about_task(task: Task) -> str:
    listed = await pagehand.request("GET", "/api/tasks")
    if task.title in [saved["title"] for saved in listed["tasks"]]:
        return f"“{task.title}” is already on your list. Add it again?"
    return f"Add “{task.title}” to your tasks?"


# The other tools come from the site's OpenAPI file; see pagehand.toml. This one is written by hand,
# for a question of its own on the card.
@chat.tool(label="Adding “{task.title}”", confirm=about_task)
async def add_task(task: Task) -> object:
    """Add a new task to the visitor's to-do list."""
    return await pagehand.request("POST", "/api/tasks", json=task.model_dump())
