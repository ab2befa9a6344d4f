import pytest

from pagehand_server.core.config import Limits
from pagehand_server.core.model import TextDelta
from pagehand_server.core.step import Step
from pagehand_server.models.llm.reasoning import AnswerFilter


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    ("written", "answer"),
    [
        ("<think>Hm.</think>\n\nHello.", "Hello."),
        ("\n<thinking>Hm `x`</thinking>Hello.", "Hello."),
        ("Hm.\n</think>\nHello.", "Hello."),
        ("<think>Hm.</think>More.</think>Hello.", "Hello."),
        ("[THINK]Hm.[/THINK]Hello.", "Hello."),
        ("Hello<think>Hm.</think> there.", "Hello there."),
        ("<think>Hm, and never an end", ""),
        ("Use the <think> tag.", None),
        ("End it with `</think>`.", None),
        ("So:\n```\n<think>a</think>\n```", None),
        ("1 < 2, [a](/b) and <thi", None),
    ],
)
def test_only_the_answer_is_kept(written, answer, size):
    step, filter = Step(Limits()), AnswerFilter()
    for at in range(0, len(written), size):
        for event in filter.feed(written[at : at + size]):
            list(step.take(event))
    list(step.take(TextDelta(filter.rest(finished=True))))
    assert step.message.text == filter.text.lstrip() == (written if answer is None else answer)
