"""A real but tiny ONNX model, in which the words of one topic share a vector, and a hub that serves it."""

import hashlib
import json
import struct
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOPICS = ["dog puppy hound", "car vehicle", "milk", "server", "violin", "taxes"]
FILLERS = "the a walk wash feed sell".split()
NAME = "tests/tiny"
_FLOAT, _INT64 = 1, 7


def files(topics=TOPICS):
    rows = {"[UNK]": None, **dict.fromkeys(FILLERS), **{w: n for n, words in enumerate(topics) for w in words.split()}}
    table = [float(column == topic) for topic in rows.values() for column in range(len(topics))]
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(rows)}, "unk_token": "[UNK]"},
    }
    return {"tokenizer.json": json.dumps(tokenizer).encode(), "model.onnx": _lookup(table, len(rows), len(topics))}


def write(folder, topics=TOPICS):
    folder.mkdir(exist_ok=True)
    for name, content in files(topics).items():
        (folder / name).write_bytes(content)
    return folder


def _lookup(table, height, width):
    """The protobuf of a graph with one Gather node. The numbers are the field numbers of onnx.proto."""
    node = _message((1, "table"), (1, "input_ids"), (2, "hidden"), (4, "Gather"))
    weights = _message((1, height), (1, width), (2, _FLOAT), (8, "table"), (9, struct.pack(f"<{len(table)}f", *table)))
    ends = (11, _tensor("input_ids", _INT64)), (12, _tensor("hidden", _FLOAT))
    return _message((1, 8), (7, _message((1, node), (2, "tiny"), (5, weights), *ends)), (8, _message((2, 13))))


def _tensor(name, element):
    return _message((1, name), (2, _message((1, _message((1, element))))))


def _message(*fields):
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += _varint(number << 3) + _varint(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            encoded += _varint(number << 3 | 2) + _varint(len(content)) + content
    return encoded


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


class _Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        body = self.server.routes.get(self.path.partition("?")[0])
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", len(body or b""))
        self.send_header("ETag", hashlib.sha256(body or b"").hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return body or b""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@contextmanager
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hub) as server:
        listing = {"id": NAME, "siblings": [{"rfilename": name} for name in files()]}
        server.routes = {f"/{NAME}/resolve/main/{name}": content for name, content in files().items()}
        server.routes[f"/api/models/{NAME}"] = json.dumps(listing).encode()
        server.requests, server.address = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
