"""What the model gets of a large result."""

import pytest

from pagehand._contract.json_data import dumps
from pagehand._operations.results import fitted

NEXT = "https://site.example/api/devices/?limit=25&offset=25&status=active"


def device(n):
    return {
        "id": 1000 + n,
        "url": f"https://site.example/api/devices/{n}/",
        "name": f"core-switch-{n:02}",
        "comments": "A long story. " * 150,
        "site": {"id": 1, "name": "Berlin", "description": "The first site. " * 50},
        "tags": [{"id": 5, "name": "core", "color": "red"}],
        "rack": None,
        "status": {"value": "active", "label": "Active"},
    }


def page(count=25):
    return {"count": 730, "next": NEXT, "previous": None, "results": [*map(device, range(count))]}


def fit(value, *fields, limit=4000):
    result = fitted(value, fields, limit, ["status", "limit", "offset"])
    assert len(dumps(result)) <= limit
    return result


def test_a_result_that_fits_is_left_alone():
    assert fit(device(1)) == device(1)
    assert fit(page(), limit=10**9) == page()


def test_a_page_keeps_each_id_and_name_the_total_and_the_way_on():
    result = fit(page())
    assert [(r["id"], r["name"]) for r in result["results"]] == [
        (r["id"], r["name"]) for r in page()["results"]
    ]
    assert result["count"] == 730
    assert "_fields" in result["_note"] and "limit=25, offset=25." in result["_note"]
    # The spare room goes to the status first.
    assert list(result["results"][0])[:3] == ["id", "name", "status"]


@pytest.mark.parametrize(
    ("wrap", "unwrap"),
    [
        (lambda records: records, lambda result: (result["results"], result["count"])),
        (lambda records: {"items": records, "total": 25}, lambda r: (r["items"], r["total"])),
        (
            lambda records: {"hits": {"n": 25, "all": records}, "warnings": []},
            lambda result: (result["hits"]["all"], result["hits"]["n"]),
        ),
    ],
)
def test_pages_of_other_shapes(wrap, unwrap):
    records = [{"dag_id": f"d{n}", "dag_name": "N", "doc": "x" * 900} for n in range(25)]
    result = fit(wrap(records))
    assert unwrap(result) == ([{"dag_id": f"d{n}", "dag_name": "N"} for n in range(25)], 25)
    assert "limit, offset" in result["_note"]


def test_a_page_that_is_too_long_even_so_warns_against_the_next_one():
    result = fit(page(500))
    shown = len(result["results"])
    assert shown > 80
    assert f"Only the first {shown} of this answer's 500 records fit" in result["_note"]
    assert "offset=25" not in result["_note"]


def test_fields_are_those_of_each_record():
    wanted = {"name": "core-switch-00", "site": {"name": "Berlin"}, "tags": [{"color": "red"}]}
    assert fit(device(0), "name", "site.name", "tags.color") == wanted
    for prefix in ("", "results.", "results[]."):
        result = fit(page(), *(prefix + path for path in ("name", "site.name", "tags.color")))
        assert result == page() | {"results": [wanted, *result["results"][1:]]}
    assert fit(page(), "count") == {"count": 730}
    assert "_note" not in fit(page(), "count", "id", "rack.name")
    assert fit(device(0), "status.value", "status") == {"status": device(0)["status"]}


def test_an_unknown_field_is_named_beside_the_known_ones():
    for value in (page(), device(1), page()["results"]):
        for fields in (["nmae"], ["id", "nmae"]):
            assert "no field nmae. There are: id, url, name" in fit(value, *fields)["_note"]


def test_one_large_record_keeps_its_own_fields_and_the_names_of_others():
    result = fit(device(1), limit=2600)
    assert result["site"] == {"id": 1, "name": "Berlin"}
    assert result["comments"] == device(1)["comments"]
