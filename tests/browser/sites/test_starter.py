"""`pagehand init`, and docs/getting-started.md from there on."""

import os
import shlex
import time

import pytest
from playwright.sync_api import expect

from pagehand_server import create_app
from pagehand_server.cli.check import run_check
from pagehand_server.cli.starter import run_init
from pagehand_server.core.errors import SetupError
from support.examples import answer, free_port, move_port, python_server
from support.manual import block
from support.servers import serving
from support.visitor import Visitor

DOC = "getting-started.md"
NAMES = ["pagehand.toml", "public/index.html", "public/tools.json", "public/tools.py"]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_it_prints_the_pages_tags_and_the_docs_commands(tmp_path, capsys):
    run_init(tmp_path)
    assert sorted(contents(tmp_path)) == NAMES
    printed = [line.strip() for line in capsys.readouterr().out.splitlines()]
    page = [line.strip() for line in (tmp_path / NAMES[1]).read_text("utf-8").splitlines()]
    tags = [line for line in printed if line.startswith("<script")]
    assert len(tags) == 2
    assert set(tags) <= set(page)
    for command in ("pagehand serve", "http.server", "--declarations"):
        assert block(DOC, "sh", command).strip() in printed


def test_its_declarations_are_current_and_only_for_its_own_tools(tmp_path):
    run_init(tmp_path)
    page, file, tools = (tmp_path / name for name in NAMES[1:])
    assert run_check(tools, file, verify=True) == 0
    page.unlink()
    file.unlink()
    run_init(tmp_path)
    assert not file.exists()
    assert "data-declarations" not in page.read_text("utf-8")


def test_it_keeps_what_is_there_and_writes_the_rest(tmp_path, capsys):
    run_init(tmp_path)
    (tmp_path / "public/tools.py").write_text("# Mine")
    before = contents(tmp_path)
    (tmp_path / "public/index.html").unlink()
    capsys.readouterr()
    run_init(tmp_path)
    assert contents(tmp_path) == before
    assert capsys.readouterr().out.splitlines()[:3] == [
        "Kept your pagehand.toml",
        "Wrote public/index.html",
        "Kept your public/tools.py",
    ]


def test_the_page_fits_a_config_that_is_there(tmp_path, capsys):
    config = b'\xef\xbb\xbf[sites.shop]\r\norigins = ["https://shop.example"]\r\n'
    (tmp_path / "pagehand.toml").write_bytes(config)
    run_init(tmp_path)
    printed, files = capsys.readouterr().out, contents(tmp_path)
    assert files["pagehand.toml"] == config
    assert b'data-key="shop"' in files["public/index.html"]
    assert 'data-key="shop"' in printed
    assert 'add "http://127.0.0.1:8000" to sites.shop.origins' in printed


@pytest.mark.parametrize(
    ("name", "message"), [("public", "Cannot make the folder"), ("pagehand.toml", "not valid TOML")]
)
def test_a_file_in_the_way_is_named_and_kept(tmp_path, name, message):
    (tmp_path / name).write_text("Mine")
    with pytest.raises(SetupError, match=message):
        run_init(tmp_path)
    assert (tmp_path / name).read_text() == "Mine"


def test_the_starter_answers_and_then_so_does_a_tool_of_ones_own(tmp_path, page):
    run_init(tmp_path)
    tools, site_port, assistant_port = tmp_path / "public/tools.py", free_port(), free_port()
    move_port(tmp_path / "pagehand.toml", 8000, site_port)
    move_port(tmp_path / "public/index.html", 8001, assistant_port)
    # Left to itself, a browser reuses a file for a tenth of its age.
    for file in (tools, tools.with_suffix(".json")):
        os.utime(file, (yesterday := time.time() - 86_400, yesterday))
    command = shlex.split(block(DOC, "sh", "http.server").replace("8000", str(site_port)))
    with (
        serving(create_app(tmp_path / "pagehand.toml"), assistant_port),
        python_server(command[1:], site_port, tmp_path) as origin,
    ):
        assert (tmp_path / "pagehand.db").exists()
        for name in ("pagehand.toml", "pagehand.db"):
            assert page.request.get(f"{origin}/{name}").status == 404

        visitor = Visitor(page).open(origin)
        expect(answer(visitor, "What are my tasks?")).to_contain_text("Write a tool")
        answer(visitor, "Add a task to water the plants", allow=True)
        expect(page.locator("#tasks li").last).to_have_text("water the plants")

        with tools.open("a", encoding="utf-8") as file:
            file.write("\n\n" + block(DOC, "python", "@chat.tool"))
        page.reload()
        expect(visitor.log).to_contain_text("water the plants")
        expect(answer(visitor, "What does it cost to ship 3 kg?")).to_contain_text("$8.50")

        # The frame shows only on a listed origin. Python has been seen to work, so it is left out.
        page.route("**/runtime/**", lambda route: route.abort())
        visitor.open(origin.replace("127.0.0.1", "localhost"))
        expect(visitor.button("What are my tasks?")).to_be_visible()
        assert visitor.thrown == []
