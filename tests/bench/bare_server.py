"""The least that a pygls server can do: one diagnostic for each opened file."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

server = LanguageServer("bare", "1")


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params):
    start = types.Position(0, 0)
    diagnostics = [types.Diagnostic(types.Range(start, start), "opened")]
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, diagnostics))


if __name__ == "__main__":
    server.start_io()
