"""Ordinary views. To them, a tool's request is one more from the signed-in user's browser."""

import json

from django.contrib.auth.decorators import login_required, permission_required
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from .models import Task, Ticket

TaskForm = modelform_factory(Task, fields=["title"])
TicketForm = modelform_factory(Ticket, fields=["transcript"])


@login_required
def tasks_page(request: HttpRequest) -> HttpResponse:
    return render(request, "tasks.html", {"tasks": request.user.tasks.filter(done=False)})


@login_required
@require_http_methods(["GET", "POST"])
def tasks_api(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        tasks = request.user.tasks.filter(done=False)
        return JsonResponse({"tasks": [task.title for task in tasks]})
    try:
        data = {"title": json.loads(request.body)["title"]}
    except (ValueError, KeyError, TypeError):
        return JsonResponse({"error": "Send a JSON object with a title."}, status=400)
    form = TaskForm(data, instance=Task(owner=request.user))
    if not form.is_valid():
        return JsonResponse({"error": " ".join(form.errors["title"])}, status=400)
    return JsonResponse({"added": form.save().title}, status=201)


@login_required
@require_http_methods(["POST"])
def tickets_api(request: HttpRequest) -> HttpResponse:
    try:
        lines = [f"{m['role']}: {m['text']}" for m in json.loads(request.body)["messages"]]
    except (ValueError, KeyError, TypeError):
        return JsonResponse({"error": "Send messages, each with a role and a text."}, status=400)
    form = TicketForm({"transcript": "\n\n".join(lines)}, instance=Ticket(owner=request.user))
    if not form.is_valid():
        return JsonResponse({"error": " ".join(form.errors["transcript"])}, status=400)
    return JsonResponse({"ticket": form.save().pk}, status=201)


@login_required
@permission_required("todo.change_task", raise_exception=True)
@require_http_methods(["GET", "POST"])
def staff_tasks_api(request: HttpRequest) -> HttpResponse:
    """Lists the tasks that the query names. A POST also marks them as done."""
    ids = set(request.GET.getlist("id"))
    tasks = Task.objects.filter(id__in=filter(str.isdecimal, ids)).select_related("owner")
    if len(tasks) != len(ids):
        return JsonResponse({"error": "Not every id is that of a task."}, status=404)
    if request.method == "POST":
        tasks.update(done=True)
    rows = [{"Task": task.title, "Owner": task.owner.username} for task in tasks]
    return JsonResponse(rows, safe=False)
