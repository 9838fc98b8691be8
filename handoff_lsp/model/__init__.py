"""Frozen data that every layer above shares."""
