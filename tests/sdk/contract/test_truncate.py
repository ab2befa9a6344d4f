import json
import os
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from pagehand._contract.json_data import dumps
from pagehand._contract.truncate import MIN_LIMIT, truncate

SCRIPT = Path(__file__).parents[3] / "widget" / "web" / "page" / "host" / "truncate.js"
CHARACTERS = 'abc é中😀"\\\n\0\u2028'


def sample(random, depth=0):
    """JSON that both languages write alike: no whole or tiny floats, and no keys like "7"."""

    def text(*lengths):
        return "".join(random.choices(CHARACTERS, k=random.choice(lengths)))

    kind = random.choice(["text", "scalar", "list", "dict"][2 * (depth == 0) : 4 - 2 * (depth > 2)])
    if kind == "text":
        return text(0, 3, 10, 40, 400)
    if kind == "scalar":
        return random.choice([None, True, 0, -12345, 19.99])
    items = [sample(random, depth + 1) for _ in range(random.choice([0, 1, 2, 4, 12 >> depth]))]
    if kind == "list":
        return items
    return {random.choice([text(2, 5, 5, 120)] * 9 + ["truncated", "__proto__"]): v for v in items}


@pytest.fixture(scope="module")
def cases():
    random = Random(int(os.environ.get("PAGEHAND_FUZZ_SEED", "1")))
    values = [sample(random, random.choice([0, 0, 1])) for _ in range(600)]
    limits = [MIN_LIMIT, 200, 1000, 4000]
    return [(value, random.choice(limits) + random.randrange(50)) for value in values]


def assert_is_part_of(kept, value):
    """Nothing is made up or moved, and whatever is missing is counted."""
    if kept == value:
        return
    if isinstance(value, str):
        start, _, note = kept.rpartition("… [truncated: ")
        assert value.startswith(start) and note == f"{len(value) - len(start)} characters left out]"
    elif isinstance(value, list):
        if len(value) > 1 or kept == [{"truncated": "1 of 1 items left out"}]:
            *kept, note = kept
            assert note == {"truncated": f"{len(value) - len(kept)} of {len(value)} items left out"}
        if len(kept) == 1:
            assert_is_part_of(kept[0], value[0])
        else:
            assert kept == value[: len(kept)]
    else:
        if str(kept.get("truncated")).endswith(" fields left out"):
            note = kept.pop("truncated")
            assert note == f"{len(value) - len(kept)} of {len(value)} fields left out"
            assert list(kept) == [key for key in value if key != "truncated"][: len(kept)]
        else:
            assert list(kept) == list(value)
        for key in kept:
            assert_is_part_of(kept[key], value[key])


def test_any_result_fits_as_valid_json_and_says_what_is_missing(cases):
    shortened = 0
    for value, limit in cases:
        text = truncate(value, limit)
        assert len(text) <= limit
        assert (text == dumps(value)) == (len(dumps(value)) <= limit)
        assert_is_part_of(json.loads(text), value)
        # The server applies the limit again.
        assert truncate(json.loads(text), limit) == text
        shortened += text != dumps(value)
    assert shortened > len(cases) / 4


def test_the_limit_itself_fits():
    assert truncate("é" * 98, 100) == dumps("é" * 98)
    assert truncate("é" * 99, 100).endswith('characters left out]"')


def test_small_fields_survive_a_long_list_before_them():
    orders = [{"id": number, "status": "shipped"} for number in range(500)]
    result = json.loads(truncate({"orders": orders, "total": 500}, 4000))
    *kept, note = result["orders"]
    assert result["total"] == 500 and len(kept) > 100 and kept == orders[: len(kept)]
    assert note == {"truncated": f"{500 - len(kept)} of 500 items left out"}


def in_javascript(cases):
    if not (node := shutil.which("node")):
        pytest.skip("Node is not installed")
    program = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ truncate }} from {json.dumps(SCRIPT.as_uri())};
        const cases = JSON.parse(readFileSync(0, "utf8"));
        console.log(JSON.stringify(cases.map(([value, limit]) => truncate(value, limit))));
    """
    command = [node, "--input-type=module", "--eval", program]
    return json.loads(subprocess.check_output(command, input=json.dumps(cases).encode()))


def test_javascript_gives_the_same_text(cases):
    for (value, limit), text in zip(cases, in_javascript(cases), strict=True):
        assert text == truncate(value, limit)


def test_javascript_keeps_the_limit_where_it_writes_json_differently():
    values = [[1e-7, 2.0] * 99, {str(99 - n): n for n in range(99)}, "\ud800" * 200]
    for text in in_javascript([(value, 200) for value in values]):
        assert len(text) <= 200 and "left out" in dumps(json.loads(text))
