"""A to-do list for one process on your own machine."""

import os
import secrets
from collections import defaultdict
from itertools import count
from pathlib import Path

from fastapi import FastAPI, HTTPException
from fastapi.staticfiles import StaticFiles
from static.models import Task

from pagehand_server import create_app

from accounts import SignedIn, router

HERE = Path(__file__).parent
# With more than one process, set this in the environment, so that all have the same.
os.environ.setdefault("PAGEHAND_IDENTITY_SECRET", secrets.token_urlsafe(32))

# Each operation in /openapi.json is named after its function, and its tool gets that name.
app = FastAPI(generate_unique_id_function=lambda route: route.name)
app.include_router(router)


class SavedTask(Task):
    id: int


tasks: defaultdict[str, dict[int, SavedTask]] = defaultdict(dict)
ids = count(1)


@app.get("/api/tasks")
def list_tasks(session: SignedIn) -> dict[str, list[SavedTask]]:
    """Return the tasks on the visitor's to-do list."""
    return {"tasks": list(tasks[session.user].values())}


@app.post("/api/tasks", status_code=201)
def add_task(session: SignedIn, task: Task) -> dict[str, str]:
    saved = SavedTask(id=next(ids), title=task.title)
    tasks[session.user][saved.id] = saved
    return {"added": task.title}


@app.get("/api/tasks/{id}")
def get_task(session: SignedIn, id: int) -> SavedTask:
    if id not in tasks[session.user]:
        raise HTTPException(404, "You have no such task.")
    return tasks[session.user][id]


@app.put("/api/tasks/{id}")
def rename_task(session: SignedIn, id: int, task: Task) -> SavedTask:
    """Give a task another title."""
    saved = get_task(session, id)
    saved.title = task.title
    return saved


@app.delete("/api/tasks/{id}", status_code=204)
def delete_task(session: SignedIn, id: int) -> None:
    """Remove a task from the to-do list."""
    del tasks[session.user][get_task(session, id).id]


app.mount("/assistant", create_app(HERE / "pagehand.toml"))
# Last, since it takes every path that is left.
app.mount("/", StaticFiles(directory=HERE / "static", html=True))
