from static.models import Task

import pagehand

chat = pagehand.get_instance()


@chat.tool(label="Reading your tasks", read_only=True, examples=["What do I have to do?"])
async def list_tasks() -> object:
    """Return the tasks on the visitor's to-do list."""
    return await pagehand.request("GET", "/api/tasks")


async def about_task(task: Task) -> str:
    listed = await pagehand.request("GET", "/api/tasks")
    if task.title in listed["tasks"]:
        return f"“{task.title}” is already on your list. Add it again?"
    return f"Add “{task.title}” to your tasks?"


@chat.tool(label="Adding “{task.title}”", confirm=about_task)
async def add_task(task: Task) -> object:
    """Add a new task to the visitor's to-do list."""
    return await pagehand.request("POST", "/api/tasks", json=task.model_dump())
