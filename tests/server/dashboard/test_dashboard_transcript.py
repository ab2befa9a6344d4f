from bs4 import BeautifulSoup

from pagehand_server.core.calls import TRANSITIONS
from support.history import PRIVATE, call, conversation, write

MARKUP = '"><script>alert(1)</script><img src=x>'


def shown(operator, database, *given, **options):
    [id] = write(database, conversation(*given, **options))
    return operator.page(f"conversations/{id}")


def test_a_call_shows_its_arguments_outcome_and_time(operator, database):
    made = [
        call("get_order", ms=412.3, arguments={"id": "1042"}, label="Checking"),
        call("pay", "unknown", read_only=False, late_result=PRIVATE),
        call("invented", "failed", claimant=None),
    ]
    page = shown(operator, database, "Where?", made, "It **shipped**.")
    order, pay, invented = (" ".join(one.stripped_strings) for one in page.select(".call"))
    assert order == 'get_order Read · Checking 412 ms Succeeded id "1042"'
    assert "Write Outcome unknown" in pay and "A result came later" in pay
    assert "It did not run" in invented
    assert page.select_one(".answer strong").text == "shipped"


def test_an_agents_call_is_marked_and_code_keeps_its_lines(operator, database):
    code = 'if a < b:\n    print("less")'
    page = shown(operator, database, "q", [call("run", arguments={"code": code}, by_agent=True)])
    assert "Run by the agent" in page.select_one(".call").text
    assert page.select_one(".call dd").text == code


def test_no_result_is_shown_or_exported_in_any_state(operator, database):
    states = set(TRANSITIONS).union(*TRANSITIONS.values())
    made = [call("pay", state, late_result=PRIVATE) for state in states]
    [id] = write(database, conversation("q", made))
    for path in ("", "tools", f"conversations/{id}", "export.csv", "export.jsonl"):
        text = operator.get(path).text
        assert "pay" in text and PRIVATE not in text


def test_only_retrieved_sources_are_cited(operator, database):
    sources = [
        {"id": "returns", "title": "Returns", "url": "https://shop.example/returns"},
        {"id": "odd", "title": "Odd", "url": "javascript:alert(1)"},
        {"id": "unused", "title": "Unused", "url": None},
    ]
    answer = "30 days [source:returns] [source:odd] [source:invented]."
    page = shown(operator, database, "q", [call("search_entries", sources=sources)], answer)
    assert page.select_one(".answer").text.strip() == "30 days."
    cited = [(tag.text, tag.get("href")) for tag in page.select(".message .tag")]
    assert cited == [("Returns", "https://shop.example/returns"), ("Odd", None)]


def test_text_stays_text_on_every_page(operator, database):
    source = {"id": "a", "title": MARKUP, "url": f"https://shop.example/{MARKUP}"}
    made = [call(MARKUP, "failed", 1, {MARKUP: MARKUP}, label=MARKUP + "!", sources=[source])]
    one = conversation(MARKUP, made, MARKUP + "[source:a]", subject=MARKUP, site=MARKUP)
    [id] = write(database, one)
    for path in ("", "overview", "questions", "tools", f"conversations/{id}"):
        page = operator.page(path, q=MARKUP, site=MARKUP, tool=MARKUP)
        assert MARKUP in page.main.text
        assert page.select("script, main img") == []


def test_an_answer_loads_nothing_and_links_only_to_the_web(operator, database):
    answer = (
        "# Title\n![a chart](https://x.example/a.png) [a](javascript:alert(1)) [b](../sign-out) "
        "[c](//x.example) [](https://shop.example/)\n\n| |n|\n|:-:|-:|\n|x|1|"
    )
    shown_answer = shown(operator, database, "q", answer=answer).select_one(".answer")
    assert shown_answer.select("img, h1, [style]") == []
    [link] = shown_answer.select("[href]")
    assert link.text == "https://shop.example/ (shop.example)"
    assert "a chart" in shown_answer.text
    assert shown_answer.select_one("td.number").text == "1"


def test_a_link_names_its_host_and_leads_to_a_question_with_the_whole_address(operator, database):
    answer = (
        "[https://shop.example/account](https://a.example/c?d=1&e=2) [own](/cart)\n\n"
        "- <https://shop.example@b.example/>\n- [odd](https:///c.example) [odd](https://%63.example)"
        " [c](https://shop.example\\\\@c.example)"
    )
    found = shown(operator, database, "q", answer=answer).select(".answer [href]")
    hosts = ["a.example", "b.example", "c.example"]
    assert [link.select_one(".host").text for link in found] == [f"({host})" for host in hosts]
    addresses = [
        "https://a.example/c?d=1&e=2",
        "https://shop.example@b.example/",
        "https://shop.example%5C@c.example",
    ]
    for link, host, address in zip(found, hosts, addresses, strict=True):
        path = link["href"].removeprefix("../")
        question = BeautifulSoup(operator.get(path).text, "html.parser").main
        assert (question.strong.text, question.code.text) == (host, address)
        assert question.find("a", string="Open link")["href"] == address
    assert operator.get(path + "9").status_code == 404
    operator.cookies.clear()
    assert operator.get(path, follow_redirects=False).is_redirect
