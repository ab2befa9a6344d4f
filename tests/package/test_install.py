"""What a wheel holds, and that Pagehand runs when installed outside the checkout."""

import gzip
import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from pagehand_server.static.export import run_export
from pagehand_server.static.folder import RECORD
from support.demo import run_main_job
from support.shared import ROOT
from tooling.node import CACHE
from tooling.page_zip import build_zip

WEB = "pagehand_server/_built/web/"
PYSCRIPT = ROOT / "node_modules/@pyscript/core/dist"
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def unpack(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def build_wheel(folder):
    return [*PIP, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*build_wheel(folder))
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def files(wheel):
    return unpack(wheel.read_bytes())


def test_the_wheel_holds_the_two_packages_and_the_built_files(files):
    tops = {name.split("/")[0] for name in files if ".dist-info/" not in name}
    assert tops == {"pagehand", "pagehand_server"}
    web = ["pagehand.js", "page.js", "frame.js", "frame.css", "frame.html", "pagehand.zip"]
    runtime = ["sdk.zip", "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]
    runtime += ["python_stdlib.zip", "pyscript/core.js", "pyscript/core.css"]
    runtime += [f"pyscript/{path.name}" for path in PYSCRIPT.glob("*.js")]
    expected = {WEB + name for name in web} | {f"{WEB}runtime/*/{name}" for name in runtime}
    expected |= {WEB + "runtime/interpreter.js"}
    expected |= {"pagehand_server/_built/demo/index.html", "pagehand_server/_built/demo/tools.py"}
    assert expected - {re.sub("/[0-9a-f]{16}/", "/*/", name) for name in files} == set()
    assert [name for name in files if name.endswith((".map", ".pyc"))] == []


def test_compressed_copies_match_their_files(files, tmp_path):
    names = [
        name for name in files if re.fullmatch(rf"{WEB}.*\.(m?js|css|html|json|wasm|zip)", name)
    ]
    assert any(name.endswith("/pyodide.asm.wasm") for name in names)
    copies = [tmp_path / str(number) for number in range(len(names))]
    for name, copy in zip(names, copies, strict=True):
        assert gzip.decompress(files[f"{name}.gz"]) == files[name], name
        copy.write_bytes(files[f"{name}.br"])
    unbrotli = """for (const path of process.argv.slice(1))
        fs.writeFileSync(path, zlib.brotliDecompressSync(fs.readFileSync(path)))"""
    run("node", "-e", unbrotli, *copies, cwd=tmp_path)
    for name, copy in zip(names, copies, strict=True):
        assert copy.read_bytes() == files[name], name


def test_the_page_zip_is_reproducible_and_lean(files):
    assert files[WEB + "pagehand.zip"] == build_zip()
    with zipfile.ZipFile(io.BytesIO(build_zip())) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        assert not any(
            re.search(r"/(tests|testing|benchmarks)/|\.pyc$", n) for n in archive.namelist()
        )


def test_the_page_zip_is_all_that_pyodide_needs(files, tmp_path):
    (tmp_path / "pagehand.zip").write_bytes(files[WEB + "pagehand.zip"])
    script = """
        import { readFileSync } from "node:fs";
        import { loadPyodide } from "pyodide";
        const pyodide = await loadPyodide();
        pyodide.unpackArchive(new Uint8Array(readFileSync(process.argv[1])), "zip");
        pyodide.runPython(process.argv[2]);"""
    code = """
import attr, attrs, jsonschema, pagehand
validator = jsonschema.Draft202012Validator(jsonschema.Draft202012Validator.META_SCHEMA)
print(attr.__version__ == attrs.__version__, validator.is_valid({"type": "text"}))"""
    command = ["node", "--input-type=module", "-e", script, tmp_path / "pagehand.zip", code]
    assert run(*command, cwd=ROOT).strip() == "True False"


def test_every_licence_named_in_the_notice_is_in_the_wheel(files):
    (notice,) = (text for name, text in files.items() if name.endswith("licenses/NOTICE.md"))
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in files)
    named = set(re.findall(r"`([\w-]+)\.txt`", notice.decode()))
    assert named >= {"pyscript-core", "pyodide", "cpython", "marked", "jsonschema"}
    texts = {name: files[f"{WEB}licenses/{name}.txt"] for name in named}
    assert b"Mozilla Public License Version 2.0" in texts["pyodide"]
    assert b"PYTHON SOFTWARE FOUNDATION LICENSE" in texts["cpython"]
    assert b"Apache License" in texts["pyscript-core"]
    assert b"Mozilla Public License" in texts["pyodide"]


def test_every_package_in_the_page_zip_has_its_licence(files):
    packed = unpack(files[WEB + "pagehand.zip"])
    names = {name.split("-")[0] for name in packed if ".dist-info/licenses/" in name}
    assert names == {"attrs", "jsonschema", "jsonschema_specifications", "referencing"}
    for name in names:
        assert (
            b"Permission is hereby granted" in files[f"{WEB}licenses/{name.replace('_', '-')}.txt"]
        )


def test_every_bundled_package_is_listed_with_its_licence(files):
    """PyScript's source maps say what it bundles, so this fails when an update brings more."""
    bundled = {
        match[1]
        for path in PYSCRIPT.glob("*.map")
        for source in json.loads(path.read_bytes())["sources"]
        if (match := re.match(r".*node_modules/((@[^/]+/)?[^/]+)", source))
    }
    index = files[WEB + "licenses/index.txt"].decode()
    listed = dict(re.findall(r"^(\S+): (\S+) ", index, re.MULTILINE))
    assert "polyscript" in bundled
    assert listed.keys() >= bundled | {"marked", "chart.js", "@ungap/with-resolvers"}
    assert not listed.keys() & {"esbuild", "terser", "protobufjs"}
    assert all(files[f"{WEB}licenses/{text}"] for text in listed.values())
    assert "marked: marked.txt (in frame.js, static/main.js)" in index


def test_building_without_node_says_so(tmp_path):
    environment = os.environ | {"PATH": str(tmp_path)}
    done = subprocess.run(build_wheel(tmp_path), env=environment, capture_output=True, text=True)
    assert done.returncode != 0
    assert "needs Node.js 20 or newer" in done.stdout + done.stderr


def install(source, folder, **options):
    """Install into a new environment that borrows this one's dependencies; return the command."""
    venv.create(folder)
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    python = shutil.which("python", path=paths["scripts"])
    run(*PIP, "--python", python, "install", "--no-deps", source, **options)
    # The .pth files in a borrowed folder are not read, so the checkout stays out of reach.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    code = "import pagehand, pagehand_server as s; print(pagehand.__file__, s.__file__, sep='\\n')"
    for path in run(python, "-c", code, cwd=folder).splitlines():
        assert Path(path).is_relative_to(folder)
    return [shutil.which("pagehand", path=paths["scripts"])]


def test_the_main_job_runs_from_a_wheel_installed_without_node(wheel, browser, tmp_path):
    command = install(wheel, tmp_path / "env", env=os.environ | {"PATH": str(tmp_path)})
    run_main_job(browser, command, tmp_path)

    (tmp_path / "pagehand.toml").write_text('[sites.shop]\norigins = ["https://shop.example"]')
    run(*command, "export", "--out", "out", cwd=tmp_path, env=os.environ | {"PATH": str(tmp_path)})
    run_export(str(tmp_path / "pagehand.toml"), tmp_path / "from-checkout")
    assert (tmp_path / "out" / RECORD).read_text() == (
        tmp_path / "from-checkout" / RECORD
    ).read_text()


def test_the_main_job_runs_from_a_git_url(browser, tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    # A repository of the files as they are now, so that uncommitted work is tested too.
    repository = tmp_path / "pagehand.git"
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    run("git", "init", "--bare", repository, env=environment)
    git = ["git", "--git-dir", repository, "--work-tree", ROOT]
    git += ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=no"]
    run(*git, "add", "--all", cwd=ROOT, env=environment)
    run(*git, "commit", "--no-verify", "--message=Snapshot", cwd=ROOT, env=environment)

    environment["PAGEHAND_BUILD_CACHE"] = str(CACHE)
    command = install(f"git+{repository.as_uri()}", tmp_path / "env", env=environment)
    run_main_job(browser, command, tmp_path)
