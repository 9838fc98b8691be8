"""One file a format. Pure: text in, parts out, and back."""
