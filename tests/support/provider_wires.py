"""The four wire formats: how each reads a request, streams a reply and words an error."""

import base64
import json
import re
from dataclasses import dataclass, field
from itertools import count


class Refused(Exception):
    """A real provider would answer 400."""


@dataclass
class WireCall:
    id: str
    name: str
    arguments: dict


def _match(pattern, value, what):
    if not isinstance(value, str) or not re.fullmatch(pattern, value):
        raise Refused(f"{what} should match {pattern}, but is {value!r}")


@dataclass
class Message:
    """`role` is user, assistant or tool. A tool message's `content` is as it was on the wire."""

    role: str
    content: object = ""
    calls: list[WireCall] = field(default_factory=list)
    call_id: str | None = None


def _text(content):
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content or ""


def _pieces(text):
    return [text[at : at + 7] for at in range(0, len(text), 7)]


def _json(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _call(id, name, arguments):
    try:
        return WireCall(id, name, json.loads(arguments))
    except ValueError:
        raise Refused(f"The arguments of {id} are not JSON") from None


def _tool(declaration, schema_key, top_level_unions=True):
    schema = declaration[schema_key]
    if schema.get("type") != "object" or declaration.get("strict"):
        raise Refused(f"{declaration['name']}: expected an object schema, and no strict mode")
    if not top_level_unions and schema.keys() & {"allOf", "anyOf", "oneOf"}:
        raise Refused(f"{declaration['name']}: no oneOf, allOf or anyOf at the top level")
    return declaration["name"], {"description": declaration["description"], "parameters": schema}


class Wire:
    """`read` gives (system texts, tools, messages); `stream` gives the data of each event.

    An `ending` is "cut", "refused" or "filtered", as near as the wire can say it.
    Each `model` is a made-up member of a real family, since real names get deprecated.
    """

    named_events = False
    # How many events follow the last piece of text.
    closing_events = 3
    name_pattern = "[a-zA-Z0-9_-]{1,64}"
    id_pattern = ".{1,64}"
    # What each step reports: all of its input, and the part of it that was read from the cache.
    input_tokens = 10
    cached_tokens = 0

    def __init__(self):
        self.serial = count(1)

    def check(self, call):
        _match(self.name_pattern, call.name, "A call's name")
        _match(self.id_pattern, call.id, "A call's id")
        if not isinstance(call.arguments, dict):
            raise Refused(f"The arguments of {call.id} are not an object")

    def key(self, headers):
        return headers.get("Authorization", "").removeprefix("Bearer ")

    def error(self, status, message):
        return {"error": {"message": message, "type": "invalid_request_error", "code": None}}


class ChatCompletions(Wire):
    model = "llama3.2:3b"
    path = "/v1/chat/completions"
    id_pattern = ".{1,40}"

    def __init__(self, same_index=False, empty_arguments=False):
        super().__init__()
        self.same_index, self.empty_arguments = same_index, empty_arguments

    def env(self, origin, key):
        return {"OPENAI_API_KEY": key, "OPENAI_BASE_URL": f"{origin}/v1"}

    def read(self, body):
        system, messages = [], []
        for each in body["messages"]:
            if each["role"] in ("system", "developer"):
                system.append(_text(each["content"]))
            elif each["role"] == "tool":
                messages.append(Message("tool", each["content"], call_id=each["tool_call_id"]))
            else:
                calls = [_call(c["id"], **c["function"]) for c in each.get("tool_calls", [])]
                messages.append(Message(each["role"], _text(each.get("content")), calls))
        return system, [_tool(t["function"], "parameters") for t in body.get("tools", [])], messages

    def stream(self, text, calls, ending=None, reasoning=""):
        head = {"id": f"chatcmpl-{next(self.serial)}", "object": "chat.completion.chunk"}
        head |= {"created": 1_700_000_000, "model": self.model}

        def chunk(finish=None, **delta):
            return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

        endings = {"cut": "length", "filtered": "content_filter"}
        yield chunk(role="assistant", content="")
        for piece in _pieces(reasoning):
            yield chunk(reasoning_content=piece)
        for piece in _pieces(text):
            yield chunk(refusal=piece) if ending == "refused" else chunk(content=piece)
        for at, call in enumerate(calls):
            index = 0 if self.same_index else at
            arguments = "" if self.empty_arguments and not call.arguments else _json(call.arguments)
            # Ollama sends each call whole.
            first, *rest = [arguments] if self.same_index else ["", *_pieces(arguments)]
            start = {"index": index, "id": call.id, "type": "function"}
            yield chunk(tool_calls=[start | {"function": {"name": call.name, "arguments": first}}])
            for piece in rest:
                yield chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}])
        yield chunk(endings.get(ending, "tool_calls" if calls else "stop"))
        usage = {"prompt_tokens": self.input_tokens, "completion_tokens": 5}
        usage |= {"total_tokens": self.input_tokens + 5}
        usage |= {"prompt_tokens_details": {"cached_tokens": self.cached_tokens}}
        yield head | {"choices": [], "usage": usage}
        yield "[DONE]"


