from pyscript import window

import pagehand

chat = pagehand.get_instance()


async def about_tasks(ids: list[int]) -> pagehand.Confirm:
    rows = await pagehand.request("GET", "/api/staff/tasks/", params={"id": ids})
    return pagehand.Confirm(f"Mark {len(rows)} tasks as done?", show=pagehand.Table(rows))


@chat.tool(label="Marking the tasks as done", confirm=about_tasks)
async def mark_done(ids: list[int]) -> None:
    """Mark tasks as done, such as the ticked rows of the list."""
    await pagehand.request("POST", "/api/staff/tasks/", params={"id": ids})
    window.location.reload()
