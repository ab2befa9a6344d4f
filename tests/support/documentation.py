"""A small project's documentation, for MkDocs and for Sphinx, and the real builds of it."""

import subprocess
import sys

CODE = "from kettle import Kettle\n\nKettle(retries=3).boil()"
MKDOCS = {
    "mkdocs.yml": "site_name: Kettle\ntheme: {name: mkdocs, highlightjs: false}\n"
    "markdown_extensions: [admonition]\nplugins: [search, pagehand]\n",
    "docs/index.md": "# Kettle\n\nKettle is a library that boils water over the network.\n",
    "docs/guide/index.md": "# Guide\n\nThe guide is for people who own a kettle.\n",
    "docs/guide/más uso.md": "# Usage\n\nCreate a client first.\n\n"
    "## Descaling\n\n!!! note\n    Use vinegar once a month.\n\n"
    "## Retries & errors\n\nTo retry a failed request, pass `retries`:\n\n"
    f"```python\n{CODE}\n```\n",
}
SPHINX = {
    "conf.py": 'project = "Kettle"\nextensions = ["pagehand_server.sphinx"]\n',
    "index.rst": "Kettle\n======\n\nKettle is a library that boils water over the network.\n\n"
    ".. toctree::\n   :glob:\n\n   guide/*\n",
    "guide/index.rst": "Guide\n=====\n\nThe guide is for people who own a kettle.\n",
    "guide/más uso.rst": "Usage\n=====\n\nCreate a client first.\n\n"
    "Descaling\n---------\n\n.. note:: Use vinegar once a month.\n\n"
    "Retries & errors\n----------------\n\nTo retry a failed request, pass ``retries``:\n\n"
    ".. code-block:: python\n   :linenos:\n\n   "
    + CODE.replace("\n\n", "\n\n   ")
    + "\n\n.. py:function:: kettle.whistle(*, pitch=440)\n\n   Makes a noise.\n",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def run(folder, *command):
    """As its user would: `run(folder, "mkdocs", "build")`. Returns the status and the output."""
    done = subprocess.run(
        [sys.executable, "-m", *map(str, command)],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    return done.returncode, done.stdout + done.stderr
