"""What a command says on standard error while it works, in the shape of make's steps."""

import sys


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def step(verb: str, what: str) -> None:
    say(f"  {verb:8} {what}")


def advance(verb: str, what: str, done: int, total: int) -> None:
    """A terminal gets one line that is rewritten; a log gets a line for each quarter."""
    line = f"  {verb:8} {what}: {done} of {total}"
    if sys.stderr.isatty():
        print(f"\r{line}", end="\n" * (done == total), file=sys.stderr, flush=True)
    elif done == 0 or done * 4 // total > (done - 1) * 4 // total:
        say(line)
