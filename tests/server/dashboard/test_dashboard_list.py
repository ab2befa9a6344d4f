import time

import pytest

from pagehand_server.dashboard.transcripts import PAGE_SIZE
from pagehand_server.store import Store, tables
from support.history import PRIVATE, call, conversation, write
from support.stored import rows

DATABASES = ["sqlite", "postgresql"]


def test_pages_show_each_conversation_once_in_both_directions(operator, database):
    now = time.time()
    # Seven at a time share a moment, so pages also end between equals.
    write(database, *(conversation(f"q{n}", at=now - n // 7) for n in range(PAGE_SIZE * 2 + 3)))
    write(database, conversation("elsewhere", site="blog", ago=4))

    def walk(page, direction):
        yield page
        while link := page.select_one(f"a[rel={direction}]"):
            yield (page := operator.page(link["href"]))

    def questions(pages):
        return [[link.text for link in page.select(".conversations a")] for page in pages]

    pages = list(walk(operator.page("", site="shop"), "next"))
    assert [len(page) for page in questions(pages)] == [PAGE_SIZE, PAGE_SIZE, 3]
    numbers = [int(text[1:]) for page in questions(pages) for text in page]
    assert sorted(numbers) == list(range(PAGE_SIZE * 2 + 3))
    assert [n // 7 for n in numbers] == sorted(n // 7 for n in numbers)
    assert questions(walk(pages[-1], "prev")) == questions(pages)[::-1]


def test_a_chat_that_was_only_opened_is_not_listed(operator, database):
    Store(database).create("shop")
    assert operator.page("").select_one(".empty h2").text == "No conversations yet"


def test_filters(operator, database):
    write(
        database,
        conversation("fine", [call("pay")], ago=1),
        conversation("failed", [call("pay"), call("find", "failed")], ago=2),
        conversation("unknown", [call("pay", "unknown")], site="blog", ago=3),
        conversation("declined", [call("pay", "declined")], ago=4),
        conversation("unanswered", answer="", turn="failed", ago=2 * 86400),
    )
    assert operator.listed(site="blog") == ["unknown"]
    assert operator.listed(declined="1") == ["declined"]
    assert operator.listed(declined="1", tool="find") == []
    assert operator.listed(tool="find") == ["failed"]
    assert operator.listed(failed="1") == ["failed", "unknown", "unanswered"]
    assert operator.listed(failed="1", tool="pay") == ["unknown"]
    assert operator.listed(failed="1", days="1", site="shop") == ["failed"]
    assert operator.page("", site="gone").select_one("#site [selected]").text == "gone"


def test_search(operator, database):
    arguments = {"city": "Zürich", "street": "Đông"}
    texts = ["50% off", "500 off", "a_b", "axb", "c:\\dir/x", "ÉTÉ (1+1)", "注文はどこ", "it's"]
    write(database, *(conversation(text, ago=n) for n, text in enumerate(texts)))
    [id] = write(
        database,
        conversation("ship", [call("track", arguments=arguments)], "On Monday", subject="ada"),
    )
    for query, found in {
        "%": ["50% off"],
        "_": ["a_b"],
        "0%": ["50% off"],
        ":\\dir/": ["c:\\dir/x"],
        "été": ["ÉTÉ (1+1)"],
        "é.é": [],
        "é(": [],
        "どこ": ["注文はどこ"],
        "'": ["it's"],
        " OFF\u3000500 \0": ["500 off"],
        "monday ship": ["ship"],
        "monday off": [],
        "ZÜRICH": ["ship"],
        "đông": ["ship"],
        "track": ["ship"],
        "Ada": ["ship"],
        id: ["ship"],
        PRIVATE: [],
    }.items():
        assert operator.listed(q=query) == found, query


@pytest.mark.parametrize(
    "query", ["before=x", "after=nan_a", "before=1_%00", "days=-1", "failed=no"]
)
def test_a_wrong_address_is_explained(operator, query):
    response = operator.get(f"?{query}")
    assert response.status_code == 400
    assert "address" in response.text


def test_deleting_removes_one_conversation_whole(operator, database):
    _, id = write(database, conversation("stays"), conversation("goes", [call("pay")]))
    action, form = f"conversations/{id}/delete?site=shop", operator.form
    response = operator.post(action, data=form, headers={"Origin": "http://127.0.0.1:8001"})
    assert "was deleted" in response.text and response.url.params["site"] == "shop"
    assert operator.listed() == ["stays"]
    assert (rows(database, tables.messages), rows(database, tables.calls)) == (2, 0)
    assert "was deleted" in operator.post(action, data=form).text
    assert operator.get(f"conversations/{id}").status_code == 404
    assert operator.get("conversations/%00").status_code == 404


def test_search_finds_what_was_shown(operator, database):
    sources = [{"id": "a", "title": "Sending it back", "url": None}, {"id": "b", "title": "Unused"}]
    answer = r"It is **very late**: in\_transit &#91;5\*2\] `c:\_x` [see here](https://x.example/p)"
    long = " ".join(f"word{n}" for n in range(300))
    write(
        database,
        conversation("shown", [call("search_entries", sources=sources)], answer + " [source:a]"),
        conversation(long, answer="Late, very. It’s so", subject="142"),
    )
    for query in (
        "in_transit",
        "[5*2]",
        "c:\\_x",
        "sending BACK",
        "x.example/p",
        '"is very late:"',
    ):
        assert operator.listed(q=query) == ["shown"], query
    for query in ("“very late”", 'in_transit "', '"very  late" "see here"'):
        assert operator.listed(q=query) == ["shown"], query
    for query in ("unused", "source:a", '"', '""', "x" * 5000, '"shown it is"'):
        assert operator.listed(q=query) == [], query
    for query in (long, f'"{long}"', "it's"):
        assert len(operator.listed(q=query)) == 1
    assert "only its beginning" in operator.page("", q=long).text


def test_the_way_back_from_a_transcript_keeps_the_page(operator, database):
    write(database, *(conversation(f"q{n}", ago=n) for n in range(PAGE_SIZE + 2)))
    second = operator.page(operator.page("", site="shop").select_one("a[rel=next]")["href"])
    transcript = operator.page(second.select_one(".conversations a")["href"])
    path, row = transcript.select_one(".back")["href"].removeprefix("../").split("#")
    assert operator.page(path).find(id=row).a.text == f"q{PAGE_SIZE}"
    action = transcript.select_one(".about form")["action"].removeprefix("../")
    after = operator.post(action, data=operator.form).text
    assert f"q{PAGE_SIZE + 1}<" in after and "q0<" not in after
