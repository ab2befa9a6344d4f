import json

import pytest

from pagehand_server.cli.parser import main

TOOLS = '''import js, pagehand
chat = pagehand.init(built_in_tools={"navigate": True})

@chat.tool(confirm="Payer {cents} ¢ ?")
def pay(cents: int):
    """Pay the invoice that is open."""
    return 1
'''
WRITE = ["check", "tools.py", "--declarations", "tools.json"]
VERIFY = [*WRITE, "--verify"]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)
    tools, file = tmp_path / "tools.py", tmp_path / "tools.json"
    tools.write_text(TOOLS, "utf-8")
    assert main(WRITE) == 0
    return tools, file


def test_the_file_has_the_tools_and_the_built_ins_that_are_on(files):
    file = json.loads(files[1].read_bytes())
    [pay] = file["tools"]
    assert pay["parameters"]["properties"] == {"cents": {"type": "integer"}}
    assert pay["options"]["confirm"] == "Payer {cents} ¢ ?"
    assert file["builtInTools"] == {"navigate": True}


@pytest.mark.parametrize("line", ["chat.set_context({'plan': 'Gold'})", "chat.identify(str)"])
def test_the_file_says_when_a_first_message_must_wait_for_the_script(files, line):
    tools, file = files
    assert "introducesVisitor" not in json.loads(file.read_bytes())
    tools.write_text(TOOLS + line, "utf-8")
    assert main(VERIFY) == 1
    assert main(WRITE) == 0
    assert json.loads(file.read_bytes())["introducesVisitor"] is True


@pytest.mark.parametrize(
    ("options", "is_stale"),
    [("", False), ("read_only=True, confirm=False", False), ("confirm=False", True)],
)
def test_a_file_in_format_1_is_stale_only_if_it_means_something_else(files, options, is_stale):
    tools, file = files
    tools.write_text(TOOLS.replace('confirm="Payer {cents} ¢ ?"', options), "utf-8")
    assert main(WRITE) == 0
    old = json.loads(file.read_bytes())
    assert old["format"] == 2
    old["tools"][0]["options"]["confirm"] = False
    old["tools"][0]["options"].pop("format", None)
    file.write_text(json.dumps(old | {"format": 1}))
    assert main(VERIFY) == is_stale


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8"])
def test_neither_a_handlers_body_nor_a_formatter_makes_it_stale(files, encoding):
    tools, file = files
    tools.write_text(TOOLS.replace("return 1", "return 2"), encoding, newline="\r\n")
    formatted = json.dumps(json.loads(file.read_bytes()), indent="\t", sort_keys=True)
    file.write_text(formatted, encoding, newline="\r\n")
    assert main(VERIFY) == 0


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("cents: int", "cents: float", "pay has changed"),
        ("confirm=", "label=", "pay has changed"),
        ("def pay", "def settle", "settle is new, pay is gone"),
        ("True", "False", "built-in tools has changed"),
    ],
)
def test_a_stale_file_fails_and_is_left_alone(files, capsys, old, new, said):
    tools, file = files
    before = file.read_bytes()
    tools.write_text(TOOLS.replace(old, new), "utf-8")
    assert main(VERIFY) == 1
    assert said in capsys.readouterr().out
    assert file.read_bytes() == before
    assert (main(WRITE), main(VERIFY)) == (0, 0)


@pytest.mark.parametrize("content", [None, b"", b"[]", b'{"tools": [1]}', b"<<<<<<< HEAD\xff"])
def test_a_missing_or_damaged_file_fails_with_the_command_that_mends_it(files, capsys, content):
    files[1].unlink() if content is None else files[1].write_bytes(content)
    assert main(VERIFY) == 1
    assert f"`pagehand {' '.join(WRITE)}`" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (f"{TOOLS}\n1 / 0", "ZeroDivisionError"),
        (TOOLS.replace("confirm=", 'description=f"Pay {js.shop}", confirm='), "only a mock"),
    ],
)
def test_nothing_is_written_after_an_error(files, capsys, source, said):
    tools, file = files
    before = file.read_bytes()
    tools.write_text(source, "utf-8")
    assert main(WRITE) == 1
    assert said in capsys.readouterr().out
    assert file.read_bytes() == before


@pytest.mark.parametrize("rest", [["--verify"], [WRITE[2], "tools.py"], [WRITE[2], "no/such.json"]])
def test_a_wrong_command_harms_nothing(files, rest):
    assert main([*WRITE[:2], *rest]) == 1
    assert files[0].read_text("utf-8") == TOOLS
