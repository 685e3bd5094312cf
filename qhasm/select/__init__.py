"""Finds the machine form of each statement."""
