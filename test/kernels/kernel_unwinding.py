"""Has gdb walk up the stack from each place in a kernel at which the way to do that may change."""

import json
import re
import subprocess
import tempfile
import time
from itertools import takewhile
from pathlib import Path

from kernel_files import HERE, emulator, verdicts
from kernel_probes import MACHINES
from support import NATIVE, need, run


def stops(file):
    """The lines after a change of the stack pointer or of the unwind data, and those in and after a call."""
    calls = [line for line in file.instructions if line.mnemonic in ("bl", "call")]
    entries = {f"{name}:" for name in [*file.functions, *(line.operands for line in calls)]}
    after_change = [
        line.number
        for previous, line in zip(file.instructions, file.instructions[1:], strict=False)
        if MACHINES[file.target].moves_stack(previous)
    ]
    marked = [
        line.number
        for line in file.instructions
        if any(each in entries or each.startswith(".cfi") for each in line.follows)
    ]
    before_calls = {line.operands: line.number for line in calls}  # one for each subroutine
    return sorted({*after_change, *marked, *before_calls.values()})


def debug(target, program, *commands):
    gdb = ["gdb" if target == NATIVE else "gdb-multiarch", "-nx", "-batch"]
    need(gdb[0])
    if target == NATIVE:
        return run(*gdb, "-ex", "starti --any-cpu calls >/dev/null", *commands, program)
    with tempfile.TemporaryDirectory() as folder:  # the path of a socket must be short
        socket = Path(folder) / "gdb"
        # qemu does not tell gdb which bits of a return address are its signature.
        words = [word.replace("pauth-impdef=on", "pauth=off") for word in emulator(target)]
        with subprocess.Popen([*words, "-g", socket, program, "calls"], stdout=subprocess.DEVNULL) as qemu:
            try:
                while not socket.exists() and qemu.poll() is None:
                    time.sleep(0.01)
                return run(*gdb, "-ex", f"target remote {socket}", *commands, program)
            finally:
                qemu.kill()


def runnable_text(file, lacking):
    """Vector instructions do not move the stack, so an amd64 CPU that lacks some runs the file without them."""
    text = file.text.split("\n")
    if file.target == "amd64" and lacking & set(file.functions):
        for line in file.instructions:
            if re.search(r"%([xyz]mm|k)\d", line.operands):
                text[line.number - 1] = "nop"
    return text


def walks(checker, folder):
    """For each stop that was reached: its file, its line, and the names of the frames from there upwards."""
    places, labelled = [], {}
    tried = verdicts(run(*emulator(checker.target), checker.link(folder), "--quick", "calls"))
    lacking = {name for name, verdict in tried.items() if verdict.startswith("this CPU")}
    for file in checker.objects:
        text = runnable_text(file, lacking)
        for number in stops(file):  # the addresses go into a table, as labels would give the frames new names
            text[number - 1] = f".Lstop{number}: {text[number - 1]}"
            text += [".data", f".globl stop{len(places)}", f"stop{len(places)}: .dc.a .Lstop{number}"]
            places.append((file, number))
        labelled[file] = folder / file.path.name
        labelled[file].write_text("\n".join([*text, ""]))
    program = checker.link(folder, labelled, options=["-no-pie"])
    done = debug(checker.target, program, "-ex", f"set $stops = {len(places)}", "-x", HERE / "gdb_walk.py")
    found = [json.loads(line.removeprefix("walk ")) for line in done.stdout.splitlines() if line.startswith("walk ")]
    assert "walked all" in done.stdout, done.stdout[-5000:]
    return [(*places[stop], frames) for stop, frames in found]


def is_sound(frames, functions):
    """No frame is made up or left out: above the kernel's own comes its caller in the table, and at the top `main`."""
    own = len(list(takewhile(lambda name: not name.startswith("call_"), frames)))
    caller, above = frames[own : own + 1], frames[own + 1 :]
    is_known = any(caller == [f"call_{name}"] for name in functions)
    return own > 0 and is_known and "?" not in above and above[-1:] == ["main"]
