from pagehand_server.core.calls import GRACE, WAIT, CallRecord
from pagehand_server.core.conversation import Conversation, Message


def test_a_read_that_keeps_losing_its_page_is_not_claimed_for_ever():
    call = CallRecord("1", "look", "Looking", {}, True, 5, 0, WAIT)
    conversation = Conversation("c", "shop", 0, 0)
    conversation.answer(Message("m", "assistant", "", 0, calls=[call]))
    accepted = []
    for page, now in enumerate([0, GRACE, GRACE + 5]):
        conversation.expire(now)
        accepted.append(conversation.claim("1", str(page), False, now))
    assert accepted == [True, True, False]
    assert call.state == "failed"
