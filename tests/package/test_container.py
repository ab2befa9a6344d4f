"""The Dockerfile's own commands, run without a container engine."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from support import wheels
from support.shared import ROOT

DOCKERFILE = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
LOCK, HEALTH, SERVE = map(json.loads, re.findall(r"(?:RUN|CMD) (\[.*\])", DOCKERFILE))
# A network namespace has only a loopback interface, and the ioctl SIOCSIFFLAGS switches that on.
OFFLINE = ["unshare", "--map-root-user", "--net"]
INSIDE = """
import fcntl, json, socket, struct, subprocess, sys, time, urllib.request
with socket.socket() as any_socket:
    fcntl.ioctl(any_socket, 0x8914, struct.pack("16sH14x", b"lo", 1))
serve, health = json.loads(sys.argv[1])
assert subprocess.run(health, capture_output=True).returncode == 1
with subprocess.Popen(serve, stdout=subprocess.DEVNULL) as server:
    try:
        while subprocess.run(health, capture_output=True).returncode:
            assert server.poll() is None
            time.sleep(0.5)
        for path in ("packages/sites/app.json", "articles/app/returns.html"):
            print(urllib.request.urlopen(f"http://127.0.0.1:8001/{path}").read().decode())
    finally:
        server.terminate()
"""


def test_after_the_build_a_start_needs_no_network(tmp_path, monkeypatch):
    if not shutil.which("unshare") or subprocess.run([*OFFLINE, "true"]).returncode:
        pytest.skip("This machine cannot make a network namespace.")
    site = shutil.copytree(ROOT / "deploy", tmp_path / "site")
    config = (site / "pagehand.toml").read_text() + 'packages = ["app"]\n'
    (site / "pagehand.toml").write_text(config)
    clean = {"HOME": str(tmp_path), "PATH": f"{Path(sys.executable).parent}:{os.defpath}"}

    def run(command, env):
        done = subprocess.run(
            command, cwd=site, env=env, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stderr
        return done

    with wheels.shelves(monkeypatch, tmp_path) as shelves:
        shelves.on_index("app", "1.0")
        caches = ("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME")
        online = {name: value for name, value in os.environ.items() if name not in caches}
        assert "app 1.0" in run(LOCK, online | clean).stdout

    (site / "pagehand.toml").write_text(re.sub("(?m)^database = .*", "", config))
    started = run([*OFFLINE, "python", "-c", INSIDE, json.dumps([SERVE, HEALTH])], clean)
    assert "app-1.0" in started.stdout and "within 30" in started.stdout
    assert started.stderr == ""


def test_the_files_agree_on_the_user_the_port_and_the_database():
    assert re.search(r"^USER [1-9]", DOCKERFILE.partition(json.dumps(LOCK))[0], re.MULTILINE)
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert services["assistant"]["ports"][0].endswith(f":{SERVE[-1]}")
    address = urlsplit(tomllib.loads((ROOT / "deploy/pagehand.toml").read_text())["database"])
    database = services[address.hostname]["environment"]
    assert address.username == address.path[1:] == database["POSTGRES_USER"]
    assert services["assistant"]["environment"]["PGPASSWORD"] == database["POSTGRES_PASSWORD"]
