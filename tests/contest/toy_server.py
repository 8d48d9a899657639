"""A contest solution with one chosen fault: `python toy_server.py FAULT [WORD]`.

With WORD, the fault shows only on topics that contain it.
"""

import json
import os
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

FAULT, WORD = [*sys.argv[1:], ""][:2]
WRONG_ANSWERS = {
    "short": json.dumps({"poem": "раз\n\nдва\n"}),
    "no-poem": json.dumps({"text": "раз\nдва\nтри"}),
    "raw-newline": '{"poem": "раз\nдва\nтри"}',
    "huge": json.dumps({"poem": "раз\nдва\nтри" + "\n" * 2**20}),
}


class Handler(BaseHTTPRequestHandler):
    polls = 0

    def do_GET(self):
        Handler.polls += 1
        self.answer(503 if FAULT == "unready" or Handler.polls < 2 else 200, "{}")

    def do_POST(self):
        assert self.headers["Content-Type"] == "application/json"
        topic = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["seed"]
        fault = FAULT if WORD in topic else "none"
        poet = self.path.removeprefix("/generate/")
        print("asked for", topic, "\x1b[2J")
        if fault == "crash":
            os._exit(3)
        if fault == "slow":
            time.sleep(60)
        if fault == "greedy":
            self.hoard = b"x" * 300 * 2**20
            time.sleep(60)
        if fault == "drip":
            self.wfile.write(b"HTTP/1.0 200 OK\r\nX-Drip: ")
            while self.wfile.write(b"x"):
                time.sleep(0.05)
        if fault != "hang-up":
            status = 500 if fault == "500" or fault == poet else 200
            poem = json.dumps({"poem": f"{poet}\n{topic[:100]}\n\nконец"}, ensure_ascii=False)
            kind = "text/html" if fault == "html" else "Application/JSON; charset=utf-8"
            self.answer(status, WRONG_ANSWERS.get(fault, poem), kind)

    def answer(self, status, body, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


address = os.environ.get("HOST", "0.0.0.0"), int(os.environ.get("PORT", "8000"))
server = HTTPServer(address, Handler)
print(server.server_port, flush=True)
server.serve_forever()
