"""What the benchmark asks of a cycle model. Answers are kept by the hash of this file too."""

import re
from dataclasses import dataclass
from pathlib import Path

# The worst reading of each open assumption that some source or published figure supports.
WORST = {"vsra": 2, "reload": 45, "umlal": 4, "hold": 1}


@dataclass(frozen=True)
class Job:
    core: str
    program: Path
    function: str

    def run(self) -> dict[str, int | str]:
        raise NotImplementedError


@dataclass(frozen=True)
class PublicCall(Job):
    """A public call, a peer's route, a probe or a bare kernel, in a program made with cases/model_driver.c."""

    length: int = 0
    peer: str = ""
    seal: str = ""  # the function that makes the input of an opening
    assume: tuple[tuple[str, int], ...] = ()

    def run(self) -> dict[str, int | str]:
        """Nothing, if the peer has no such route on this core."""
        from model import ModelError, Program, record

        program = Program(self.program, core=self.core)
        peer = f"{self.peer}_peer"

        def prepare() -> None:
            program.call("model_prepare", self.length, self.seal or 0)

        if program.call("model_start_peer", peer) if self.peer else program.call("model_start_qkern"):
            raise ModelError(f"{self.peer or 'qkern'} would not start")
        if self.peer and not program.call("model_peer_offers", peer, self.function):
            return {}
        prepare()
        recording = record(program, self.function, "model_job", between=prepare)
        program.call("model_take_digest")
        executed = {instruction for instruction, _ in recording.trace}
        has_vsra = any(re.match(r"vr?sra", instruction.text) for instruction in executed)
        return {
            "cycles": recording.time(dict(self.assume)).cycles,
            "worst": recording.time(WORST).cycles if self.core == "a8" else 0,
            "slow_vsra": recording.time({"vsra": 2}).cycles if has_vsra else 0,
            "digest": int.from_bytes(program.read("model_digest", 8), "little"),
            "version": program.read("model_version", 32).partition(b"\0")[0].decode(),
        }
