"""The page's stand-in for rpds behaves as the compiled package does."""

import json
import subprocess
import sys

import pytest
import rpds as native
from hypothesis import given, settings
from hypothesis import strategies as st
from standins import rpds as standin

from support.shared import ROOT, shared_data

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
keys = st.sampled_from(["", "a", "b", "c", ("a", "b"), 1])
values = st.integers(0, 2)
pairs = st.lists(st.tuples(keys, values), max_size=4)


def steps(**methods):
    calls = [st.tuples(st.just(name), st.tuples(*args)) for name, args in methods.items()]
    return st.lists(st.one_of(calls), max_size=8)


def history(start, calls):
    """Every version of a collection, kept so that a change made in place would show."""
    versions = [start]
    errors = []
    for method, arguments in calls:
        try:
            versions.append(getattr(versions[-1], method)(*arguments))
        except KeyError:
            errors.append((method, arguments))
    assert {type(version) for version in versions} == {type(start)}
    equal = [[one == other for other in versions] for one in versions]
    sizes = [(len(version), bool(version)) for version in versions]
    return versions, (errors, equal, sizes, len(set(versions)))


@seeded
@given(pairs, steps(insert=[keys, values], remove=[keys], update=[pairs | pairs.map(dict)]), keys)
def test_map(start, calls, key):
    def observe(module):
        maps, facts = history(module.HashTrieMap.convert(start), calls)
        return facts, [(dict(m.items()), set(m), m.get(key), key in m) for m in maps]

    assert observe(standin) == observe(native)


@seeded
@given(st.lists(keys), steps(insert=[keys], discard=[keys], update=[st.lists(keys)]), keys)
def test_set(start, calls, key):
    def observe(module):
        sets, facts = history(module.HashTrieSet(start), calls)
        return facts, [(set(each), key in each) for each in sets]

    assert observe(standin) == observe(native)


@seeded
@given(st.lists(keys), steps(push_front=[keys]))
def test_list(start, calls):
    def observe(module):
        lists, facts = history(module.List(start), calls)
        return facts, [list(each) for each in lists]

    assert observe(standin) == observe(native)


@pytest.mark.parametrize("module", [standin, native])
def test_a_map_does_not_follow_its_source(module):
    source = {"a": 1}
    copy = module.HashTrieMap.convert(source)
    source["b"] = 2
    with pytest.raises(KeyError):
        copy["b"]
    assert module.HashTrieMap.convert(copy) is copy


VALIDATE_SUITE = """
import json, pathlib, sys
sys.path[:0] = sys.argv[2:]
import referencing, rpds
from jsonschema import Draft7Validator, Draft202012Validator

outcomes = []
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.json")):
    draft = Draft7Validator if "draft7" in path.parts else Draft202012Validator
    for group in json.loads(path.read_bytes()):
        validator = draft(group["schema"], registry=referencing.Registry())
        for case in group["tests"]:
            try:
                outcome = sorted(error.message for error in validator.iter_errors(case["data"]))
            except Exception as error:
                outcome = type(error).__name__
            outcomes.append([path.name, case["description"], outcome])
print(json.dumps([rpds.__file__, outcomes]))
"""


def test_the_official_suite_gives_the_same_errors():
    def validate(*path):
        command = [sys.executable, "-c", VALIDATE_SUITE, shared_data("json-schema"), *path]
        return json.loads(subprocess.check_output(command))

    native_file, expected = validate()
    standin_file, outcomes = validate(ROOT / "sdk" / "standins")
    assert (native_file, standin_file) == (native.__file__, standin.__file__)
    assert len(expected) > 2000
    assert outcomes == expected
