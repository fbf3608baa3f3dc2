"""A loopback server that speaks both providers' protocols, answers from a script and keeps what it was sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Sent(NamedTuple):
    path: str
    headers: dict
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def document(self):
        """What the gateway wrote for the model to read."""
        return json.loads(self.body["messages"][-1]["content"])

    @property
    def text(self):
        """Every byte, with JSON's escapes undone, so that a leak cannot hide in one."""
        return f"{self.raw.decode()} {json.dumps(self.body, ensure_ascii=False)} {self.headers}"


class Raw(NamedTuple):
    """An HTTP response as it is. With no status the connection is dropped."""

    status: int | None
    body: bytes = b""
    headers: tuple = (("Content-Type", "application/json"),)
    drips: threading.Event | None = None  # until it is set, spaces trickle out ahead of the body


class Said(NamedTuple):
    text: str
    stop: str = "done"  # or "cut" or "refusal"
    tokens: tuple = (100, 20)


class Held:
    """A reply that waits until it is let go."""

    def __init__(self, reply):
        self._reply, self.arrived, self.let_go = reply, threading.Event(), threading.Event()

    def __call__(self, sent):
        self.arrived.set()
        self.let_go.wait(120)
        return self._reply(sent) if callable(self._reply) else self._reply


def response(known=True, answer="So the records say.", ids=()):
    return {"known": known, "answer": answer, "ids": list(ids)}


def item(type, quote, title=None, times=(), **more):
    fields = {"type": type, "quote": quote, "title": title or quote, "times": list(times)}
    return fields | {"kind": None, "about": None, "event": None, "reason": None, "project": None} | more


def items(*found):
    return {"items": list(found)}


def verdicts(*supported, contradicts=None):
    return {
        "verdicts": [{"number": n, "supported": ok, "contradicts": contradicts} for n, ok in enumerate(supported, 1)]
    }


class ModelServer:
    """Each reply is a dict, a `Said`, a `Raw`, or a function from the `Sent` to one. The last is repeated."""

    def __init__(self):
        self.sent, self._replies, self._lock = [], [items()], threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"answer": self._answer}))
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def replies(self, *replies):
        self._replies = list(replies)
        return self

    @property
    def text(self):
        """All that it was ever sent."""
        return " ".join(sent.text for sent in self.sent)

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, sent):
        with self._lock:
            self.sent.append(sent)
            reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        reply = reply(sent) if callable(reply) else reply
        if isinstance(reply, Raw):
            return reply
        said = reply if isinstance(reply, Said) else Said(json.dumps(reply))
        return Raw(200, json.dumps((_anthropic if sent.path.endswith("/messages") else _openai)(said)).encode())


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        reply = self.answer(Sent(self.path, {name.lower(): value for name, value in self.headers.items()}, raw))
        if reply.status:
            self.send_response(reply.status)
            for header in reply.headers if reply.drips else (*reply.headers, ("Content-Length", len(reply.body))):
                self.send_header(*header)
            self.end_headers()
            while reply.drips and not reply.drips.wait(0.1):
                self.wfile.write(b" ")
            self.wfile.write(reply.body)

    def log_message(self, *_):
        pass


def _anthropic(said):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "any",
        "content": [{"type": "text", "text": said.text}],
        "stop_reason": {"done": "end_turn", "cut": "max_tokens"}.get(said.stop, said.stop),
        "usage": dict(zip(("input_tokens", "output_tokens"), said.tokens, strict=True)),
    }


def _openai(said):
    message = {"content": None, "refusal": said.text} if said.stop == "refusal" else {"content": said.text}
    return {
        "choices": [{"message": message, "finish_reason": "length" if said.stop == "cut" else "stop"}],
        "usage": dict(zip(("prompt_tokens", "completion_tokens"), said.tokens, strict=True)),
    }