class Responses(Wire):
    model = "openai:gpt-6.1-sol-mock"
    path = "/v1/responses"
    closing_events = 4
    named_events = True
    env = ChatCompletions.env

    def __init__(self):
        super().__init__()
        self.reasoning_before = {}

    def read(self, body):
        system, messages, reasoning = [body.get("instructions") or ""], [], None
        for item in body["input"]:
            kind = item.get("type", "message")
            if kind == "reasoning":
                after = body["input"][body["input"].index(item) + 1 :][:1]
                if not after or after[0].get("role") == "user":
                    raise Refused(f"Item {item['id']} was provided without its following item")
                if body.get("store") is False and not item.get("encrypted_content"):
                    raise Refused(f"Item {item['id']} not found: it was not stored")
                reasoning = item["id"]
            elif kind == "function_call":
                if self.reasoning_before.get(item.get("id"), reasoning) != reasoning:
                    raise Refused(f"Item {item['id']} was provided without its reasoning item")
                if messages[-1].role != "assistant":
                    messages.append(Message("assistant"))
                messages[-1].calls.append(_call(item["call_id"], item["name"], item["arguments"]))
            elif kind == "function_call_output":
                messages.append(Message("tool", item["output"], call_id=item["call_id"]))
            elif item["role"] in ("system", "developer"):
                system.append(_text(item["content"]))
            else:
                messages.append(Message(item["role"], _text(item["content"])))
        # On this wire a tool is strict unless it says otherwise.
        tools = [_tool({"strict": True} | t, "parameters", False) for t in body.get("tools", [])]
        return system, tools, messages

    def stream(self, text, calls, ending=None, reasoning=""):
        serial, sequence, output = next(self.serial), count(), []
        response = {"id": f"resp_{serial}", "object": "response", "created_at": 1_700_000_000}
        response |= {
            "model": self.model.partition(":")[2],
            "status": "in_progress",
            "output": [],
            "tools": [],
        }
        response |= {"parallel_tool_calls": True, "tool_choice": "auto"}

        def event(kind, **fields):
            return {"type": f"response.{kind}", "sequence_number": next(sequence), **fields}

        def item(start, steps, end):
            where = {"output_index": len(output)}
            yield event("output_item.added", item=start, **where)
            for kind, fields in steps:
                yield event(kind, item_id=start["id"], **where, **fields)
            output.append(start | end)
            yield event("output_item.done", item=output[-1], **where)

        yield event("created", response=response)
        thought = {"type": "reasoning", "id": f"rs_{serial}", "summary": []}
        summary = {"part": {"type": "summary_text", "text": reasoning}, "summary_index": 0}
        steps = [("reasoning_summary_part.added", summary)] if reasoning else []
        yield from item(thought, steps, {"encrypted_content": f"sealed-{serial}"})
        if ending == "refused":
            yield from item(
                {"type": "message", "id": f"msg_{serial}", "role": "assistant", "content": []},
                [("refusal.delta", {"delta": text, "content_index": 0})],
                {"status": "completed", "content": [{"type": "refusal", "refusal": text}]},
            )
        elif text:
            part = {"type": "output_text", "text": text, "annotations": []}
            steps = [("content_part.added", {"part": part | {"text": ""}})]
            steps += [("output_text.delta", {"delta": p, "logprobs": []}) for p in _pieces(text)]
            steps += [("output_text.done", {"text": text, "logprobs": []})]
            steps += [("content_part.done", {"part": part})]
            yield from item(
                {"type": "message", "id": f"msg_{serial}", "role": "assistant", "content": []},
                [(kind, fields | {"content_index": 0}) for kind, fields in steps],
                {"status": "completed", "content": [part]},
            )
        for call in calls:
            arguments = _json(call.arguments)
            start = {"type": "function_call", "id": f"fc_{call.id}", "call_id": call.id}
            self.reasoning_before[start["id"]] = thought["id"]
            steps = [("function_call_arguments.delta", {"delta": p}) for p in _pieces(arguments)]
            steps += [("function_call_arguments.done", {"arguments": arguments})]
            start |= {"name": call.name, "arguments": "", "status": "in_progress"}
            yield from item(start, steps, {"arguments": arguments, "status": "completed"})
        usage = {"input_tokens": self.input_tokens, "output_tokens": 5}
        usage |= {"total_tokens": self.input_tokens + 5}
        usage |= {"input_tokens_details": {"cached_tokens": self.cached_tokens}}
        usage |= {"output_tokens_details": {"reasoning_tokens": 0}}
        done = {"status": "completed", "output": output, "usage": usage}
        if reason := {"cut": "max_output_tokens", "filtered": "content_filter"}.get(ending):
            done |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
        yield event(done["status"], response=response | done)


