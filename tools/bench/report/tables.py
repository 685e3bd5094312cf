"""The tables of a core's figures, for the terminal and for the manual."""

from collections.abc import Sequence

from ..bounds import LATER_CODE, LATER_CODE_TITLE, METHODS, bound
from ..cores import CORES
from ..figures import Figures, Row
from ..modelled import PROBE_STEPS
from .table import Table

BULK = 1024  # from here on, figures are given a byte, and the bound means something
BLOCK = 64  # below this, a figure a byte says nothing
NOISY = 1.05  # median over second percentile


def _per_byte(cycles: float, length: int) -> str:
    return two_places(cycles / length) if length >= BLOCK else ""


def two_places(figure: float) -> str:
    return f"{figure:.2f}" if figure else ""


def _whole(cycles: float) -> str:
    return f"{cycles:.0f}" if cycles else ""


def rate(cycles: float, length: int) -> str:
    """Cycles a byte for a long message, and otherwise cycles a call."""
    return two_places(cycles / length) if length >= BULK else _whole(cycles)


def _peers(figures: Figures) -> str:
    peers = ", ".join(f"{it.name} {it.version}" for it in figures.peers)
    return f"Peers: {peers}." if peers else "No peers took part."


def _wrong(figures: Figures) -> list[str]:
    return [f"WRONG, and without figures: {it.primitive} by {it.implementation}." for it in figures.rejected]


def cortex_a8(figures: Figures) -> Table:
    rows = []
    for row in figures.rows:
        cycles, unit = row.cycles.get(figures.own, 0), _whole if row.operation else two_places
        rows.append(
            [
                row.primitive,
                str(row.length),
                _whole(cycles) or "WRONG",
                _per_byte(cycles, row.length),
                *(_whole(it) if row.operation else _per_byte(it, row.length) for it in (row.slow_vsra, row.worst)),
                unit(bound(row.primitive) if row.operation or row.length >= BULK else 0),
                unit(LATER_CODE.get((row.primitive, row.length), 0)),
                _whole(row.cycles.get("openssl", 0)),
                two_places(figures.speed_up(row)),
            ]
        )
    heading = ["primitive", "bytes", "cycles", "a byte", "slow vsra", "worst", "bound", "NEON crypto"]
    heading += ["openssl", "speed-up"]
    notes = [
        "Slow vsra to NEON crypto are cycles a byte, or cycles a call for key exchange and signatures.",
        "Slow vsra: if that instruction takes two cycles, not one. Worst: with every open assumption at its worst.",
        f"NEON crypto: {LATER_CODE_TITLE}. It and OpenSSL are modelled, as qkern is.",
        f"{_peers(figures)} Commit {figures.commit}.",
    ]
    return Table(heading, rows, notes + _wrong(figures))


def probes(figures: Figures) -> Table:
    steps = [two_places(cycles / PROBE_STEPS) for cycles in figures.probes.values()]
    return Table(["probe", *figures.probes], [["cycles a step", *steps]])


def bounds() -> Table:
    def floor(cycles: float, unit: str) -> str:
        return f"{cycles:,.{2 if unit == 'byte' else 0}f} a {unit}"

    rows = [[it.title, it.limit.format(*it.counts), floor(it.cycles, it.unit)] for it in METHODS]
    return Table(["Method", "Limit", "Cycles"], rows, text_columns=2)


def _beside_the_best(figures: Figures, row: Row | None, exact: bool) -> list[str]:
    if row is None:
        return [""] * 4
    ours, peer = row.cycles.get(figures.own, 0), figures.fastest_peer(row)
    theirs = f"{rate(row.cycles[peer], row.length)} {peer.removeprefix('lib')[0].upper()}" if peer else ""
    whole = _whole(ours) if exact and row.length >= BULK else ""
    return [rate(ours, row.length) or "WRONG", whole, theirs, two_places(figures.speed_up(row))]


