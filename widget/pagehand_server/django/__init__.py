"""The Django app: add `"pagehand_server.django"` to `INSTALLED_APPS`, and set `PAGEHAND`."""
