from static.models import Task

import pagehand

chat = pagehand.get_instance()


@chat.tool(label="Reading your tasks", read_only=True, examples=["What do I have to do?"])
async def list_tasks() -> object:
    """Return the tasks on the visitor's to-do list."""
    return await pagehand.request("GET", "/api/tasks")


@chat.tool(label="Adding the task", confirm="Add this to your tasks?")
async def add_task(task: Task) -> object:
    """Add a new task to the visitor's to-do list."""
    return await pagehand.request("POST", "/api/tasks", json=task.model_dump())
