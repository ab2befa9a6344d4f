"""From a folder of files to articles, passages and vectors."""
