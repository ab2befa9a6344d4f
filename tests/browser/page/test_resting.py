"""Pages that have no use for Python yet neither start it nor wait for it."""

import pytest
from playwright.sync_api import expect

from pagehand_server import sign_identity
from support.stage import staged


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAGEHAND_IDENTITY_SECRET", "s" * 32)
        with staged(tmp_path_factory.mktemp("stage"), {"history": True}) as stage:
            yield stage


def test_handing_a_conversation_to_its_user_starts_no_python(visitor, stage):
    page = visitor.page
    visitor.open(stage.publish()).ask("say Before")
    page.evaluate("Pagehand.close()")
    page.mouse.move(0, 0)

    page.route("**/runtime/**", lambda route: route.abort())
    head = stage.loader(f'data-key="shop" data-identity="{sign_identity("ada")}" defer')
    page.goto(stage.publish("import pagehand", head=head, path="/signed-in"))
    owner = "JSON.parse(sessionStorage['pagehand:shop']).user"
    visitor.wait(lambda: page.evaluate(owner) == "ada")
    assert not any("/runtime/" in url for url in visitor.requests)

    visitor.launcher.hover()
    visitor.wait(lambda: any("/runtime/" in url for url in visitor.requests))


def test_a_page_with_no_python_does_not_wait_for_declarations(visitor, stage):
    head = stage.loader('data-key="shop" data-declarations="tools.json" defer')
    visitor.open(stage.publish(head=head)).ask("say Hello.")
    expect(visitor.log.get_by_text("Hello.", exact=True)).to_be_visible()
    assert [url for url in visitor.requests if "tools.json" in url or "/runtime/" in url] == []
