"""The least LSP client that can time a server."""

import json
import subprocess
import threading
import time


class Wire:
    def __init__(self, command, root):
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        # A server that never answers ends the run with an error, instead of hanging it.
        self.watchdog = threading.Timer(120, self.process.kill)
        self.watchdog.start()
        folders = [{"uri": root.as_uri(), "name": root.name}]
        capabilities = {"textDocument": {"publishDiagnostics": {}}}
        params = {
            "processId": None,
            "rootUri": root.as_uri(),
            "workspaceFolders": folders,
            "capabilities": capabilities,
        }
        self.send(id=0, method="initialize", params=params)
        self.wait(lambda message: message.get("id") == 0 and "method" not in message)
        self.send(method="initialized", params={})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.watchdog.cancel()
        self.process.kill()
        self.process.communicate()

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        sent = time.perf_counter()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()
        return sent

    def wait(self, matches):
        while True:
            headers = dict(
                line.lower().split(b":", 1) for line in iter(lambda: self.process.stdout.readline().strip(), b"")
            )
            message = json.loads(self.process.stdout.read(int(headers[b"content-length"])))
            if matches(message):
                return time.perf_counter()
            if "method" in message and "id" in message:
                self.send(id=message["id"], result=[None] if message["method"] == "workspace/configuration" else None)

    def open(self, path, text):
        """Seconds from the server's start to its first diagnostics."""
        document = {"uri": path.as_uri(), "languageId": "markdown", "version": 0, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})
        return self.wait(lambda message: _diagnoses(message, path) and message["params"]["diagnostics"]) - self.started

    def edit(self, path, text, version):
        """Seconds from sending an edit to the diagnostics of that very version."""
        params = {"textDocument": {"uri": path.as_uri(), "version": version}, "contentChanges": [{"text": text}]}
        sent = self.send(method="textDocument/didChange", params=params)
        return (
            self.wait(lambda message: _diagnoses(message, path) and message["params"].get("version") == version) - sent
        )


def _diagnoses(message, path):
    return message.get("method") == "textDocument/publishDiagnostics" and message["params"]["uri"] == path.as_uri()
