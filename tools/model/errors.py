"""The model's one exception."""


class ModelError(Exception):
    """The program cannot be loaded, run or timed. The message is meant for the user."""
