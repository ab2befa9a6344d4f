"""Choosing between a tool, an article, the page and nothing."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.testclient import TestClient

from pagehand_server import create_app
from pagehand_server.articles.ingest.folder import load_library
from pagehand_server.articles.search.tools import ArticleTools
from pagehand_server.cli.evaluation.cases import read_cases
from pagehand_server.core.citations import resolve, without_markers
from pagehand_server.models.basic import Message, Tool, ToolUse, respond
from pagehand_server.models.basic.replies import NEAREST
from support.client import Client
from support.shared import ROOT, shared_data

HELP = ROOT / "demo" / "help"
PAGE = {
    "url": "https://shop.example/product/7",
    "title": "Camp *Mug*",
    "description": "A mug for the outdoors.",
    "excerpt": "Home Shop Cart\nCamp Mug\nIt is made of enamelled steel. It holds 350 ml.\n"
    "The price is $14. The handle stays cool over a fire.",
}
CONTEXT = json.dumps({"user": {"plan": "Gold", "renewalDate": "2027-03-01"}, "currency": "EUR"})


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "pagehand_server.articles.ingest.cache.user_cache_path", lambda *a, **k: folder
        )
        yield


@pytest.fixture(scope="module")
def library(embed, cache):
    return load_library(HELP, embed)


@pytest.fixture
def chat(converse, site, navigate, library):
    return converse([*site("tea"), navigate], library, page=PAGE, context=CONTEXT)


def source_of(chat, text):
    """The tool or the article that answers, or "" if the model has no answer."""
    if chosen := chat.choice(text):
        return chosen[0]
    reply = chat.history[-1].text
    _, cited = resolve(reply, {article.id: article.id for article in chat.library.articles})
    return cited[0] if cited else "" if chat.history[-1].gave_up else reply


def sources_of(chat, text):
    """Like `source_of`, but where the model only offers buttons, what the first three lead to."""
    source, history = source_of(chat, text), [*chat.history]
    if history[-1].text != NEAREST:
        return {source}
    found = {source}
    for button in history[-1].choices[:3]:
        chat.history = [*history]
        found.add(source_of(chat, button))
    return found


def test_what_answers(chat, question, source):
    assert source in sources_of(chat, question)


def test_an_article_is_its_best_passage_and_a_marker(chat):
    text = chat.say("How do I descale the kettle?").text
    assert "white vinegar" in text
    assert "microwave" not in text
    assert text.endswith("\n\n[source:teaware-care]")


@pytest.mark.parametrize("text", ["cancel order 1043", "add two mugs to my cart", "hello"])
def test_a_sure_match_needs_no_search(chat, text):
    chat.say(text)
    assert len(chat.history) == 2


def test_no_answer_lists_the_articles_but_not_their_tools(chat):
    text = chat.say("Who wrote Hamlet?").text
    assert "- Answer questions from the help articles\n- Get cart" in text
    assert "entr" not in text


def test_a_question_about_policy_is_no_answer_to_an_open_question(chat):
    assert chat.say("add to my cart").calls[0].asks == ("product",)
    assert source_of(chat, "how long does shipping take?") == "shipping"


def test_it_is_still_the_order_after_several_articles(chat):
    chat.say("Where is order 1043?")
    chat.give({"status": "packing"})
    for _ in range(6):
        assert source_of(chat, "What is the cancellation policy?") == "changing-an-order"
    assert chat.choice("cancel it") == ["cancel_order", {"order_id": "1043"}]


@pytest.mark.parametrize(
    "text", ["my teapot arrived broken", "my teapot turned up cracked", "you sent me the wrong tea"]
)
def test_with_no_clear_section_the_nearest_are_buttons(chat, text):
    reply, wanted = chat.say(text), "Something arrived broken, damaged or wrong"
    assert reply.text == NEAREST and wanted in reply.choices
    answer = chat.say(wanted).text
    assert "Send us a photo" in answer and answer.endswith("[source:returns]")


MANUAL = """---
description: How to make and restore backups.
---
# Backups

## Make a backup

```sh
kettle dump
```

## Restore a backup

