"""A web server's answers, good and faulty, for the tests of downloading."""

import gzip
import hashlib
from http.server import BaseHTTPRequestHandler

BASKETS = b"a b c\na b\n" * 20
PACKED = gzip.compress(BASKETS, mtime=0)
SHA256 = hashlib.sha256(BASKETS).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        fault = server.faults.pop(0) if server.faults else None
        server.requests += 1
        if fault == "hang up":
            return
        body, encoding = server.body, server.encoding
        if encoding and "gzip" not in self.headers.get("Accept-Encoding", ""):
            body, encoding = gzip.decompress(body), None
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        if encoding:
            self.send_header("Content-Encoding", encoding)
        self.end_headers()
        self.wfile.write(body[:10] if fault in ("cut", "stall") else body)
        server.asked.set()
        if fault == "stall":
            server.closing.wait()

    def log_message(self, *_):
        pass
