"""Whatever happens to a conversation, in whatever order, the rules for a call hold."""

from collections import defaultdict
from contextlib import suppress
from itertools import pairwise

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from pagehand._contract.outcome import Outcome, failure
from pagehand_server.core.calls import GRACE, WAIT, CallRecord
from pagehand_server.core.conversation import Conversation, Message
from pagehand_server.core.errors import Refusal

# Written out, so that a change to the server's own table is noticed.
NOT_RUN = {"declined", "cancelled", "expired"}
LEGAL = {
    "pending": {"awaiting_approval", "claimed", *NOT_RUN},
    "awaiting_approval": {"claimed", *NOT_RUN},
    "claimed": {"succeeded", "failed", "unknown", "cancelled"},
}
kinds = st.sampled_from(["read", "write", "write", "confirmed", "invalid"])
steps = st.lists(kinds, min_size=1, max_size=3)
picks = st.integers(0, 3)


class Turns(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.conversation, self.now = Conversation("c", "shop", 0, 0), 0
        self.claimants, self.states, self.results = defaultdict(set), defaultdict(list), {}

    def pick(self, number):
        calls = list(self.conversation.calls())
        return calls[-1 - number % len(calls)]

    @initialize(step=steps)
    def begin(self, step):
        self.ask(step)

    @rule(step=steps)
    def ask(self, step):
        self.conversation.ask("m", "Hello", self.now)
        self.answer(step)

    @precondition(lambda self: self.conversation.needs_model)
    @rule(step=steps | st.just([]))
    def answer(self, step):
        earlier = list(self.conversation.calls())
        assert all(call.result is not None for call in earlier)
        message = Message("m", "assistant", "", self.now)
        for number, kind in enumerate(step, len(earlier)):
            call = CallRecord(
                str(number), kind, kind, {}, kind == "read", 5, self.now, self.now + WAIT
            )
            if kind == "confirmed":
                call.ask(question=None)
            elif kind == "invalid":
                call.end_with(failure("invalid", kind))
            message.calls.append(call)
        self.conversation.answer(message)

    @rule(claims=st.lists(st.tuples(picks, st.sampled_from("ab"), st.booleans()), min_size=2))
    def claim(self, claims):
        for number, claimant, approved in claims:
            call, calls = self.pick(number), list(self.conversation.calls())
            earlier = calls[: int(call.id)]
            if self.conversation.claim(call.id, claimant, approved, self.now):
                self.claimants[call.id].add(claimant)
                assert call.read_only or not any(c.is_open and not c.read_only for c in earlier)

    @rule(number=picks, state=st.sampled_from(["succeeded", "failed", "unknown"]), value=picks)
    def report(self, number, state, value):
        with suppress(Refusal):
            self.conversation.report(self.pick(number).id, Outcome(state, value), 200, None)

    @rule(number=picks, action=st.sampled_from([Conversation.decline, Conversation.abandon]))
    def give_up(self, number, action):
        action(self.conversation, self.pick(number).id)

    @rule(action=st.sampled_from([Conversation.stop, Conversation.retry]))
    def press(self, action):
        action(self.conversation)

    @rule(seconds=st.sampled_from([1, 5 + GRACE, WAIT]))
    def wait(self, seconds):
        self.now += seconds
        self.conversation.expire(self.now)

    @invariant()
    def only_legal_transitions(self):
        for call in self.conversation.calls():
            self.states[call.id].append(call.state)
            for before, after in pairwise(self.states[call.id][-2:]):
                assert after == before or after in LEGAL.get(before, ())

    @invariant()
    def a_closed_call_has_one_result_for_good(self):
        for call in self.conversation.calls():
            assert (call.result is None) == (call.state in LEGAL)
            if call.result is not None:
                assert self.results.setdefault(call.id, call.result) == call.result

    @invariant()
    def a_write_starts_at_most_once_and_is_then_never_said_not_to_have_run(self):
        for call in self.conversation.calls():
            claimants = self.claimants[call.id]
            if not call.read_only:
                assert len(claimants) <= 1
                assert not (claimants and call.state in NOT_RUN)
            if call.state in ("succeeded", "unknown"):
                assert claimants
            assert not (call.read_only and call.state == "unknown")

    @invariant()
    def a_confirmed_or_doubtful_write_cannot_start_unapproved(self):
        endings = {}
        for call in self.conversation.calls():
            if call.state in ("unknown", "succeeded"):
                endings[call.name] = call.state
            elif call.state != "claimed" and (
                call.name == "confirmed" or endings.get(call.name) == "unknown"
            ):
                assert not self.conversation.claim(call.id, "c", False, self.now)

    @invariant()
    def the_model_waits_for_every_result(self):
        if self.conversation.needs_model:
            assert not any(call.is_open for call in self.conversation.calls())


TestTurns = Turns.TestCase
TestTurns.settings = settings(
    max_examples=100,
    stateful_step_count=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
