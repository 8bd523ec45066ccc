"""The five model APIs: how each writes an answer, and where a request holds the latest replies."""

import json
import struct
import zlib
from itertools import takewhile


def _as_json(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _text(content):
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content if "text" in block)


def _since(messages, is_the_models):
    return list(takewhile(lambda message: not is_the_models(message), reversed(messages)))[::-1]


class ChatCompletions:
    def replies(self, body):
        latest = _since(body["messages"], lambda message: message["role"] == "assistant")
        return [_text(message["content"]) for message in latest]

    def tools(self, body):
        functions = [each["function"] for each in body.get("tools", ())]
        return {each["name"]: each["parameters"] for each in functions}

    def answer(self, text, calls):
        tool_calls = [
            {"id": id_, "type": "function", "function": {"name": name, "arguments": _as_json(args)}}
            for id_, name, args in calls
        ]
        message = {"role": "assistant", "content": text or None, "tool_calls": tool_calls or None}
        reason = "tool_calls" if calls else "stop"
        return {
            "id": "chat_1",
            "object": "chat.completion",
            "created": 1,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
        }


class Responses:
    def replies(self, body):
        latest = _since(body["input"], lambda item: item.get("type") == "function_call")
        return [_text(item["output"]) for item in latest if "output" in item]

    def tools(self, body):
        return {each["name"]: each["parameters"] for each in body["tools"]}

    def answer(self, text, calls):
        output = [
            {"type": "function_call", "call_id": id_, "name": name, "arguments": _as_json(args)}
            for id_, name, args in calls
        ]
        return {
            "id": "resp_1",
            "object": "response",
            "created_at": 1,
            "model": "scripted",
            "status": "completed",
            "output": output,
            "usage": {
                "input_tokens": 100,
                "output_tokens": 10,
                "total_tokens": 110,
                "input_tokens_details": {"cached_tokens": 0},
                "output_tokens_details": {"reasoning_tokens": 0},
            },
        }


class Messages:
    def replies(self, body):
        blocks = body["messages"][-1]["content"]
        return [_text(block["content"]) for block in blocks if block["type"] == "tool_result"]

    def tools(self, body):
        return {each["name"]: each["input_schema"] for each in body["tools"]}

    def answer(self, text, calls):
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "scripted",
            "content": [
                {"type": "tool_use", "id": id_, "name": name, "input": args}
                for id_, name, args in calls
            ],
            "stop_reason": "tool_use",
            "usage": {"input_tokens": 100, "output_tokens": 10},
        }


class GenerateContent:
    def replies(self, body):
        latest = _since(body["contents"], lambda content: content["role"] == "model")
        parts = [part for content in latest for part in content["parts"]]
        responses = [p["functionResponse"]["response"] for p in parts if "functionResponse" in p]
        return [str(value) for response in responses for value in response.values()]

    def tools(self, body):
        declared = [each for tool in body["tools"] for each in tool["functionDeclarations"]]
        return {
            each["name"]: each.get("parametersJsonSchema") or each["parameters_json_schema"]
            for each in declared
        }

    def answer(self, text, calls):
        parts = [{"functionCall": {"id": id_, "name": n, "args": args}} for id_, n, args in calls]
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "modelVersion": "scripted",
            "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10},
        }


class ConverseStream:
    def replies(self, body):
        blocks = body["messages"][-1]["content"]
        return [_text(block["toolResult"]["content"]) for block in blocks if "toolResult" in block]

    def tools(self, body):
        specs = [each["toolSpec"] for each in body["toolConfig"]["tools"] if "toolSpec" in each]
        return {each["name"]: each["inputSchema"]["json"] for each in specs}

    def answer(self, text, calls):
        events = [("messageStart", {"role": "assistant"})]
        for index, (id_, name, args) in enumerate(calls):
            place = {"contentBlockIndex": index}
            events += [
                (
                    "contentBlockStart",
                    place | {"start": {"toolUse": {"toolUseId": id_, "name": name}}},
                ),
                ("contentBlockDelta", place | {"delta": {"toolUse": {"input": _as_json(args)}}}),
                ("contentBlockStop", place),
            ]
        usage = {"inputTokens": 100, "outputTokens": 10, "totalTokens": 110}
        events += [("messageStop", {"stopReason": "tool_use"}), ("metadata", {"usage": usage})]
        return b"".join(_aws_event(*event) for event in events)


def _aws_event(kind, payload):
    def checked(data):
        return data + struct.pack(">I", zlib.crc32(data))

    headers = b"".join(
        bytes([len(name)]) + name + struct.pack(">BH", 7, len(value)) + value
        for name, value in ((b":message-type", b"event"), (b":event-type", kind.encode()))
    )
    rest = headers + json.dumps(payload).encode()
    return checked(checked(struct.pack(">II", len(rest) + 16, len(headers))) + rest)


def dialect_for(path):
    route = path.partition("?")[0]
    if route.endswith((":generateContent", ":streamGenerateContent")):
        return GenerateContent()
    if route.endswith("/converse-stream"):
        return ConverseStream()
    dialects = {"completions": ChatCompletions, "responses": Responses, "messages": Messages}
    return dialects[route.rpartition("/")[2]]()
