"""Where handoffs live. The only code that writes or moves files, always atomically and under a lock."""
