"""The type declarations as a site gets them, and docs/javascript.md beside them.

The project's own tsc run holds the web code to the same declarations.
"""

import json
import re
import subprocess

import pytest
from starlette.testclient import TestClient

from pagehand_server import create_app
from support.manual import block
from support.shared import ROOT

# tsc fails if a line after this comment has no error.
MISTAKES = """
import { PagehandWidget } from "./react.js";
// @ts-expect-error
Pagehand.registerTool({ name: "a", description: "It has no handler." });
// @ts-expect-error
Pagehand.registerTool({ name: "a", description: "A.", handler() {}, confirmm: true });
// @ts-expect-error
Pagehand.on("mesage", () => {});
// @ts-expect-error
Pagehand.Chart([], { x: "month" });
// @ts-expect-error
<PagehandWidget clientOptions={{ key: "shop" }} />;
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    database = f"sqlite:///{tmp_path_factory.mktemp('types') / 'pagehand.db'}"
    config = {"database": database, "sites": {"shop": {"origins": ["https://shop.example"]}}}
    with TestClient(create_app(config)) as client:
        names = ("pagehand.d.ts", "react.d.ts")
        return {name: client.get(f"/{name}").raise_for_status().text for name in names}


def test_tsc_takes_the_examples_and_refuses_mistakes(served, tmp_path):
    component = block("javascript.md", "jsx", "PagehandWidget")
    component = component.replace("https://assistant.example", ".")
    options = {
        "strict": True,
        "noEmit": True,
        "jsx": "react-jsx",
        "module": "preserve",
        "paths": {"react*": [str(ROOT / "node_modules/@types/react*")]},
    }
    files = served | {
        "tools.ts": block("javascript.md", "ts", "registerTool"),
        "shop.tsx": component.replace("{ cart }", "{ cart }: { cart: string[] }"),
        "mistakes.tsx": MISTAKES,
        "tsconfig.json": json.dumps({"compilerOptions": options}),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    command = ["node", ROOT / "node_modules/typescript/bin/tsc", "--project", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("interface", ["Chat", "Options", "ToolFields", "Call", "Events"])
def test_the_page_names_every_declared_member(served, interface):
    declared = rf"interface {interface}\b.*?{{(.*?)^}}"
    body = re.search(declared, served["pagehand.d.ts"], re.S | re.M)[1]
    members = set(re.findall(r"^  (?:readonly )?(\w+)", body, re.M))
    text = (ROOT / "docs/javascript.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\|(.*?)\|", text, re.M))
    assert members
    assert members - set(re.findall(r"`(?:call\.)?(\w+)", first_cells)) == set()
