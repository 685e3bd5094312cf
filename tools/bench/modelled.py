"""The benchmark's calls under the cycle models: which they are, their programs, and the check of their outputs."""

import importlib.util
import platform
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import model_cache, native
from .bounds import bound
from .cores import ARM, Arch, Core
from .figures import Figures, Row
from .files import PROJECT
from .model_jobs import Job, PublicCall
from .native import Primitive
from .progress import say, step
from .results import Implementation, Rejection

PROBES = ("vadd", "vsra", "umlal", "hold", *(f"reload_{distance}" for distance in (0, 16, 24, 32, 48, 64)))
PROBE_STEPS = 1024

# A call with a greater bound, or a longer message, keeps the model busy for minutes.
USUAL_BOUND, LONGEST_BOUND, USUAL_LENGTH = 2_000_000, 4_000_000, 65536

# Three cores and three peers make each row of arm64 dear, so it has fewer than the Cortex-A8.
ARM64_ROWS = {
    "chacha20": (64, 1536, 16384),
    "salsa20": (64, 16384),
    "poly1305": (64, 1536, 16384),
    "hs_siv_seal": (64, 16384),
    "hsga_siv_seal": (64, 16384),
    "secretbox": (1536,),
    "chacha20poly1305": (64, 1536, 16384),
    "sha256": (1536,),
    "sha256_many32": (512,),
    "sha256_many64": (1024,),
    "sha512": (1536,),
    "sthash": (65536,),
    "x25519": (32,),
    "x25519_base": (32,),
    "ed25519_sign": (59,),
    "ed25519_verify": (59,),
    "slhdsa_128s_verify": (3,),
}


@dataclass(frozen=True)
class Request:
    patterns: Sequence[str] = ()  # of primitives; the usual ones if there is none
    lengths: str | None = None  # as -l takes them
    peers: bool = True
    probes: bool = False
    assume: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    primitive: Primitive
    job: PublicCall


def obstacle(build: Path, arch: Arch) -> str:
    """Why the models of this architecture cannot run here, or ""."""
    for package in ("unicorn", "capstone", "elftools"):
        if importlib.util.find_spec(package) is None:
            return f"the Python package {package} is missing"
    if not all(map(shutil.which, _emulator(arch))):
        return f"{arch.emulator} is missing"
    return native.make(build, f"bench-obstacle-{arch.name}", "V=0").strip()


def _emulator(arch: Arch) -> list[str]:
    return [] if platform.machine() == arch.machine else [arch.emulator]


def build_programs(build: Path, arch: Arch, names: Iterable[str]) -> Path:
    folder = build / arch.name / "bench"
    goals = " ".join(str(folder / name) for name in dict.fromkeys(names))
    native.make(build, f"bench-for-{arch.name}", f"BENCH_GOALS={goals}")
    return PROJECT / folder


def bare_program(build: Path, arch: Arch) -> native.Command:
    """qkern-bench without peers. It lists the primitives, with the digests that modelled calls must give."""
    return [*_emulator(arch), build_programs(build, arch, ["bare"]) / "bare"]


def is_usual(primitive: str) -> bool:
    return bound(primitive) <= USUAL_BOUND


def _primitives(program: native.Command, arch: Arch, request: Request) -> list[Primitive]:
    rows = ARM64_ROWS if arch != ARM else {}
    named = list(request.patterns or rows)
    usual_rows = rows and not request.patterns and not request.lengths
    lengths = ",".join(str(n) for each in rows.values() for n in each) if usual_rows else request.lengths
    chosen = []
    for primitive in native.primitives(program, [*[f"--lengths={lengths}"] * (lengths is not None), "--", *named]):
        if bound(primitive.name) > (LONGEST_BOUND if request.patterns else USUAL_BOUND):
            if request.patterns:
                say(f"benchmark: {primitive.name} is too long for the model")
            continue
        digests = {
            length: digest
            for length, digest in primitive.digests.items()
            if (length in rows[primitive.name] if usual_rows else request.lengths or length <= USUAL_LENGTH)
        }
        chosen.append(replace(primitive, digests=digests))
    return chosen


def _own_program(primitive: Primitive) -> str:
    return "model/" + "+".join(f"call_{name}" for name in (primitive.name, primitive.opens) if name)


