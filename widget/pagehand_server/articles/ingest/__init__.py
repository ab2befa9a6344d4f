"""Turns a folder of files into articles, passages and vectors."""
