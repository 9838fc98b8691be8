"""Catches coding-agent handoffs that are incomplete, lost or no longer true."""

__version__ = "0.1.0"
