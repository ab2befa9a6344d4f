"""A site's API as tools: reads its OpenAPI file, lists operations, and searches them."""