class Anthropic(Wire):
    model = "anthropic:claude-sonnet-4-6-mock"
    path = "/v1/messages"
    id_pattern = "[a-zA-Z0-9_-]+"
    named_events = True

    def env(self, origin, key):
        return {"ANTHROPIC_API_KEY": key, "ANTHROPIC_BASE_URL": origin}

    def key(self, headers):
        return headers.get("x-api-key") or super().key(headers)

    def error(self, status, message):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    def read(self, body):
        messages = []
        for each in body["messages"]:
            content = each["content"]
            blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
            if not blocks or any(not block.get("text", "-").strip() for block in blocks):
                raise Refused("Content blocks must not be empty")
            if each["role"] == "assistant":
                uses = [block for block in blocks if block["type"] == "tool_use"]
                calls = [WireCall(use["id"], use["name"], use["input"]) for use in uses]
                messages.append(Message("assistant", _text(blocks), calls))
                continue
            for block in blocks:
                if block["type"] == "tool_result":
                    result = _text(block["content"])
                    messages.append(Message("tool", result, call_id=block["tool_use_id"]))
                else:
                    messages.append(Message("user", block["text"]))
        tools = [_tool(tool, "input_schema", False) for tool in body.get("tools", [])]
        for _, tool in tools:
            for key in tool["parameters"].get("properties", {}):
                _match("[a-zA-Z0-9_.-]{1,64}", key, "Property keys")
        return [_text(body.get("system"))], tools, messages

    def stream(self, text, calls, ending=None, reasoning=""):
        message = {"id": f"msg_{next(self.serial)}", "type": "message", "role": "assistant"}
        message |= {"model": self.model.partition(":")[2], "content": [], "stop_reason": None}
        usage = {"input_tokens": self.input_tokens, "output_tokens": 1}
        if read := self.cached_tokens:
            usage |= {"input_tokens": 0, "cache_read_input_tokens": read}
            usage |= {"cache_creation_input_tokens": self.input_tokens - read}
        yield {"type": "message_start", "message": message | {"usage": usage}}
        yield {"type": "ping"}
        blocks = [({"type": "text", "text": ""}, "text_delta", "text", text)] if text else []
        if reasoning:
            start = {"type": "thinking", "thinking": "", "signature": "signed"}
            blocks.insert(0, (start, "thinking_delta", "thinking", reasoning))
        for call in calls:
            start = {"type": "tool_use", "id": call.id, "name": call.name, "input": {}}
            arguments = _json(call.arguments) if call.arguments else ""
            blocks.append((start, "input_json_delta", "partial_json", arguments))
        for index, (start, kind, key, content) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": start}
            for piece in _pieces(content) or [""]:
                delta = {"type": kind, key: piece}
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        endings = {"cut": "max_tokens", "refused": "refusal", "filtered": "refusal"}
        reason = endings.get(ending, "tool_use" if calls else "end_turn")
        delta = {"stop_reason": reason, "stop_sequence": None}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": 5}}
        yield {"type": "message_stop"}


