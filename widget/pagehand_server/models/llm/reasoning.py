"""Removes from an answer the reasoning that a model writes between tags such as <think>."""

import re
from collections.abc import Iterator

from ...core.model import StepEvent, TextDelta, TextReset, Unseen

_OPENING = ("<think>", "<thinking>", "<thought>", "<reasoning>", "<seed:think>", "[THINK]")
_TAGS = (*_OPENING, *(f"{tag[0]}/{tag[1:]}" for tag in _OPENING))
_TAG = re.compile("(" + "|".join(map(re.escape, _TAGS)) + ")")
_BEGINNINGS = {tag[:length] for tag in _TAGS for length in range(1, len(tag))}
_LONGEST = max(map(len, _BEGINNINGS))


class AnswerFilter:
    """Splits a model's streamed text into its answer and its reasoning.

    Some chat templates open the reasoning themselves, so that only the closing tag arrives. All the
    text before such a tag is then withdrawn with a TextReset.
    """

    def __init__(self) -> None:
        #: The answer so far.
        self.text = ""
        self._held = ""
        self._reasoning: list[str] = []

    def feed(self, text: str) -> Iterator[StepEvent]:
        text = self._held + text
        ends = (text[-length:] for length in range(_LONGEST, 0, -1))
        self._held = next((end for end in ends if end in _BEGINNINGS), "")
        for piece in filter(None, _TAG.split(text.removesuffix(self._held))):
            is_tag = piece in _TAGS and bool(self._reasoning or not self._in_code())
            if not is_tag and not self._reasoning:
                self.text += piece
                yield TextDelta(piece)
                continue
            yield Unseen(len(piece))
            if not is_tag or piece in _OPENING:
                self._reasoning.append(piece)
            elif self._reasoning:
                self._reasoning = []
            else:
                self.text = ""
                yield TextReset()

    def rest(self, *, finished: bool) -> str:
        """Returns the held-back text that belongs to the answer, once the stream has ended.

        If a finished answer opened a tag midway and never closed it, it was only mentioning that
        tag.
        """
        mentioned = finished and self.text.strip()
        rest = "".join(self._reasoning) + self._held if mentioned or not self._reasoning else ""
        self.text += rest
        return rest

    def _in_code(self) -> bool:
        return self.text.endswith("`") or self.text.count("```") % 2 == 1
