"""The Django app, set up as the manual says. tests/browser/sites/ has it in a browser."""

import os
import subprocess
import sys
from pathlib import Path

from support.manual import block


def test_the_two_settings_and_the_tag(tmp_path):
    project = Path(__file__).with_name("project.py")
    manual = [
        block("signed-in.md", "python", "PAGEHAND ="),
        block("signed-in.md", "html", "{% load"),
    ]
    done = subprocess.run(
        [sys.executable, project, *manual],
        cwd=tmp_path,
        env=os.environ | {"PAGEHAND_IDENTITY_SECRET": "thirty-two or more random characters"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.split()) == project.read_text().count("def check_")
