from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.contrib.staticfiles.urls import staticfiles_urlpatterns
from django.urls import include, path
from django.views.generic import RedirectView

from . import views

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="tasks")),
    path("accounts/login/", LoginView.as_view(), name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("my/tasks/", views.tasks_page, name="tasks"),
    path("api/tasks/", views.tasks_api),
    path("api/tickets/", views.tickets_api),
    path("api/staff/tasks/", views.staff_tasks_api),
    path("admin/", admin.site.urls),
    path("pagehand/", include("pagehand_server.django.urls")),
    # While DEBUG is on. Unlike runserver, uvicorn serves no static files by itself.
    *staticfiles_urlpatterns(),
]
