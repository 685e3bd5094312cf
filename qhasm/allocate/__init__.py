"""Gives each value a register or a place on the stack."""
