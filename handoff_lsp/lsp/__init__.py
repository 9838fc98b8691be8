"""The language server. The only code that knows the protocol."""
