"""Turns the bytes of an OpenAPI file into operations. It knows nothing of a site's config."""
