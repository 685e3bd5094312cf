"""Bounds on the input, so that any text gets an answer soon. docs/language.md lists them."""

STATEMENTS = 1_000_000
DEPTH = 64
FILE_BYTES = 64 << 20
LINE_CHARACTERS = 10_000
LIST_ELEMENTS = 65_536
INTEGER_BITS = 4096
EXPRESSION_STEPS = 20_000_000
