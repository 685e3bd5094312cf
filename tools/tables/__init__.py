"""Computes the tables of multiples of the Ed25519 base point that the kernels include."""
