"""The overview and the list of questions, and what deletion does to them."""

import time

import pytest
import sqlalchemy as sa

from pagehand_server.dashboard import catch_up, digests, views
from pagehand_server.store import Store, tables
from pagehand_server.store.expiry import expire_overdue
from pagehand_server.store.retention import sweep
from support.history import call, conversation, write
from support.stored import paused, read, rows, together

DATABASES = ["sqlite", "postgresql"]
DAY = 86_400
SOURCES = [{"id": "returns", "title": "Sending it back", "url": None}]
SEARCH = call("search_entries", sources=SOURCES)


def by_day(operator, **query):
    found = operator.page("overview", **query).select("[aria-labelledby=days] tbody tr")
    return [[cell.text for cell in row.select("td")][:5] for row in found]


def groups(operator, **query):
    found = operator.page("questions", **query).select(".groups > li")
    return [sorted(link.text for link in group.select("a")) for group in found]


def test_what_counts_as_unanswered(operator, database):
    unanswered = [
        conversation("gave up", notes={"gave_up": True}),
        conversation("said so", answer="No lo sé. [source:none]"),
        conversation("cited nothing", [SEARCH]),
        conversation("invented a source", [SEARCH], "Yes [source:invented]"),
        conversation("tool failed", [SEARCH, call("pay", "failed")], notes={"gave_up": False}),
        conversation("refused", notes={"ending": "refused"}),
        conversation("error", answer="", turn="failed"),
    ]
    answered = [
        conversation("hello"),
        conversation("cited", [SEARCH], "30 days [source:returns]"),
        conversation("basic asks which", [SEARCH], notes={"gave_up": False}),
        conversation("second try", [call("pay", "failed"), call("pay")]),
        conversation("declined", [SEARCH, call("pay", "declined")]),
    ]
    neither = [conversation("q", answer="", turn=turn) for turn in ("stopped", "open")]
    write(database, *unanswered, *answered, *neither)
    asked = {one[tables.messages][0]["text"] for one in unanswered}
    assert set(operator.listed(unanswered="1")) == asked
    assert {text for group in groups(operator) for text in group} == asked
    assert by_day(operator) == [["14", "12", "41.7%", "0", "0"]]


def test_totals_by_day_and_site_follow_every_kind_of_deletion(operator, database):
    liked, *_ = write(
        database,
        conversation("a", notes={"rating": "helpful"}),
        conversation("b", notes={"rating": "unhelpful", "comment": "Wrong"}, site="blog"),
        conversation("c", [call("pay")], notes={"gave_up": True}, ago=10 * DAY),
    )
    assert by_day(operator) == [["2", "2", "100%", "1", "1"], ["1", "1", "0%", "0", "0"]]
    assert by_day(operator, days="7", site="shop") == [["1", "1", "100%", "1", "0"]]
    assert (operator.listed(helpful="1"), operator.listed(unhelpful="1")) == (["a"], ["b"])
    assert groups(operator, unhelpful="1") == [["b"]]
    assert groups(operator, site="shop", days="7") == []

    sweep(database, 5)
    operator.post(f"conversations/{liked}/delete", data=operator.form)
    assert by_day(operator) == [["1", "1", "100%", "0", "1"]]
    with database.writing() as connection:
        connection.execute(tables.conversations.delete())
    assert by_day(operator) == []
    assert [rows(database, t) for t in (tables.digests, tables.questions, tables.uses)] == [0] * 3


def test_replicas_count_each_conversation_once(operator, database, monkeypatch):
    monkeypatch.setattr(digests, "BATCH", 3)
    write(database, *(conversation("q", ago=n % 5 * DAY) for n in range(60)))
    tasks = [lambda: catch_up(database)] * 3 + [lambda: sweep(database, 3.5)]
    together(lambda task: task(), tasks)
    assert by_day(operator) == [["12", "12", "100%", "0", "0"]] * 4


def test_a_page_says_what_it_has_not_counted_yet(operator, database, monkeypatch):
    monkeypatch.setattr(views, "PATIENCE_SECONDS", 0)
    write(database, conversation("q", subject="ada"), conversation("r"))
    assert "2 conversations to go" in operator.page("overview").text
    assert operator.listed(user="ada") == ["q"]
    assert len(operator.get("export.jsonl?q=done").text.splitlines()) == 2


def test_like_questions_are_grouped_by_their_words(operator, database):
    expected = [
        ["Can I pay with Bitcoin?", "can i pay with bitcoin", "paying in bitcoin?", "Bitcoin?"],
        ["Where is order 12?", "where is my order 977", "Where are my orders"],
        ["送料はいくらですか", "送料はいくら？"],
        ["Can I pay with a gift card?"],
    ]
    asked = [text for group in expected for text in group]
    write(database, *(conversation(text, notes={"gave_up": True}) for text in asked))
    assert groups(operator) == [sorted(group) for group in expected]


def test_a_period_is_the_same_days_on_every_page(operator, database):
    start = (time.time() // DAY - 6) * DAY
    asked = {"inside": start, "outside": start - 1}
    write(database, *(conversation(q, at=at, notes={"gave_up": True}) for q, at in asked.items()))
    assert "1 unanswered" in operator.page("overview", days="7").text
    assert groups(operator, days="7") == [["inside"]]
    assert operator.listed(days="7") == ["inside"]


def test_a_long_group_opens_in_full_and_a_transcript_leads_back_to_it(operator, database):
    write(database, *(conversation("Gift cards?", notes={"gave_up": True}) for _ in range(14)))
    more = operator.page("questions", site="shop").find("a", string="And 4 more")["href"]
    whole = operator.page(more)
    assert "site=shop" in more
    assert whole.find(id=more.partition("#")[2])
    links = whole.select(".groups details[open] a")
    assert len(links) == 14
    transcript = operator.page(links[-1]["href"])
    back = transcript.select_one(".back")["href"].removeprefix("../")
    assert operator.page(back).find(id=back.partition("#")[2])
    assert time.strftime("%b %Y", time.gmtime()) in transcript.select_one(".speaker time").text


def test_a_search_ignores_accents(operator, database):
    write(database, *map(conversation, ["Un CAFÉ à Łódź", "A cafe", "がき", "한국"]))
    for typed in ("cafe", "café", "cafe\u0301"):
        assert len(operator.listed(q=typed)) == 2
    assert operator.listed(q="lodz") == ["Un CAFÉ à Łódź"]
    assert operator.listed(q="かき") == operator.listed(q="하") == []


@pytest.mark.parametrize(("claimed", "state"), [(True, "unknown"), (False, "expired")])
def test_an_overdue_call_ends_without_its_visitor(operator, database, claimed, state):
    store = Store(database)
    token, waiting = paused(store), paused(store)
    if claimed:
        store.change(token, lambda c: c.claim("call_1", "tab", False, time.time()))
    before = read(store, token)
    own = tables.calls.update().where(tables.calls.c.conversation_id == before.id)
    with database.writing() as connection:
        connection.execute(own.values(deadline=time.time() - 5))
    expire_overdue(database, 60, lambda: True)
    assert read(store, token).open_calls()

    assert operator.listed(failed="1") == ["Pay."] * claimed
    with database.reading() as connection:
        states = connection.scalars(sa.select(tables.calls.c.state)).all()
    assert sorted(states) == sorted([state, "pending"])
    after = read(store, token)
    assert (after.version, after.updated_at) == (before.version + 1, before.updated_at)
    assert read(store, waiting).open_calls()
