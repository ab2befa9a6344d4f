"""What the chat may weigh. tests/browser/page/test_start.py counts the bytes of Python's start."""

from support import budgets


def test_the_loader():
    assert budgets.gzipped("pagehand.js") <= budgets.LOADER


def test_the_frame():
    assert budgets.frame_size() <= budgets.FRAME
