"""Replays streams that `recorded/record.py` took from other frameworks' own AG-UI packages."""

import json
from pathlib import Path

import pytest

from support.agent_scenes import SCENES, outline


@pytest.mark.parametrize("framework", SCENES)
def test_a_frameworks_recorded_runs(start, endpoint, framework):
    text = (Path(__file__).parent / "recorded" / f"{framework}.jsonl").read_text(encoding="utf-8")
    server = start({"shop": {"agent": endpoint.address}})
    for scene in SCENES[framework]:
        runs = [run for run in map(json.loads, text.splitlines()) if run["scene"] == scene.__name__]
        endpoint.answers, endpoint.inputs = [run["events"] for run in runs], []

        def refunds(runs=runs):
            return sum(run["refunds"] for run in runs[: len(endpoint.inputs)])

        scene(server.client("shop"), refunds)
        recorded = [{"roles": run["roles"], "resume": run["resume"]} for run in runs]
        assert list(map(outline, endpoint.inputs)) == recorded, scene.__name__
