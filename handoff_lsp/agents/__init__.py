"""Hooks and skills for coding agents."""
