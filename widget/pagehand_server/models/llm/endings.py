"""Works out how a step ended, from what each provider reports."""

from pydantic_ai.messages import ModelResponse

from ...core.conversation import Ending
from ...core.errors import ModelFailure

# These finish reasons mean that the answer was cut, but pydantic-ai does not map them. They come
# from vLLM, Mistral, DeepSeek, proxies and Gemini.
_CUT = {"abort", "model_length", "insufficient_system_resource", "max_tokens", "OTHER"}


def ending_of(response: ModelResponse) -> Ending | None:
    """Returns how the step ended early, or None if the model finished.

    Raises ModelFailure if the provider broke off.
    """
    details = response.provider_details or {}
    reason, stated = response.finish_reason, details.get("finish_reason")
    if reason == "content_filter":
        return "refused" if "refusal" in details or stated == "refusal" else "filtered"
    if reason == "error" or stated == "error":
        raise ModelFailure(f"The provider ended the answer with {str(stated)[:100]!r}.")
    if reason == "length" or stated in _CUT or (stated and response.state != "complete"):
        return "cut"
    if response.state != "complete":
        raise ModelFailure("The provider's stream ended before its answer did.")
    # Some endpoints never say how a step ended. A last call with no arguments may then have been
    # cut off before they came.
    if not (reason and stated) and any(not call.args for call in response.tool_calls[-1:]):
        return "cut"
    return None


def refusal_text(response: ModelResponse) -> str:
    """Returns the text of a refusal, if it is meant for the visitor.

    OpenAI's is the model's answer. Anthropic's is an explanation for a developer, and is left out.
    """
    details = response.provider_details or {}
    return "" if details.get("finish_reason") == "refusal" else str(details.get("refusal") or "")
