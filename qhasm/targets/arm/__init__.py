"""ARMv7-A with NEON."""
