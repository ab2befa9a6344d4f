"""A to-do list for one process on your own machine."""

import os
import secrets
from collections import defaultdict
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from static.models import Task

from pagehand_server import create_app

from accounts import SignedIn, router

HERE = Path(__file__).parent
# With more than one process, set this in the environment, so that all have the same.
os.environ.setdefault("PAGEHAND_IDENTITY_SECRET", secrets.token_urlsafe(32))

app = FastAPI()
app.include_router(router)
tasks: defaultdict[str, list[str]] = defaultdict(list)


@app.get("/api/tasks")
def list_tasks(session: SignedIn) -> dict[str, list[str]]:
    return {"tasks": tasks[session.user]}


@app.post("/api/tasks", status_code=201)
def add_task(session: SignedIn, task: Task) -> dict[str, str]:
    tasks[session.user].append(task.title)
    return {"added": task.title}


app.mount("/assistant", create_app(HERE / "pagehand.toml"))
# Last, since it takes every path that is left.
app.mount("/", StaticFiles(directory=HERE / "static", html=True))
