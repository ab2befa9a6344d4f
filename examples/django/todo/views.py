"""Ordinary views. To them, a tool's request is one more from the signed-in user's browser."""

import json

from django.contrib.auth.decorators import login_required
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from .models import Task, Ticket

TaskForm = modelform_factory(Task, fields=["title"])
TicketForm = modelform_factory(Ticket, fields=["transcript"])


@login_required
def tasks_page(request: HttpRequest) -> HttpResponse:
    return render(request, "tasks.html", {"tasks": request.user.tasks.all()})


@login_required
@require_http_methods(["GET", "POST"])
def tasks_api(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return JsonResponse({"tasks": [task.title for task in request.user.tasks.all()]})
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
