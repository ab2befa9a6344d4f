"""`pagehand eval` for conversations in YAML, played through the site's real run and handlers."""
