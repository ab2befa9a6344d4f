"""What a running server holds beside its routes: its parts, identity, quotas, pace and tracing."""
