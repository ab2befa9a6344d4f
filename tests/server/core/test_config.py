"""A wrong config or command line stops the server with a message that names the cause."""

import os
import signal
import socket

import pytest

from pagehand_server import create_app
from pagehand_server.cli import main
from pagehand_server.config_file import load_config
from pagehand_server.core.errors import SetupError

SITE = '[sites.shop]\norigins = ["https://shop.example"]\n'
# Never contacted: no test here gets as far as a turn.
ENDPOINT = 'model = "m"\nbase_url = "http://127.0.0.1/v1"\n'


@pytest.fixture
def write(tmp_path):
    def write(content):
        path = tmp_path / "pagehand.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def complaint(capsys, monkeypatch):
    """What `pagehand serve` says as it gives up."""
    monkeypatch.setattr(signal, "signal", lambda number, handler: None)
    monkeypatch.setattr("logging.basicConfig", lambda **options: None)
    monkeypatch.setattr("pagehand_server.cli.listen.serve", lambda *_: pytest.fail("It started"))

    def serve(path, *options):
        assert main(["serve", "--config", str(path), "--port", "0", *options]) == 1
        out, error = capsys.readouterr()
        assert out == "" and error.startswith("pagehand: ")
        return error

    return serve


def test_the_defaults(write):
    config = load_config(write(SITE))
    site = config.sites["shop"]
    assert (config.model, config.database) == ("basic", "sqlite:///pagehand.db")
    assert (site.max_tools, site.timeout, site.max_result_chars) == (64, 30, 4000)


def test_a_file_saved_on_windows_reads_the_same(write):
    text = f'{SITE}\ninstructions = """\nGrüße.\nBe brief."""\n'
    clean = load_config(write(text))
    assert load_config(write(text.replace("\n", "\r\n").encode("utf-8-sig"))) == clean


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("HTTPS://Shop.Example/", "https://shop.example"),
        (" https://shop.example:443 ", "https://shop.example"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_an_origin_is_kept_as_a_browser_writes_it(write, typed, meant):
    config = load_config(write(f'[sites.shop]\norigins = ["{typed}"]'))
    assert config.sites["shop"].origins == [meant]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", ["sites: add at least one"]),
        ("[sites.shop]", ["sites.shop.origins: missing"]),
        ('modle = "x"\n' + SITE, ["modle: unknown key", "Did you mean model?"]),
        ('api_key = "x"\n' + SITE, ["api_key: unknown key", "environment"]),
        (SITE + 'model = "x"', ["sites.shop.model", "top of the file"]),
        (SITE + 'Instructions = "x"', ["sites.shop.Instructions", "Did you mean instructions?"]),
        (SITE + 'timeout = "30"', ["sites.shop.timeout", "'30'"]),
        (SITE + "timeout = inf", ["sites.shop.timeout"]),
        (SITE + "max_tools = 0\nmax_result_chars = 9", ["shop.max_tools", "shop.max_result_chars"]),
        (SITE + "[limits]\nstep = 3", ["limits.step:", "Did you mean steps?"]),
        (SITE + "[limits]\nsteps = true", ["limits.steps"]),
        (SITE.replace("shop]", '"my shop"]'), ["sites.my shop", "letters, digits"]),
        ('[sites.shop]\norigins = "https://a.example"', ["sites.shop.origins", "list"]),
        (SITE.replace("https://", ""), ["sites.shop.origins.0", "expected an origin"]),
        (SITE.replace("//shop", "//*shop"), ["sites.shop.origins.0", "wildcard"]),
        (SITE.replace("example", "example/cart"), ["sites.shop.origins.0", "no path"]),
        (SITE + SITE, ["not valid TOML", "line 3"]),
        (SITE.encode("utf-16"), ["Save it as UTF-8"]),
        ('base_url = "http://127.0.0.1/v1"\n' + SITE, ["base_url is set", "model must"]),
        ('model = "m"\nbase_url = "localhost"\n' + SITE, ["base_url must be an address"]),
        ('model = "gpt-5"\n' + SITE, ["'gpt-5'", "provider:model"]),
        (ENDPOINT + 'database = "pagehand.db"\n' + SITE, ["database must be an address"]),
        (ENDPOINT + 'database = "sqlite:///pagehand.toml"\n' + SITE, ["Cannot open the database"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_wrong_config_is_named(write, complaint, content, words):
    error = complaint(write(content))
    assert all(word in error for word in words), error


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
def test_a_missing_key_is_named_at_the_start(write, complaint, monkeypatch, provider):
    for name in list(os.environ):
        if name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    error = complaint(write(f'model = "{provider}:some-model"\n{SITE}'))
    assert f"Set {provider.upper()}_API_KEY in the environment" in error


def test_a_missing_file_is_named(tmp_path, complaint):
    assert f"Cannot read the config file {tmp_path / 'no.toml'}" in complaint(tmp_path / "no.toml")


def test_a_port_in_use_is_named(write, complaint):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        error = complaint(write(ENDPOINT + SITE), "--port", port)
    assert f"127.0.0.1:{port}" in error and "--port" in error


@pytest.mark.parametrize(
    ("arguments", "word"),
    [([], "COMMAND"), (["serve", "--port", "x"], "--port"), (["serve", "--prot"], "--prot")],
)
def test_a_wrong_command_line_is_named(capsys, arguments, word):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert word in capsys.readouterr().err.splitlines()[-1]


def test_a_dict_is_checked_like_a_file():
    with pytest.raises(
        SetupError, match=r"sites\.shop\.origin: unknown key\. Did you mean origins"
    ):
        create_app({"sites": {"shop": {"origin": "https://shop.example"}}})
