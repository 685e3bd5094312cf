"""Writes the assembly file."""
