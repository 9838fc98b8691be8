"""What the receiver reads. Pure."""
