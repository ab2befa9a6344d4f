"""What the page and the server agree on: rules, declarations, schemas, outcomes and JSON."""
