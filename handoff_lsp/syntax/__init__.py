"""Text to spans. Pure, knows nothing of handoff formats, and never raises on any text."""
