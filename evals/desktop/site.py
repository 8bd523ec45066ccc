"""A small website on loopback, which keeps the forms that are sent to it."""

import email.policy
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site:
    """A form that is posted gets the page at its address. What is not HTML is a download."""

    def __init__(self, pages: dict[str, str]) -> None:
        self.forms: list[dict[str, str]] = []
        forms = self.forms

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                if (page := pages.get(self.path)) is None:
                    return self.send_error(404)
                kind = "text/html" if page.startswith("<") else "application/octet-stream"
                self.send_response(200)
                self.send_header("Content-Type", f"{kind}; charset=utf-8")
                self.end_headers()
                self.wfile.write(page.encode())
                return None

            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                forms.append(_fields(self.headers["Content-Type"], body))
                self.do_GET()

            def log_message(self, format: str, *args: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self._server.server_port}/"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


def page(title: str, body: str = "") -> str:
    return f"<!doctype html><title>{title}</title><h1>{title}</h1>{body}"


def form(title: str, fields: dict[str, str], button: str, action: str = "/done") -> str:
    """`fields` holds each control's HTML by its label."""
    rows = "".join(f"<p><label>{label} {control}</label>" for label, control in fields.items())
    start = f'<form method="post" action="{action}" enctype="multipart/form-data">'
    return page(title, f"{start}{rows}<p><button>{button}</button></form>")


def _fields(content_type: str, body: bytes) -> dict[str, str]:
    head = f"Content-Type: {content_type}\r\n\r\n".encode()
    message = email.message_from_bytes(head + body, policy=email.policy.HTTP)
    fields = {}
    for part in message.iter_parts():
        content = part.get_payload(decode=True)
        assert isinstance(content, bytes)
        name = str(part.get_param("name", header="Content-Disposition"))
        fields[name] = content.decode(errors="replace").replace("\r\n", "\n").rstrip("\n")
    return fields