class Gemini(Wire):
    model = "google:gemini-3-flash-mock"
    path = "/v1beta/models/gemini-3-flash-mock:streamGenerateContent"
    closing_events = 1
    name_pattern = "[a-zA-Z_][a-zA-Z0-9_.:-]{0,63}"

    def __init__(self):
        super().__init__()
        self.signed = {}

    def env(self, origin, key):
        return {"GOOGLE_API_KEY": key, "GOOGLE_GEMINI_BASE_URL": origin}

    def key(self, headers):
        return headers.get("x-goog-api-key")

    def error(self, status, message):
        return {"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}

    def signature(self, call_id):
        # Not valid UTF-8, like a real one.
        return b"\xfb\xff\x00" + str(call_id).encode()

    def read(self, body):
        messages = []
        for each in body["contents"]:
            if each["role"] == "model":
                parts = [part for part in each["parts"] if "functionCall" in part]
                found = [part["functionCall"] for part in parts]
                calls = [WireCall(call["id"], call["name"], call["args"]) for call in found]
                # Stricter than Gemini, which takes the placeholder for its own calls too.
                sent = (
                    base64.urlsafe_b64decode(parts[0].get("thoughtSignature", "")) if parts else b""
                )
                foreign = sent == b"skip_thought_signature_validator"
                if (
                    calls
                    and sent not in self.signed.values()
                    and (not foreign or calls[0].id in self.signed)
                ):
                    raise Refused("Function call is missing its thought_signature")
                messages.append(Message("assistant", _text(each["parts"]), calls))
                continue
            for part in each["parts"]:
                if result := part.get("functionResponse"):
                    messages.append(Message("tool", result["response"], call_id=result["id"]))
                else:
                    messages.append(Message("user", part["text"]))
        declared = [each for tool in body.get("tools", []) for each in tool["functionDeclarations"]]
        # Protobuf's JSON takes a field's name in either case.
        keys = ("parametersJsonSchema", "parameters_json_schema")
        tools = [_tool(each, next(key for key in keys if key in each)) for each in declared]
        return [_text(body.get("systemInstruction", {}).get("parts"))], tools, messages

    def stream(self, text, calls, ending=None, reasoning=""):
        head = {"responseId": f"r{next(self.serial)}", "modelVersion": self.model.partition(":")[2]}
        head["usageMetadata"] = {"promptTokenCount": self.input_tokens, "candidatesTokenCount": 5}
        head["usageMetadata"]["cachedContentTokenCount"] = self.cached_tokens

        def chunk(parts, **fields):
            return head | {"candidates": [{"content": {"role": "model", "parts": parts}, **fields}]}

        if reasoning:
            yield chunk([{"text": reasoning, "thought": True}])
        for piece in _pieces(text):
            yield chunk([{"text": piece}])
        for call in calls:
            part = {"functionCall": {"id": call.id, "name": call.name, "args": call.arguments}}
            if call is calls[0]:
                self.signed[call.id] = self.signature(call.id)
                part["thoughtSignature"] = base64.b64encode(self.signed[call.id]).decode()
            yield chunk([part])
        endings = {"cut": "MAX_TOKENS", "refused": "PROHIBITED_CONTENT", "filtered": "SAFETY"}
        yield chunk([{"text": ""}], finishReason=endings.get(ending, "STOP"))
