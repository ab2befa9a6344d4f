import pagehand

import task_list

chat = pagehand.get_instance()


@chat.tool(label="Reading your tasks", read_only=True, examples=["What do I have to do?"])
async def list_tasks() -> object:
    """Return the tasks on the visitor's to-do list."""
    return await pagehand.request("GET", "/api/tasks/")


async def about_task(title: str) -> str:
    listed = await pagehand.request("GET", "/api/tasks/")
    if title in listed["tasks"]:
        return f"“{title}” is already on your list. Add it again?"
    return f"Add “{title}” to your tasks?"


@chat.tool(label="Adding the task", confirm=about_task)
async def add_task(title: str) -> object:
    """Add a new task to the visitor's to-do list.

    Args:
        title: What has to be done, in a few words.
    """
    result = await pagehand.request("POST", "/api/tasks/", json={"title": title})
    task_list.show(result["added"])
    return result


def about_support() -> pagehand.Confirm:
    rows = [{"From": m["role"], "Message": m["text"]} for m in chat.get_messages()]
    question = "Send this conversation to our support team?"
    return pagehand.Confirm(question, show=pagehand.Table(rows))


@chat.tool(
    label="Writing to support", confirm=about_support, examples=["I want to talk to a human"]
)
async def contact_support() -> object:
    """Hand the conversation over to a person, as a support ticket."""
    return await pagehand.request("POST", "/api/tickets/", json={"messages": chat.get_messages()})
