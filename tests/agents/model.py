"""A scripted stand-in for a model's service, on loopback, so that the real hosts can run with no account.

It speaks the streaming forms of Anthropic's Messages API and of OpenAI's Responses API.
"""

import itertools
import json
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    tool: str
    # Text for a tool that takes free text, as Codex's `apply_patch` does.
    input: Json | str
    namespace: str | None = None


# None ends the agent's turn.
Script = Sequence[ToolCall | None]
SUBAGENT_TASK = "You are the subagent."


class ScriptedModel(ThreadingHTTPServer):
    """Answers each request that offers tools with the script's next call, and after the last with "done"."""

    def __init__(self, script: Script, subagent_script: Script) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.script = list(script)
        self.subagent_script = list(subagent_script)
        # The whole conversation, as each request held it.
        self.conversations: list[str] = []
        self.subagent_conversations: list[str] = []
        self.numbers = itertools.count()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request: Json) -> ToolCall | None:
        # Such a request is one of the host's own, as for a title.
        if not request.get("tools") or (request.get("text") or {}).get("format"):
            return None
        text = json.dumps(request.get("messages") or request["input"], ensure_ascii=False)
        # Only the main agent's conversation has the call that started the other.
        is_subagent = SUBAGENT_TASK in text and '"name": "Agent"' not in text and '"name": "spawn_agent"' not in text
        (self.subagent_conversations if is_subagent else self.conversations).append(text)
        script = self.subagent_script if is_subagent else self.script
        return script.pop(0) if script else None


class Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        endpoint = self.path.partition("?")[0].rpartition("/")[2]
        events = {"messages": anthropic_events, "responses": openai_events}.get(endpoint)
        if events is None:
            self.send_error(404)
            return
        call = self.server.next_call(request)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in events(call, next(self.server.numbers)):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *arguments: Any) -> None:
        """Keeps the requests out of the tests' output."""


def anthropic_events(call: ToolCall | None, number: int) -> Iterator[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "content": []}
    yield {"type": "message_start", "message": {**message, "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def openai_events(call: ToolCall | None, number: int) -> Iterator[Json]:
    item: Json
    if call is None:
        content = [{"type": "output_text", "text": "done"}]
        item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}
    elif isinstance(call.input, str):
        item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": call.tool, "input": call.input}
    else:
        arguments = json.dumps(call.input)
        item = {"type": "function_call", "call_id": f"call_{number}", "name": call.tool, "arguments": arguments}
        if call.namespace:
            item["namespace"] = call.namespace
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}}