```sh
kettle load
```
"""
INDEX = "# Kettle\n\nKettle boils data.\n\n## Installation\n\n```sh\npip get kettle\n```\n"


@pytest.mark.parametrize(
    ("text", "command", "anchor"),
    [
        ("How do I restore a backup?", "kettle load", "restore-a-backup"),
        ("How do I make a backup?", "kettle dump", "make-a-backup"),
        ("How do I install it?", "pip get kettle", "installation"),
    ],
)
def test_the_section_answers_and_not_its_page(converse, embed, tmp_path, text, command, anchor):
    (tmp_path / "backups.md").write_text(MANUAL)
    (tmp_path / "index.md").write_text(INDEX)
    chat = converse([], load_library(tmp_path, embed))
    answer = chat.say(text).text
    assert command in answer and answer.count("```") == 2
    [search] = chat.history[-2].calls
    _, [source] = ArticleTools(chat.library).answer(search.name, search.arguments, 4000)
    assert source["anchor"] == anchor


@pytest.mark.parametrize(
    "text",
    [
        *("Where is order 1042?", "has my parcel shipped", "show my orders", "cancel order 7"),
        *("what's the status of 1042", "Show my spending"),
    ],
)
def test_a_visitors_own_record_with_no_tool_for_it_needs_a_sign_in(chat, text):
    chat.tools = [tool for tool in chat.tools if "order" not in tool.name]
    reply = chat.say(text)
    assert "sign in" in reply.text and "[source" not in reply.text and reply.gave_up
    assert source_of(chat, "How do I cancel my order?") == "changing-an-order"
    assert source_of(chat, "my order arrived damaged") == "returns"


@pytest.mark.parametrize(
    "text", ["¿Dónde está mi pedido?", "cancelar pedido 1043", "Ich möchte eine Tasse", "Где заказ"]
)
def test_another_language_is_told_so(chat, text):
    reply = chat.say(text)
    assert "only read English" in reply.text and reply.gave_up and not reply.calls


@pytest.mark.parametrize(
    "name", ["café au lait bowls", "dulce de leche", '"El amor en los tiempos"']
)
def test_a_foreign_name_is_no_foreign_message(chat, name):
    assert chat.choice(f"find {name}") == ["search_products", {"query": name.strip('"')}]


def test_a_passage_keeps_its_code(converse, embed, tmp_path):
    code = "```python\nimport kettle\n\nkettle.boil(litres=2)\n```"
    (tmp_path / "boil.md").write_text(f"# Boiling water\n\nTo boil water, call this:\n\n{code}\n")
    assert code in converse([], load_library(tmp_path, embed)).say("How do I boil water?").text


def test_a_failed_search_leaves_the_tools(site, embed):
    tools = [*site("tea"), Tool("search_entries", "Search the help articles.", {})]
    failed = ToolUse("search_entries", {"query": "teapots"}, "failed", {"error": "No room."})
    history = [Message("user", "teapots"), Message("assistant", calls=[failed])]
    assert respond(history, tools, embed).calls == (
        ToolUse("search_products", {"query": "teapots"}),
    )


def test_a_real_help_centre_beside_a_shops_tools(converse, embed, tmp_path):
    wixqa = shared_data("help") / "wixqa"
    lines = (wixqa / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [json.loads(line) for line in lines[:10]]
    for id in {id for question in questions for id in question["articles"]}:
        (tmp_path / f"{id}.md").symlink_to(wixqa / "articles" / f"{id}.md")
    library = load_library(tmp_path, embed)
    cases = read_cases(shared_data("shop") / "cases.jsonl")
    tools = [Tool(t.name, t.description, t.parameters, examples=t.examples) for t in cases[0].tools]

    def source(text):
        return source_of(converse(tools, library), text)

    found = [sources_of(converse(tools, library), q["question"]) for q in questions]
    assert sum(bool(f & {*q["articles"]}) for f, q in zip(found, questions, strict=True)) >= 9
    asked = [case for case in cases if case.expected]
    assert sum(source(case.question) == case.expected.name for case in asked) >= len(asked) - 2


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("What page am I on?", "You are on “Camp \\*Mug\\*”.\n\n> A mug for the outdoors."),
        ("Which plan am I on?", "**User plan:** Gold"),
        ("when is my renewal date", "**User renewal date:** 2027-03-01"),
    ],
)
def test_the_pages_name_and_the_context_are_quoted(chat, text, reply):
    assert chat.say(text).text == reply


@pytest.mark.parametrize("text", ["what is this made of?", "How much does it hold?"])
def test_the_pages_text_is_never_quoted(chat, text):
    answer = chat.say(text).text
    assert "enamelled" not in answer and "350" not in answer


PIECES = ["[", "]", "source", ":", "returns", ", x", "\n", "\\", "【", "】", "\ue200", "\u200b"]
TEXTS = st.lists(st.sampled_from([*PIECES, "[source:returns]", "source:returns, x"])).map("".join)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS)
def test_no_result_or_page_forms_a_marker(first, second):
    results = [first, [first, second], {first: second}, {"error": first}]
    results += [[{"name": first, "url": "/a", "note": second}]]
    calls = [ToolUse("look", {}, "succeeded", result) for result in results]
    page = {"title": first, "description": second}
    for history in ([Message("assistant", calls=calls)], [Message("user", "where am I?")]):
        text = respond(history, [], lambda _: (1.0,), page).text
        assert without_markers(text) == text


def test_the_server_links_the_article_and_passes_on_the_page(tmp_path):
    site = {"origins": ["https://shop.example"], "articles": str(HELP)}
    config = {"database": f"sqlite:///{tmp_path / 'db'}", "sites": {"shop": site}}
    with TestClient(create_app(config)) as http:
        client = Client(http)
        answer = client.ask("What is your returns policy?").snapshot["messages"][-1]
        context = [{"description": "page", "value": json.dumps(PAGE)}]
        assert "for the outdoors" in client.ask("where am I?", context=context).text
    assert answer["text"].startswith("You can return anything within 30 days")
    assert "source" not in answer["text"]
    assert [source["title"] for source in answer["sources"]] == ["Returns and refunds"]
