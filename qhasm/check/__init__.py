"""Checks of flags and secrets, which change nothing."""
