"""The model on linked programs: tracing, branches, bytes touched, and the command."""

import re
import subprocess
from pathlib import Path

import pytest

from model import Program, measure, record

A8CYCLES = Path(__file__).parents[2] / "tools/a8cycles"


def function(name, body, mode="arm"):
    return f".{mode}\n.p2align 3\n.global {name}\n.type {name}, %function\n{name}:\n{body}\nbx lr\n"


def a8cycles(*arguments):
    return subprocess.run([A8CYCLES, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("mode", ["arm", "thumb"])
def test_short_loops_are_learned_and_long_ones_pay_once(link, mode):
    program = Program(link(function("f", "1: add r1, r1, r1; add r1, r1, r1; subs r0, #1; bne 1b", mode)))
    assert [measure(program, "f", turns).mispredictions for turns in (1, 5, 10, 30, 200)] == [0, 0, 0, 1, 1]
    learned, long = (measure(program, "f", turns).cycles for turns in (10, 30))
    assert long - learned - 20 * (learned - measure(program, "f", 9).cycles) in (13, 14)


def test_a_taken_branch_costs_a_fetch_cycle_where_both_slots_are_full(link):
    body = "1: .rept 9; add r1, r2, r2; add r3, r2, r2; .endr; subs r0, #1; bne 1b"
    program = Program(link(function("f", body)))
    assert measure(program, "f", 60).cycles - measure(program, "f", 40).cycles == 20 * 11


def test_the_return_stack_holds_eight_calls(link):
    nest = "".join(function(f"f{n}", f"push {{r4, lr}}; bl f{n - 1}; pop {{r4, lr}}") for n in range(1, 9))
    twice = "".join(function(f"twice{n}", f"push {{r4, lr}}; bl f{n}; bl f{n}; pop {{r4, lr}}") for n in (7, 8))
    program = Program(link(function("f0", "") + nest + twice))
    assert [measure(program, name).mispredictions for name in ("twice7", "twice8")] == [0, 2]


def test_an_it_block_keeps_its_meaning_and_its_slots(link):
    body = "cmp r1, #0; itte ne; ldrne r2, [r0]; addne r2, #1; moveq r2, #7; adds r0, r2, #0"
    program = Program(link(function("f", body, "thumb")))
    word = program.allocate(b"\x29\0\0\0")
    for condition, result, touched in (1, 42, 4), (0, 7, 0):
        recording = record(program, "f", word, condition)
        measurement = recording.time()
        assert (recording.result, measurement.instructions, measurement.data_bytes) == (result, 7, touched)


def test_hazards_and_alignment_follow_the_real_addresses(link):
    program = Program(
        link(function("spill", "vst1.8 {d0}, [r0]; vld1.8 {d1}, [r1]") + function("load", "ldr r0, [r0]"))
    )
    page = program.allocate(64)
    assert [measure(program, "spill", page, page + n).cycles for n in (8, 16)] == [30, 4]
    assert [measure(program, "load", page + n).cycles for n in (0, 6, 14)] == [1, 1, 9]


def test_bytes_touched_are_counted_once(link):
    body = "ldr r1, [r0]; ldrb r1, [r0, #3]; mov r2, #16; ldrb r1, [r0, r2, lsl #2]; push {r4, r5}; pop {r4, r5}"
    program = Program(link(function("f", body)))
    measurement = measure(program, "f", program.allocate(128))
    assert (measurement.code_bytes, measurement.data_bytes, measurement.data_lines) == (28, 13, 3)


@pytest.fixture(scope="module")
def c_program(link):
    return link(
        r"""
        #include <pthread.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <sys/auxv.h>
        char *buffer;
        int calls;
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        static void allocate(void) { buffer = malloc(1 << 20); }
        __attribute__((constructor)) static void start(void) { pthread_once(&once, allocate); }
        void setup(void) { fprintf(stderr, "neon %d\n", !!(getauxval(AT_HWCAP) & 4096)); memset(buffer, 1, 500); }
        __attribute__((noinline)) void count(void) { calls++; }
        size_t work(void) { count(); return strlen(buffer); }
        void crash(void) { *(volatile int *)8 = 1; }
        void quit(void) { exit(3); }
        void spin(void) { for (;;) count(); }
        void divide(void) { __asm__(".fpu neon; vdiv.f64 d0, d0, d0"); }
        void misaligned(void) { __asm__(".fpu neon; vld1.8 {d0, d1}, [%0:128]" : : "r"((size_t)buffer | 1)); }
        int main(void) { abort(); }
        """,
        ".c",
    )


def test_the_command_starts_the_program_sets_up_and_profiles(c_program):
    bare, run = a8cycles(c_program, "work"), a8cycles(c_program, "work", "--setup", "setup", "--profile")
    assert (run.returncode, run.stderr) == (0, "neon 1\n")
    cycles = int(run.stdout.splitlines()[-1])
    assert cycles > int(bare.stdout.splitlines()[-1]) + 300
    profile = {name: int(count) for count, name in re.findall(r"(\d+) +[\d.]+% +\d+  (\w+)", run.stdout)}
    assert {"work", "count", "strlen"} <= set(profile) and sum(profile.values()) == cycles


def test_a_function_runs_once_to_warm_up_and_once_timed(c_program):
    program = Program(c_program)
    measure(program, "work")
    assert program.read("calls", 4) == b"\2\0\0\0"


def test_the_listing_gives_cycle_reason_and_source_line(link):
    lines = "\tvadd.i32 q0, q1, q2  /* 4x a = b + c  (demo/neon.q:7) */\n"
    lines += "\tvshl.i32 q3, q0, #7  /* 4x d = a << 7  (demo/neon.q:8) */"
    program = link(function("other", "nop; nop; nop") + function("f", lines))
    listing = a8cycles(program, "f", "--listing").stdout
    assert re.search(r"0 +3 A +vshl.i32 q3, q0, #7 +\+2 NEON: needs d0 +demo/neon.q:8 +4x d = a << 7", listing)
    assert re.search(r"1 +3 A +vshl.*demo/neon.q:8", a8cycles(program, "f", "--stalls").stdout)
    source = program.with_suffix(".s")
    source.write_text(source.read_text().replace("q0", "q9"))
    assert "demo/neon.q" not in a8cycles(program, "f", "--listing").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["wrok"], "no symbol 'wrok'; did you mean 'work'"),
        (["calls"], "is data"),
        (["crash"], r"crashed at crash\+.* of 0x8"),
        (["work", "--setup", "quit"], "exited with status 3"),
        (["spin", "--limit", "1000"], "has not returned after 1000 instructions"),
        (["work", "--setup", "spin", "--limit", "1000"], "spin has not finished"),
        (["divide"], r"divide\+0x0: .* no timing for 'vdiv.f64"),
        (["misaligned"], "not aligned to 16 bytes"),
        (["work", "--assume", "vsra=3"], "from 1 to 2"),
        (["work", "--assume", "cache=1"], "not an open assumption"),
    ],
)
def test_a_bad_run_gets_one_clear_line(c_program, arguments, message):
    run = a8cycles(c_program, *arguments)
    assert (run.returncode, run.stdout) == (1, "")
    assert re.fullmatch(f"a8cycles: .*{message}.*\n", run.stderr)


def test_a_bad_file_gets_one_clear_line(link, c_program, tmp_path):
    (tmp_path / "cut").write_bytes(c_program.read_bytes()[:3000])
    cases = {
        tmp_path / "absent": "cannot read",
        tmp_path / "cut": "not a sound ELF file",
        __file__: "not a sound ELF file",
        link("int main(void) { return 0; }", ".c", flags=()): "linked dynamically",
        link("int main(void) { return 0; }", ".c", flags=("-static", "-s")): "no symbols",
    }
    for path, message in cases.items():
        run = a8cycles(path, "main")
        assert run.returncode == 1 and re.fullmatch(f"a8cycles: .*{message}.*\n", run.stderr)
