"""Stands in for llama-server: it calls no tools, and fills in any response schema."""

import argparse
import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


def fill(schema):
    """A value that fits. Where there is a choice, it is the last one."""
    if "anyOf" in schema:
        return fill(schema["anyOf"][-1])
    if "enum" in schema:
        return schema["enum"][-1]
    if "properties" in schema:
        return {name: fill(each) for name, each in schema["properties"].items()}
    return 7 if schema.get("type") == "integer" else "It is green."


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer({"status": "ok"})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with Path("keys-seen.txt").open("a") as keys:
            print(self.headers["Authorization"], file=keys)
        form = body.get("response_format")
        text = json.dumps(fill(form["json_schema"]["schema"])) if form else "Hello."
        self.answer({"choices": [{"message": {"role": "assistant", "content": text}}]})

    def answer(self, reply):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--host", required=True)
    parser.add_argument("--port", type=int, required=True)
    given, _ = parser.parse_known_args()
    with HTTPServer((given.host, given.port), Handler) as server:
        Path("listens-on.json").write_text(json.dumps(server.server_address))
        print("Ready.", flush=True)
        server.serve_forever()
