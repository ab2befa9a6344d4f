"""An export or a deletion for one user is exactly theirs."""

import json

import pytest

from support.history import conversation, write

DATABASES = ["sqlite", "postgresql"]
USERS = ["42", "142", "42 ", "4_", "Ada", "ada", "a&site=blog/é%"]


@pytest.fixture(autouse=True)
def asked(database):
    made = [conversation(f"<{user}>", subject=user) for user in USERS]
    others = [conversation("Order 42", subject="7"), conversation("Anonymous 42")]
    write(database, *made, *others, conversation("On the blog", subject="42", site="blog"))


def test_the_list_and_the_exports(operator):
    for user in USERS:
        assert operator.listed(user=user, site="shop") == [f"<{user}>"]
        link = operator.page("", user=user, site="shop").select(".person a")[1]["href"]
        assert json.loads(operator.get(link).text)["user"] == user
    assert sorted(operator.listed(user="42")) == ["<42>", "On the blog"]
    assert operator.get("?user=4%002").status_code == 400


def test_a_search_for_a_user_points_to_the_filter(operator):
    assert operator.page("", q="42").select_one(".notice a")["href"] == "./?user=42"


@pytest.mark.parametrize(("site", "gone"), [("shop", {"<42>"}), ("", {"<42>", "On the blog"})])
def test_deletion(operator, site, gone):
    before = set(operator.listed())
    page = operator.page("", user="42", site=site, q="nothing has this")
    assert f"removes {len(gone)} conversation" in page.text
    action = page.select_one(".person form")["action"]
    assert operator.post(action).status_code == 403
    assert operator.post("user/delete?site=shop", data=operator.form).status_code == 400
    for _ in range(2):
        assert "were deleted" in operator.post(action, data=operator.form).text
    assert before - set(operator.listed()) == gone
