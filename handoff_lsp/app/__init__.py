"""One use case a file, and the JSON shapes. Every front end goes through here."""
