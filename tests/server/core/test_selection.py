"""The server holds a client's selection to the limits that the page applies."""

import pytest

from pagehand_server.core.selection import read_selection


def test_what_is_cut_is_added_to_what_the_page_left_out():
    rows = [{"value": str(n), "text": "x" * 500, "other": 1} for n in range(150)]
    page = {"tickedRows": rows, "tickedRowsLeftOut": 5, "selectedText": "y" * 3010}
    selection = read_selection(page)
    assert selection["tickedRows"] == [{"value": str(n), "text": "x" * 80} for n in range(100)]
    assert selection["tickedRowsLeftOut"] == 55
    assert (len(selection["selectedText"]), selection["selectedCharactersLeftOut"]) == (3000, 10)


def test_an_id_is_whole_or_absent():
    assert read_selection({"tickedRows": [{"value": "7" * 201, "text": "Mug"}]}) == {
        "tickedRows": [{"text": "Mug"}]
    }


@pytest.mark.parametrize("junk", [None, 5, [], [None, "row"], {"a": 1}, ""])
def test_what_is_no_selection_is_dropped(junk):
    keys = ("tickedRows", "tickedRowsLeftOut", "selectedText", "selectedCharactersLeftOut")
    assert read_selection(dict.fromkeys(keys, junk)) == {}
