"""The main example of each guide to the server, run as its reader would run it."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from huggingface_hub import constants
from starlette.testclient import TestClient

from pagehand_server import create_app
from pagehand_server.cli import main
from support.client import Client
from support.documentation import MKDOCS, SPHINX, run, write
from support.manual import block
from support.postgres import execute, running_postgres
from support.provider_mocks import mock_provider
from support.shared import ROOT


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Each test starts in an empty folder, with no provider's key and an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "PAGEHAND_ADMIN_")):
            monkeypatch.delenv(name)


def serve(config):
    write(Path(), {"pagehand.toml": config})
    return TestClient(create_app("pagehand.toml"))


def run_command(page, containing):
    """Runs the `pagehand` command of the page's shell block that holds the given text."""
    [line] = re.findall("^pagehand (.*)", block(page, "sh", containing), re.MULTILINE)
    assert main(shlex.split(line)) == 0


def test_switching_to_a_hosted_model(monkeypatch):
    [(variable, key)] = re.findall(r"export (\w+)=(\S+)", block("models.md", "sh", "export"))
    # The guide names a real model, of which the provider's client may warn once it is retired.
    config = block("models.md", "toml", "anthropic:").replace('-6"', '-6-mock"')
    with mock_provider("anthropic", lambda request: "We sell tea.", key=key) as provider:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.env["ANTHROPIC_BASE_URL"])
        monkeypatch.setenv(variable, key)
        with serve(config) as http:
            assert provider.requests == []
            assert Client(http).ask("What do you sell?").text == "We sell tea."
    assert "customers of a tea shop" in provider.requests[0].system


def test_deploying_on_one_machine(tmp_path):
    config = block("deployment.md", "toml", "sqlite:")
    (tmp_path / "data").mkdir()
    with serve(config.replace("/var/lib/pagehand", (tmp_path / "data").as_posix())) as http:
        assert http.get("/health").status_code == 200
    assert (tmp_path / "data/pagehand.db").exists()


def test_deploying_on_postgresql(monkeypatch):
    [password] = re.findall(r"PGPASSWORD=(\S+)", block("deployment.md", "sh", "PGPASSWORD"))
    with running_postgres() as postgres:
        administrator = postgres.new_database()
        for statement in block("deployment.md", "sql", "CREATE USER").splitlines():
            execute(administrator, statement)
        monkeypatch.setenv("PGPASSWORD", password)
        config = block("deployment.md", "toml", "postgresql:")
        config = config.replace("db.internal", f"127.0.0.1:{postgres.port}")
        config = config.replace("?sslmode=require", "")
        with serve(config) as first, serve(config) as second:
            assert first.get("/health").status_code == 200
            visitor = Client(first)
            visitor.ask("Hello")
            visitor.http = second
            assert visitor.snapshot()["messages"][0]["text"] == "Hello"


def test_answering_from_an_article(tmp_path, capsys):
    write(tmp_path, {"help/returns.md": block("articles.md", "markdown", "# Returns")})
    with serve(block("articles.md", "toml", "articles_url")) as http:
        answer = Client(http).ask("Can I get a refund?").snapshot["messages"][-1]
    assert "within 30 days" in answer["text"]
    [source] = answer["sources"]
    assert source["url"] == "https://shop.example/help/returns"
    run_command("articles.md", "money back")
    assert "Returns and refunds" in capsys.readouterr().out


def test_reading_a_rating_in_the_dashboard(monkeypatch):
    [variable] = re.findall(r"export (\w+)=", block("dashboard.md", "sh", "export"))
    monkeypatch.setenv(variable, "a secret for this test")
    with serve(block("dashboard.md", "toml", "feedback")) as http:
        visitor = Client(http)
        answer = visitor.ask("Do you sell kettles?").snapshot["messages"][-1]
        rating = {"messageId": answer["id"], "rating": "unhelpful", "comment": "I need a kettle"}
        visitor.request("POST", "feedback", rating)
        assert "kettles" not in http.get("/dashboard/").text
        http.post("/dashboard/sign-in", data={"secret": "a secret for this test"})
        listed = http.get("/dashboard/").text
        assert "Do you sell kettles?" in listed
        [link] = BeautifulSoup(listed, "html.parser").select("nav a:-soup-contains(Unanswered)")
        assert "I need a kettle" in http.get(urljoin("/dashboard/", link["href"])).text


def test_tracing_prints_spans(tmp_path):
    # A process can set its tracer provider only once, so the example gets a process of its own.
    ask = (
        "from starlette.testclient import TestClient\n"
        "from support.client import Client\n"
        "from traced import app\n"
        "with TestClient(app) as http:\n"
        "    Client(http).ask('Hello')\n"
    )
    config = '[sites.shop]\norigins = ["https://shop.example"]\n'
    example = block("tracing.md", "python", "create_app")
    write(tmp_path, {"traced.py": example, "pagehand.toml": config})
    paths = os.pathsep.join(filter(None, [str(ROOT / "tests"), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths}
    printed = subprocess.check_output([sys.executable, "-c", ask], env=environment, text=True)
    assert '"name": "pagehand.run"' in printed
    assert '"name": "chat basic"' in printed


def test_playing_conversations(capsys):
    files = {
        "tools.py": block("testing.md", "python", "# tools.py"),
        "pagehand.toml": block("evaluation.md", "toml", "sites.shop"),
        "cases.yaml": block("evaluation.md", "yaml", "cases:"),
        "help/returns.md": "# Returns\n\nYou can return anything within 30 days.",
    }
    write(Path(), files)
    run_command("evaluation.md", "--config")
    assert capsys.readouterr().out == block("evaluation.md", "text", "passed")
    run_command("evaluation.md", "--repeat")
    assert "15 of 15 passed" in capsys.readouterr().out


def test_scoring_cases(capsys):
    exec(block("reference/tool-choice.md", "python", "write_cases.py"), {})
    run_command("reference/tool-choice.md", "write_cases.py")
    assert (
        capsys.readouterr().out.strip()
        == block("reference/tool-choice.md", "text", "Cases").strip()
    )
    assert main(["eval", "cases.jsonl", "--json"]) == 0
    assert capsys.readouterr().out == block("reference/tool-choice.md", "json", '"tool"')


def test_exporting_a_site(tmp_path, capsys):
    write(tmp_path, {"pagehand.toml": block("static.md", "toml", "sites.shop")})
    run_command("static.md", "pagehand export")
    tags = block("static.md", "html", "pagehand.js")
    [(loader, key)] = re.findall(r'src="/(\S+)" (data-key="\w+")', tags)
    assert (tmp_path / "public" / loader).is_file()
    assert key in capsys.readouterr().out


@pytest.mark.parametrize(
    ("files", "name", "language", "command"),
    [
        (MKDOCS, "mkdocs.yml", "yaml", "mkdocs build --strict -d"),
        (SPHINX, "conf.py", "python", "sphinx -W -b html ."),
    ],
    ids=["mkdocs", "sphinx"],
)
def test_adding_the_assistant_to_documentation(tmp_path, files, name, language, command):
    settings = block("documentation-sites.md", language, "Kettle")
    source = write(tmp_path / "source", files | {name: settings})
    status, output = run(source, *command.split(), tmp_path / "out")
    assert status == 0, output
    assert 'data-key="docs"' in (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert (tmp_path / "out/assistant/pagehand.js").is_file()
