"""Approvals, calls side by side, and results that come late or twice."""

import json

from playwright.sync_api import expect

from support.script import calling
from support.turns import numbers


def test_an_approval_is_for_one_call_and_its_arguments(shopper, stage):
    first, second = next(numbers), next(numbers)
    shopper.send(message := calling(("confirmed", {"n": first}), ("confirmed", {"n": second})))
    card = shopper.log.get_by_role("group")
    expect(card).to_contain_text([f"Write {first}?", f"Write {second}?"])
    card.first.get_by_role("button", name="Allow").click()
    expect(shopper.log.locator(".activity[data-state=succeeded]")).to_have_count(1)
    expect(card).to_contain_text(f"Write {second}?")
    shopper.reload()
    expect(card).to_contain_text(f"Write {second}?")
    shopper.button("Decline").click()
    shopper.wait(lambda: shopper.answered(message))
    assert stage.results[0] == first
    assert "declined" in stage.results[1]["error"]
    assert (stage.written(first), stage.written(second)) == (1, 0)


def test_waiting_for_approval_takes_none_of_the_handlers_time(shopper, stage):
    # The read runs beside the card, for longer than the 2 s that `hurried` may take.
    shopper.send(message := calling(("hurried", {"n": (n := next(numbers))}), ("nap", {"n": 2500})))
    expect(shopper.log.locator(".activity[data-state=succeeded]")).to_have_count(1)
    shopper.allow.click()
    assert shopper.wait(lambda: shopper.answered(message)) == f"{n} 2500"


def test_a_reply_typed_over_the_card_declines_it_and_the_model_gets_both(shopper, stage):
    turn = shopper.hold("awaiting approval")
    asked = len(stage.model.requests)
    shopper.send("No, the other one")
    expect(shopper.bubbles.last).to_have_text("Noted.")
    [request] = stage.model.requests[asked:]
    result, _, reply = request.messages[-3:]
    assert "declined" in json.loads(result.content)["error"]
    assert reply.content == "No, the other one"
    assert stage.written(turn.n) == 0
    expect(shopper.allow).to_be_hidden()


def test_a_quick_and_a_slow_call_resume_the_model_once(shopper, stage):
    asked = len(stage.model.requests)
    shopper.send(message := calling(("nap", {"n": 3000}), ("nap", {"n": 10})))
    assert shopper.wait(lambda: shopper.answered(message)) == "3000 10"
    assert [request.results for request in stage.model.requests[asked:]] == [[], ["3000", "10"]]


def test_a_late_result_is_recorded_and_rewrites_nothing(shopper, stage):
    turn = shopper.hold("running")
    shopper.button("Stop").click()
    expect(shopper.log).to_contain_text("may have happened")
    before = stage.call(turn.n)
    stage.site.answer.open()
    shopper.page.wait_for_function(f"sessionStorage['pagehand:shop'].includes('{before['id']}')")
    shopper.reload()
    shopper.wait(lambda: stage.call(turn.n)["late_result"])
    assert stage.call(turn.n) == before | {"state": "unknown", "late_result": str(turn.n)}
    shopper.ask("And now?")
    assert stage.model.requests[-1].messages[-3].content == before["result"]


def test_every_request_can_come_twice(shopper, stage):
    def twice(route):
        route.fetch()
        route.fulfill(response=route.fetch())

    shopper.page.route(f"{stage.assistant}/api/**", twice)
    asked = len(stage.model.requests)
    turn = shopper.hold("awaiting approval")
    shopper.check(turn, shopper.finish(turn))
    assert len(stage.model.requests) == asked + 2


def test_a_read_that_is_refused_does_not_interrupt_a_write(shopper, stage):
    written, read = next(numbers), next(numbers)
    held = []

    def hold_the_read(route):
        if stage.call(read)["id"] in route.request.url and not held:
            held.append(route)
        else:
            route.continue_()

    shopper.page.route("**/claim", hold_the_read)
    stage.site.answer.close()
    shopper.send(message := calling(("write", {"n": written}), ("read", {"n": read})))
    shopper.wait(lambda: held and stage.site.answer.reached)
    with shopper.page.expect_event("requestfinished"):
        held[0].fulfill(status=500, body="{}")
    stage.site.answer.open()
    shopper.button("Retry").click()
    assert shopper.wait(lambda: shopper.answered(message)) == f"{written} {read}"


def test_a_claim_whose_answer_was_an_error_is_taken_up_again(shopper, stage):
    shopper.page.route("**/claim", lambda r: (r.fetch(), r.fulfill(status=500)), times=1)
    shopper.send(message := calling(("write", {"n": (n := next(numbers))})))
    shopper.button("Retry").click()
    assert shopper.wait(lambda: shopper.answered(message)) == str(n)
    assert stage.written(n) == 1


def test_a_message_over_the_body_limit_blocks_nothing(shopper):
    shopper.page.evaluate("Pagehand.sendMessage('x '.repeat(500_001))")
    expect(shopper.frame.get_by_role("alert")).to_contain_text("too long")
    shopper.send("say Short")
    expect(shopper.bubbles).to_have_text(["say Short", "Short"])