def _routes(program: Path, peer: str) -> dict[str, list[str]]:
    """The functions of peer.h's ROUTE and OTHER_ROUTE, by primitive."""
    from elftools.elf.elffile import ELFFile
    from elftools.elf.sections import SymbolTableSection

    routes: dict[str, list[str]] = {}
    with program.open("rb") as stream:
        symbols = ELFFile(stream).get_section_by_name(".symtab")
        assert isinstance(symbols, SymbolTableSection)
        for symbol in symbols.iter_symbols():
            if route := re.fullmatch(rf"{peer}_(\w+?)(_by_\w+)?", symbol.name):
                routes.setdefault(route[1], []).append(symbol.name)
    return routes


def _cases(build: Path, cores: Sequence[Core], primitives: Sequence[Primitive], request: Request) -> list[Case]:
    arch, with_peers, assume = cores[0].arch, request.peers, tuple(request.assume.items())
    folder = build_programs(build, arch, ["bare", *["peers"] * with_peers, *map(_own_program, primitives)])
    peers = [peer for peer in arch.peers if with_peers and f"peer_{peer}.c" in (folder / "peers").read_text()]
    if peers:
        build_programs(build, arch, [f"model-peer/{peer}" for peer in peers])
    routes = {peer: _routes(folder / "model-peer" / peer, peer) for peer in peers}
    cases = []
    for primitive in primitives:
        calls = [("", folder / _own_program(primitive), f"call_{primitive.name}")]
        calls += [(p, folder / "model-peer" / p, call) for p in peers for call in routes[p].get(primitive.name, [])]
        for peer, program, function in calls:
            seal = primitive.opens and function.replace(primitive.name, primitive.opens)
            seal = seal if not peer or seal in routes[peer].get(primitive.opens, []) else ""
            for length in primitive.digests:
                jobs = [PublicCall(it.name, program, function, length, peer, seal, assume) for it in cores]
                cases += [Case(primitive, job) for job in jobs]
    return cases


def _probes(build: Path) -> dict[str, Job]:
    name = "model/" + "+".join(f"probe_{probe}" for probe in PROBES)
    program = build_programs(build, ARM, [name]) / name
    return {probe: PublicCall("a8", program, f"probe_{probe}") for probe in PROBES}


def _fill(figures: Figures, cases: Sequence[Case], answers: dict[Job, model_cache.Answer]) -> None:
    """An implementation that is wrong at one length gets no figure for that primitive."""
    answered = [(case, answers[case.job]) for case in cases if answers[case.job]]
    for case, answer in answered:
        peer, name, length = case.job.peer, case.primitive.name, case.job.length
        code = Implementation(peer or answer["version"], answer["version"] if peer else "", bool(peer))
        figures.implementations += [code] * (code not in figures.implementations)
        rejection = Rejection(name, code.name)
        if answer["digest"] != case.primitive.digests[length] and rejection not in figures.rejected:
            say(f"benchmark: {name} by {code.name} is WRONG at {length} bytes on {figures.core}: no figures")
            figures.rejected.append(rejection)
    rows: dict[tuple[str, int], Row] = {}
    for case, answer in answered:
        code_name, key = case.job.peer or answer["version"], (case.primitive.name, case.job.length)
        row = rows.setdefault(key, Row(*key, {}, operation=case.primitive.operation))
        if Rejection(row.primitive, code_name) not in figures.rejected:
            cycles: int = answer["cycles"]
            row.cycles[code_name] = min(cycles, row.cycles.get(code_name, cycles))
            if not case.job.peer:
                row.slow_vsra, row.worst = answer["slow_vsra"], answer["worst"]
    figures.rows = list(rows.values())


def model(build: Path, cores: Sequence[Core], request: Request) -> list[Figures]:
    cases: list[Case] = []
    made = {}
    for arch in dict.fromkeys(core.arch for core in cores):
        step("BUILD", f"for the models of {arch.name}")
        of_arch, program = [core for core in cores if core.arch == arch], bare_program(build, arch)
        cases += _cases(build, of_arch, _primitives(program, arch, request), request)
        about = native.describe(program)
        for core in of_arch:
            made[core] = Figures(core.title, arch.name, about.commit, about.date[:10], about.compiler, model=core.name)
    probes = _probes(build) if request.probes and any(core.arch == ARM for core in cores) else {}
    longest_first = sorted(cases, key=lambda it: -bound(it.primitive.name) * (it.primitive.operation or it.job.length))
    answers = model_cache.answers([*(case.job for case in longest_first), *probes.values()], build, "calls")
    for core, figures in made.items():
        _fill(figures, [case for case in cases if case.job.core == core.name], answers)
        if core.arch == ARM:
            figures.probes = {name: answers[job]["cycles"] for name, job in probes.items()}
    return list(made.values())
