"""`build.py`, in a scratch checkout, with scripts standing in for the programs that it runs."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from support.shared import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")

CP = shutil.which("cp")
SLEEP = shutil.which("sleep")
AS_USER = """
import os, runpy, signal, sys
# A test run in the background inherits an ignored SIGINT, which no shell script can trap.
signal.signal(signal.SIGINT, signal.default_int_handler)
uid = int(sys.argv.pop(1))
os.geteuid = lambda: uid
runpy.run_path("build.py", run_name="__main__")
"""


class Checkout:
    def __init__(self, root):
        self.root = root
        self.environment = {"PATH": str(root / "bin"), "LOG": str(root / "log")}
        shutil.copytree(ROOT / "tooling", root / "tooling")
        shutil.copy(ROOT / "build.py", root)
        (root / "widget/pagehand_server").mkdir(parents=True)
        shutil.copy(ROOT / "widget/pagehand_server/files.py", root / "widget/pagehand_server")
        for name in ("pyproject.toml", "requirements.txt", "requirements-dev.txt"):
            (root / name).write_text("")
        self.lock("1")
        (root / "tests/web/deep").mkdir(parents=True)
        (root / "tests/web/deep/a.test.mjs").touch()
        (root / "node_modules").mkdir()
        self.program("bin/node", "echo v20.0.0")
        self.program("bin/npm", f"{CP} package-lock.json node_modules/.package-lock.json")
        self.program(".venv/bin/pagehand")
        self.program(".venv/bin/lint-imports")
        self.python()

    def lock(self, version):
        packages = {"node_modules/a": {"version": version}}
        (self.root / "package-lock.json").write_text(json.dumps({"packages": packages}))

    def program(self, name, body=""):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >> "$LOG"\n{body}\n')
        path.chmod(0o755)
        return path

    def installer(self, name):
        """A shell command that puts a browser in place."""
        return f'{CP} "{self.program("browser")}" "{self.root / name}"'

    def python(self, cases=""):
        self.program(
            ".venv/bin/python",
            f"""case "$*" in
                {cases}
                *version_info*) echo True;;
                *executable_path*) echo "{self.root}/downloaded";;
                *pytest*) echo "browser=$PAGEHAND_CHROMIUM";;
            esac""",
        )

    def start(self, *arguments, uid=1000):
        (self.root / "log").write_text("")
        # -S: nothing that is installed can be imported.
        return subprocess.Popen(
            [sys.executable, "-S", "-c", AS_USER, str(uid), *arguments],
            cwd=self.root,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def build(self, *arguments, status=0, **options):
        with self.start(*arguments, **options) as process:
            output, _ = process.communicate()
        assert process.returncode == status, output
        assert "Traceback" not in output
        return output

    @property
    def log(self):
        return (self.root / "log").read_text()


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "a checkout")


def test_usage(checkout):
    assert "usage: python build.py" in checkout.build("--help")
    assert "--out takes one folder" in checkout.build("--out", status=2)
    assert "'dmeo' is not a command" in checkout.build("dmeo", status=2)


@pytest.mark.parametrize(
    ("arguments", "folder"), [([], "dist"), (["--out", "a b"], "a b"), (["--out=c"], "c")]
)
def test_with_no_command_it_builds_the_static_site(checkout, arguments, folder):
    assert "http.server" in checkout.build(*arguments)
    assert "tooling.assets" in checkout.log
    assert checkout.log.endswith(f"-m pagehand_server.cli.demo_site {checkout.root / folder}\n")


def test_the_manual_is_built_strictly(checkout):
    checkout.build("docs", "--site-dir", "elsewhere")
    assert "requirements-dev" in checkout.log
    assert checkout.log.endswith("-m mkdocs build --strict --site-dir elsewhere\n")
    checkout.python('"-m mkdocs"*) exit 1;;')
    checkout.build("docs", status=1)


def test_an_old_python_is_named():
    code = "import runpy, sys; sys.version_info = (3, 10, 0); runpy.run_path('build.py')"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert "needs Python 3.11 or newer" in done.stderr


@pytest.mark.parametrize(
    ("body", "cause"), [("echo v18.19.0", "is v18.19.0"), ("exit 1", "does not run")]
)
def test_an_unusable_node_is_named_before_anything_is_installed(checkout, body, cause):
    checkout.program("bin/node", body)
    assert cause in checkout.build("demo", status=1)
    assert checkout.log == "node --version\n"


@pytest.mark.parametrize("program", ["node", "npm"])
def test_a_missing_program_is_named(checkout, program):
    (checkout.root / "bin" / program).unlink()
    assert f"`{program}` is not on PATH" in checkout.build("demo", status=1)


def test_a_broken_venv_is_named(checkout):
    (checkout.root / ".venv/bin/python").unlink()
    assert "Delete it and try again" in checkout.build("demo", status=1)


def test_the_demo_installs_only_what_is_missing(checkout):
    checkout.build("demo", "--port", "1")
    for step in ("--requirement requirements.txt", "npm ci --omit=dev", "--editable ."):
        assert step in checkout.log
    assert "requirements-dev" not in checkout.log
    assert checkout.log.endswith("pagehand demo --port 1\n")

    assert "Installing" not in checkout.build("demo")
    assert "tooling.assets" in checkout.log

    (checkout.root / "requirements.txt").write_text("a==2")
    checkout.lock("2")
    checkout.build("demo")
    assert "--requirement requirements.txt" in checkout.log
    assert "npm ci" in checkout.log


def test_a_failed_install_is_tried_again(checkout):
    checkout.python('*"pip install"*) exit 1;;')
    assert "failed" in checkout.build("demo", status=1)
    checkout.python()
    checkout.build("demo")
    assert "--requirement requirements.txt" in checkout.log


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_reaches_the_demo(checkout, number):
    (checkout.root / ".venv/bin/pagehand").write_text(
        f"#!/bin/sh\ntrap 'exit 7' INT TERM\necho ready\nwhile :; do {SLEEP} 0.05; done"
    )
    with checkout.start("demo") as process:
        assert "ready\n" in process.stdout
        process.send_signal(number)
        try:
            assert process.wait(30) == 7
        finally:
            process.kill()


def test_every_check_runs_and_a_failure_fails_the_command(checkout):
    checkout.program("bin/chromium")
    checkout.python('"-m mypy") exit 1;;')
    assert "These checks failed: mypy." in checkout.build("test", "-k", "cart", status=1)
    linters = ("ruff check", "ruff format --check", "lint-imports", "eslint.js")
    for check in (*linters, "bin/tsc", "mkdocs build --strict", "requirements-dev"):
        assert check in checkout.log
    assert re.search(r"-m pytest --numprocesses=2 .* -k cart\n", checkout.log)


def test_the_web_tests_are_a_check_and_must_exist(checkout):
    checkout.program("bin/chromium")
    checkout.program("bin/node", 'case "$*" in *--test*) exit 1;; *) echo v20.0.0;; esac')
    (checkout.root / "tests/web/helper.mjs").touch()
    assert "These checks failed: node --test." in checkout.build("test", status=1)
    assert " --test tests/web/deep/a.test.mjs\n" in checkout.log

    (checkout.root / "tests/web/deep/a.test.mjs").unlink()
    assert "No file matches tests/web/" in checkout.build("test", status=1)


def test_the_chromium_setting_comes_before_path(checkout):
    on_path = checkout.program("bin/google-chrome")
    checkout.program("bin/chromium", "exit 1")
    assert f"browser={on_path}\n" in checkout.build("test")
    chosen = checkout.program("elsewhere/browser")
    checkout.environment["PAGEHAND_CHROMIUM"] = "elsewhere/browser"
    assert f"browser={chosen}\n" in checkout.build("test")
    chosen.unlink()
    assert "PAGEHAND_CHROMIUM should name a Chromium" in checkout.build("test", status=1)


def test_root_installs_debians_chromium(checkout):
    checkout.program("bin/apt-get", f'[ "$1" = install ] && {checkout.installer("bin/chromium")}')
    assert f"browser={checkout.root}/bin/chromium\n" in checkout.build("test", uid=0)
    assert "playwright install" not in checkout.log


def test_others_install_playwrights_chromium_once(checkout):
    checkout.program("bin/apt-get")
    checkout.python(f'*"playwright install"*) {checkout.installer("downloaded")};;')
    assert f"browser={checkout.root}/downloaded\n" in checkout.build("test")
    assert "apt-get" not in checkout.log
    assert "Installing" not in checkout.build("test")


def test_with_no_chromium_it_says_what_to_run(checkout):
    checkout.program("bin/apt-get", "exit 100")
    output = checkout.build("test", status=1, uid=0)
    assert "sudo apt-get install chromium" in output
    assert "-m playwright install --with-deps chromium" in output
    assert "pytest" not in checkout.log
