"""The timing table and the pipeline, rule by rule, on instructions given as text."""

import pytest

from qhasm.cores.cortex_a8 import Core, TimingError
from qhasm.cores.cortex_a8.pipeline import Pipeline, Step


def issues(code, **assume):
    """Every access goes to the same 16 bytes."""
    core, log = Core(assume=assume), []
    timings = [core.timing(text.strip()) for text in code.split(";")]
    Pipeline(core).run([Step(timing, (0,) if timing.memory else ()) for timing in timings], log)
    return log


def distance(code, **assume):
    first, *_, last = (issue.arm if issue.neon is None else issue.neon for issue in issues(code, **assume))
    return last - first


def period(code, **assume):
    short, long = (issues(";".join([code] * turns), **assume)[-1].elapsed for turns in (40, 80))
    return (long - short) / 40


def test_the_published_unit_checks():
    chain = "vadd.i32 q2, q0, q1; vshl.i32 q3, q2, #7; vshr.u32 q2, q2, #25; veor q0, q0, q3; veor q0, q0, q2"
    assert period(chain) == 9
    assert issues("vmlal.u32 q0, d2, d3; vmlal.u32 q0, d4, d5; vmlal.u32 q0, d6, d7")[-1].elapsed == 6
    assert period("vadd.i32 q0, q1, q2; vext.32 q3, q4, q4, #3; vadd.i32 q5, q6, q7") == 2


@pytest.mark.parametrize(("pipes", "cycles"), [("APAPAP", 3), ("PAAPPA", 3), ("PPPAAA", 5)])
def test_neon_pairs_adjacent_steps_in_either_order(pipes, cycles):
    text = {"A": "vadd.i32 q0, q1, q2", "P": "vrev32.16 q3, q4"}
    assert issues(";".join(text[pipe] for pipe in pipes))[-1].elapsed == cycles


@pytest.mark.parametrize(
    ("code", "cycles"),
    [
        ("add r0, r1, r2; add r3, r4, r5", 0),
        ("add r0, r1, r2; add r3, r0, r5", 1),
        ("add r0, r1, r2; eor r3, r4, r0, ror #7", 2),
        ("add r0, r1, r2; eor r3, r0, r4, ror #7", 1),
        ("add r0, r1, r2; eor r3, r4, r5, lsl r0", 2),
        ("add r0, r1, r2; ldr r3, [r0]", 2),
        ("add r0, r1, r2; str r0, [r3]", 0),
        ("add r0, r1, r2; add r0, r4, r5", 1),
        ("mov r0, r1; add r3, r0, r5", 0),
        ("moveq r0, r1; add r3, r0, r5", 1),
        ("adds r0, r1; adcs r2, r3", 1),
        ("cmp r0, #1; bne #0x100", 0),
        ("bne #0x100; bx lr", 1),
        ("ldr r0, [r1]; add r2, r0, r0", 2),
        ("ldr r0, [r1]; ldr r2, [r0]", 3),
        ("ldr r0, [r1], #4; ldr r2, [r1], #4", 1),
        ("ldr r0, [r1, r2, lsl #2]; add r2, r0, r0", 2),
        ("ldr r0, [r1, r2, lsl #3]; add r2, r0, r0", 3),
        ("ldrd r0, r1, [r2]; add r2, r1, r1", 3),
        ("ldrd r0, [r2]; add r4, r5, r6", 1),
        ("push {r4-r11, lr}; add r0, r1, r2", 4),
        ("ldm r0, {r1, r2, r3, r4}; add r0, r4, r4", 4),
        ("add r0, r1, r2; mul r3, r4, r5", 1),
        ("mul r0, r1, r2; add r3, r0, r0", 5),
        ("mul r0, r1, r2; mla r3, r4, r5, r0", 2),
        ("umull r0, r1, r2, r3; add r4, r0, r1", 6),
        ("vadd.i32 q0, q1, q2; vadd.i32 q3, q0, q0", 2),
        ("vadd.i32 q0, q1, q2; vsub.i32 q3, q4, q0", 3),
        ("vadd.i32 d0, d2, d4; vadd.i32 d6, d1, d1", 1),
        ("vsra.u32 q0, q1, #7; veor q2, q0, q0", 5),
        ("vshl.i32 q0, q1, #7; vsra.u32 q0, q1, #25", 1),
        ("vshl.i32 q0, q1, #7; vsri.32 q0, q1, #25; veor q2, q0, q0", 6),
        ("vmull.u32 q0, d2, d3[1]; vadd.i64 q2, q0, q0", 6),
        ("vmull.u32 q0, d2, d3; vshr.u64 q2, q0, #26", 7),
        ("vmull.u32 q0, d2, d3; vmlal.u32 q0, d2, d3", 2),
        ("vmull.u32 q0, d2, d3; vmlal.u16 q0, d2, d3", 5),
        ("vsra.u64 q0, q1, #26; vmlal.u32 q0, d2, d3", 4),
        ("vtrn.32 q0, q1; vshr.u32 d4, d0, #1", 2),
        ("vtrn.32 q0, q1; vshr.u32 d4, d1, #1", 3),
        ("vuzp.32 q0, q1; vadd.i32 d4, d1, d1", 3),
        ("vtbl.8 d0, {d2, d3}, d4; vadd.i32 d4, d0, d0", 2),
        ("vld1.8 {d0-d1}, [r0:128]; vadd.i32 q1, q0, q0", 0),
        ("vld1.8 {q0}, [r0, :64]; vadd.i32 q1, q0, q0", 1),
        ("vld2.32 {d0, d1}, [r0:0x80]; vadd.i32 q1, q0, q0", 1),
        ("vld1.8 {d0, d1, d2, d3}, [r0]; ldr r1, [r2]", 3),
        ("vpush {d8-d15}; vrev32.16 q0, q0", 5),
        ("vmov r0, r1, d0; add r2, r3, r4", 20),
        ("vmov.32 r0, d0[0]; vmov.32 r1, d0[1]", 1),
        ("vst1.8 {d0}, [r0]; ldr r1, [r0]", 20),
        ("vst1.8 {d0}, [r0]; vld1.8 {d1}, [r0]", 28),
        ("vld1.8 {d0}, [r0]; str r1, [r0]", 11),
        ("str r1, [r0]; vld1.8 {d0}, [r0]", 1),
    ],
)
def test_distance_from_first_to_last(code, cycles):
    assert distance(code) == cycles


