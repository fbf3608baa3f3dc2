"""Small calendars, and real loopback servers to fetch them from."""

import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def event(title, *lines, uid=None):
    return "\r\n".join(["BEGIN:VEVENT", f"UID:{uid or title}", f"SUMMARY:{title}", *lines, "END:VEVENT"])


def calendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).encode()


class Certificate:
    """Self-signed, for 127.0.0.1. A client trusts it when SSL_CERT_FILE is `path`."""

    def __init__(self, folder, address="127.0.0.1"):
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Test feed")])
        now, day = datetime.now(UTC), timedelta(days=1)
        builder = x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), False)
        pem = serialization.Encoding.PEM
        self.path, self.key = folder / f"{address}.crt", folder / f"{address}.key"
        self.path.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
        self.key.write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))


class FeedServer:
    """HTTP, or HTTPS when given a certificate. Use it in a `with`; each route returns its URL."""

    def __init__(self, certificate=None):
        self.routes, self.requests, self.closed = {}, [], threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.feeds = self
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate.path, certificate.key)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.base = f"{'https' if certificate else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def serve(self, path, body=b"", status=200, headers=None):
        fields = {"Content-Length": len(body)} | (headers or {})
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        return self.raw(path, f"HTTP/1.1 {status} Answer\r\n{head}\r\n".encode() + body)

    def redirect(self, path, location):
        return self.serve(path, status=302, headers={"Location": location})

    def raw(self, path, answer, forever=b"", pause=0.0):
        """Send `answer` as it is, then `forever` again and again until the client leaves."""
        self.routes[path] = answer, forever, pause
        return self.base + path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        feeds = self.server.feeds
        feeds.requests.append((self.path, self.headers))
        answer, forever, pause = feeds.routes.get(self.path, (b"HTTP/1.1 404 Not Found\r\n\r\n", b"", 0))
        with suppress(OSError):
            self.wfile.write(answer)
            while forever and not feeds.closed.wait(pause):
                self.wfile.write(forever)
