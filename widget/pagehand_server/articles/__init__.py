"""A site's help articles."""