def test_two_instructions_a_cycle_for_both_sides_together():
    assert period("vadd.i32 q0, q1, q2; vrev32.16 q3, q4; add r0, r1, r2; add r3, r4, r5") == 2


def test_the_arm_side_runs_ahead_until_a_queue_is_full():
    slow = "vsra.u32 q0, q0, #1"
    log = issues(";".join([slow] * 30))
    assert log[16].arm == 8 and log[29].arm == log[13].neon + 1 and log[29].arm_reason == "NEON queue full"
    log = issues(";".join([slow] * 6 + ["vld1.8 {d2}, [r0:64]"] * 13))
    assert log[-1].arm == log[6].neon + 1 and log[-1].arm_reason == "load queue full"


def test_a_hazard_counts_from_the_neon_issue():
    log = issues("vmull.u32 q0, d2, d3; vst1.8 {d0}, [r0]; ldr r1, [r0]")
    assert (log[1].arm, log[1].neon, log[2].arm) == (0, 7, 27)


def test_each_open_assumption_has_a_switch():
    shifts = "; ".join(f"vsra.u32 q{n}, q8, #1" for n in range(6))
    assert (period(shifts), period(shifts, vsra=2)) == (6, 12)
    assert distance("vst1.8 {d0}, [r0]; vld1.8 {d1}, [r0]", reload=45) == 45
    chains = "umlal r0, r1, r4, r5; umlal r2, r3, r4, r5"
    assert (period(chains), period(chains, umlal=4)) == (7, 8)
    beside_a_load = "vld1.8 {d0-d3}, [r0]; " + "; ".join(f"mov r{n}, r9" for n in range(1, 6))
    assert (period(beside_a_load), period(beside_a_load, hold=1)) == (3, 5)


@pytest.mark.parametrize("text", ["udiv r0, r1, r2", "vdiv.f64 d0, d1, d2", "vadd.f32 q0, q1, q2", "svc #0", "ldr", ""])
def test_an_instruction_without_a_timing_is_an_error(text):
    with pytest.raises(TimingError, match="no timing"):
        Core().timing(text)


@pytest.mark.parametrize(
    ("text", "parts"),
    [("bls #8", ("b", "ls", False)), ("bics r0, r1", ("bic", "", True)), ("lslseq.w r0, r1, #1", ("lsl", "eq", True))],
)
def test_mnemonics_that_look_alike(text, parts):
    syntax = Core().timing(text).syntax
    assert (syntax.mnemonic, syntax.condition, syntax.sets_flags) == parts
