"""The commands of tools/benchmark that renew the committed figures and rewrite the manual from them."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from bench import arguments as shared
from bench import figures, modelled, native
from bench.cores import CORES
from bench.figures import Figures
from bench.files import BenchError, check_writable, write_whole
from bench.progress import step
from bench.worse import worse

from . import catalogue, kernels_page, pages
from .catalogue import Catalogue


def _core_name(text: str) -> str:
    """It becomes a heading, a table's cell and a file's name."""
    if text and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9 ().,+-]{0,39}", text.strip()):
        raise argparse.ArgumentTypeError(f"'{text}' is no name for a core: use up to 40 letters, digits and ().,+-")
    return text.strip()


def _merged(fresh: Sequence[Figures]) -> list[Figures]:
    kept = {it.file_name: it for it in [*figures.committed(), *fresh]}
    return figures.in_order(kept.values())


def publish(fresh: Sequence[Figures], surveyed: Catalogue | None) -> bool:
    """Nothing is written until every page has been rendered."""
    if any(it.rejected for it in fresh):
        raise BenchError("an implementation is wrong, so the figures and the pages are unchanged")
    verdict = worse(figures.committed(), fresh)
    places = [figures.place(it) for it in fresh]
    texts = pages.render(_merged(fresh), surveyed or catalogue.committed())
    for it, path in zip(fresh, places, strict=True):
        step("WRITE", f"docs/figures/{path.name}")
        figures.FORMAT.save(it, path)
    if surveyed:
        catalogue.FORMAT.save(surveyed, catalogue.path())
    for name, text in texts.items():
        if not (pages.ROOT / name).exists() or (pages.ROOT / name).read_text(encoding="utf-8") != text:
            step("WRITE", name)
            write_whole(pages.ROOT / name, text)
    if fresh:
        print(verdict.text())
    return True


def _rehearse() -> None:
    """Finds a damaged file or a missing mark before the long run."""
    check_writable(catalogue.path())
    pages.render(figures.committed(), catalogue.committed())


def _modelled(arguments: argparse.Namespace) -> list[Figures]:
    return modelled.model(arguments.build, arguments.core or list(CORES.values()), modelled.Request(probes=True))


def _measured(arguments: argparse.Namespace) -> Figures:
    program = native.build_program(arguments.build)
    words = [f"--seconds={arguments.seconds}", *shared.native_words(arguments)]
    about = figures.measured(native.run(program, ["--test", *words, "--lengths=0", "chacha8"]), arguments.name)
    if about.emulated:
        raise BenchError("this is an emulator, whose figures say nothing of a core")
    figures.place(about)
    fresh = figures.measured(native.run(program, [*words, "--", "*"]), arguments.name)
    if not fresh.busy:
        fresh.kernels = catalogue.measure(program, arguments.seconds / 4)
    return fresh


def _pages(_: argparse.Namespace) -> bool:
    return publish([], None)


def _kernels(arguments: argparse.Namespace) -> bool:
    check_writable(arguments.page or catalogue.path())
    shared.need_models(arguments.build, list(CORES.values()))
    surveyed = catalogue.survey(arguments.build)
    if not arguments.page:
        return publish([], surveyed)
    write_whole(arguments.page, kernels_page.page(surveyed, figures.committed()))
    return True


def _renew(arguments: argparse.Namespace) -> bool:
    _rehearse()
    shared.need_models(arguments.build, list(CORES.values()))
    return publish(_modelled(arguments), catalogue.survey(arguments.build))


def _record(arguments: argparse.Namespace) -> bool:
    _rehearse()
    return publish([_measured(arguments)], None)


def _manual(arguments: argparse.Namespace) -> bool:
    def own_page(fresh: Sequence[Figures]) -> str:
        check_writable(arguments.page)
        text = arguments.page.read_text(encoding="utf-8")
        return pages.fill(text, str(arguments.page), pages.speed_tables(_merged(fresh)))

    if arguments.page:
        own_page([])
    _rehearse()
    shared.need_models(arguments.build, list(CORES.values()))
    here = _measured(arguments)
    fresh = [*_modelled(arguments), here]
    if not arguments.page:
        return publish(fresh, catalogue.survey(arguments.build))
    write_whole(arguments.page, own_page(fresh))
    return not any(it.rejected for it in fresh)


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    building, modelling = shared.building(), shared.modelling()
    recording = argparse.ArgumentParser(add_help=False, parents=[shared.timing()])
    recording.add_argument("--name", type=_core_name, default="", help="of this core, such as 'Zen 5'")
    recording.add_argument("-s", "--seconds", type=float, default=40, help="of sampling (default: 40)")
    elsewhere = argparse.ArgumentParser(add_help=False)
    elsewhere.add_argument("--page", type=Path, metavar="FILE", help="write this page instead, and commit no figure")
    for name, run, about, parents in (
        ("renew", _renew, "renew the modelled figures and the pages: `make bench-model`", [building, modelling]),
        ("record", _record, "add this machine's core to the manual: `make bench-core`", [recording]),
        ("manual", _manual, "both of these: `make bench-manual`", [recording, modelling, elsewhere]),
        ("kernels", _kernels, "renew the catalogue of kernels alone", [building, elsewhere]),
        ("pages", _pages, "render the pages from the committed figures", []),
    ):
        commands.add_parser(name, parents=parents, help=about, description=about).set_defaults(run=run)
