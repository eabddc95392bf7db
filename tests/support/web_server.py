"""A web server on this machine, for as long as a test needs it."""

from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Visit(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits.append(self)
        with suppress(ConnectionError):
            self.server.answer(self)

    do_POST = do_GET

    def reply(self, body="", status=200, **headers):
        data = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving(answer):
    """`answer` is called with each Visit. The server has its `url`, and a list of its `visits`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Visit) as server:
        server.answer, server.visits = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
