"""Reads a source and expands its macros, loops and constants into plain statements."""