def arm64(cores: Sequence[Figures], *, exact: bool = False) -> Table:
    """The cores side by side. `exact` adds the cycles a call where the figure is a byte."""
    heading = ["primitive", "bytes"]
    for it in cores:
        heading += [CORES[it.model].short, "a call", "peer", "speed-up"]
    rows = []
    for name, length in dict.fromkeys((row.primitive, row.length) for it in cores for row in it.rows):
        rows.append([name, str(length)])
        for it in cores:
            rows[-1] += _beside_the_best(it, it.row(name, length), exact)
    notes = [f"Modelled cycles a call, and from {BULK} bytes on cycles a byte."]
    if any(it.peers for it in cores):
        notes[0] += " Peer: the fastest under the same model, of OpenSSL (O), libsodium (S) and libgcrypt (G)."
    for it in cores:
        portable = " qkern ran its portable C." * (it.own == "ref")
        notes += [f"{CORES[it.model].short}: {it.core}{CORES[it.model].remark}.{portable}", *_wrong(it)]
    notes += dict.fromkeys(f"{_peers(it)} Commit {it.commit}." for it in cores)
    return Table(heading, rows, notes)


def circumstances(figures: Figures) -> list[str]:
    lines = [
        f"{figures.cpu}; {figures.compiler}; commit {figures.commit}; {figures.date}.",
        _peers(figures),
        f"Counter: {figures.counter}."
        + (" Cycles are estimates, scaled by a chain of additions; ratios do not depend on that." * figures.estimate),
    ]
    if len(figures.nops) == 2:
        best, median = figures.nops
        lines.append(f"No-ops a cycle: {best:.1f} at best, median {median:.1f}. Sharing the core halves that.")
    if figures.busy:
        lines.append("The core's other thread was kept busy with the portable ChaCha20.")
    elif figures.noise > NOISY:
        lines.append(f"The core was shared: medians are {figures.noise - 1:.0%} above these figures.")
    if figures.emulated:
        lines.append("This is an emulator: the figures say nothing of a real core.")
    if figures.avx512 == "withheld":
        lines.append("The peers are held to AVX2, though this CPU has AVX-512.")
    return lines


def measured(figures: Figures, *, every_peer: bool = True) -> Table:
    """Without `every_peer`, each row names its fastest."""
    own = figures.own
    others = [it.name for it in figures.implementations[1:] if every_peer or not it.peer]
    wrong = {rejection.primitive for rejection in figures.rejected if rejection.implementation == own}
    rows = []
    for row in figures.rows:
        if own in row.cycles or row.primitive in wrong:
            peer = "" if every_peer else figures.fastest_peer(row)
            rows.append(
                [
                    row.primitive + ", unaligned" * (not row.aligned),
                    str(row.length),
                    _whole(row.cycles.get(own, 0)) or "WRONG",
                    two_places(row.per_byte * (row.length >= BLOCK)),
                    *(_whole(row.cycles.get(name, 0)) for name in others),
                    peer and f"{peer} {row.cycles[peer]}",
                    two_places(row.speed_up),
                    two_places(row.by_medians),
                ]
            )
    notes = ["Cycles of one call, at the second percentile. Speed-up: the fastest peer's time over ours."] * every_peer
    heading = ["primitive", "bytes", own, "a byte", *others, "fastest peer", "speed-up", "by medians"]
    return Table(heading, rows, notes + circumstances(figures) + _wrong(figures))


def in_full(all_figures: Sequence[Figures]) -> str:
    """Every table of a run, for the terminal."""
    a8 = [it for it in all_figures if it.model == "a8"]
    others = [it for it in all_figures if it.model not in ("", "a8")]
    texts = [f"Cortex-A8, modelled: one whole call of the public function\n{cortex_a8(it).text()}" for it in a8]
    texts += [f"64-bit ARM, modelled\n{arm64(others, exact=True).text()}"] if others else []
    texts += [f"This machine\n{measured(it).text()}" for it in all_figures if not it.model]
    return "\n\n".join(texts)
