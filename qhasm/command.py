"""The command line: `qhasm`, and `qhasm-arm` and `qhasm-amd64`, which are called as the originals are."""

import argparse
import gc
import os
import re
import sys

from qhasm import VERSION
from qhasm.catalogue import look_up_forms
from qhasm.front.sources import Options
from qhasm.mistakes import Mistake
from qhasm.output import write_output
from qhasm.pipeline import run_stages
from qhasm.respell import FORMATS, CannotRespell, respell
from qhasm.targets import TARGETS
from qhasm.views.explain import explain
from qhasm.views.listing import listing
from qhasm.views.recover import recover

_MOST_WARNINGS = 20


def _definition(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name.isascii() and name.isidentifier() and value.isascii() and value.isprintable()):
        raise argparse.ArgumentTypeError(f"expected NAME or NAME=VALUE, not {text!r}")
    return name, value if equals else "1"


def add_source_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-I", metavar="DIR", action="append", default=[], dest="directories", help="look for includes here too")
    add("-D", metavar="NAME[=VALUE]", action="append", default=[], dest="definitions", type=_definition,
        help="define a constant, or a prefix for symbols written NAME(word)")  # fmt: skip


def _parser(target: str | None) -> argparse.ArgumentParser:
    name = f"qhasm-{target}" if target else "qhasm"
    parser = argparse.ArgumentParser(prog=name, description="Translate a qhasm file to assembly.")
    add = parser.add_argument
    add("source", metavar="IN", nargs="?", help="the .q file; without one, or with -, standard input")
    if target:
        add("destination", metavar="OUT", nargs="?", help="the same as -o")
        parser.set_defaults(target=target)
    else:
        add("--target", choices=list(TARGETS), help="the machine to translate for, if the file does not name it")
        parser.set_defaults(destination=None)
    add("-o", "--output", metavar="OUT", help="where to write (default: standard output)")
    add("--format", choices=FORMATS, default="elf", help="macho for Apple's systems, coff for Windows (default: elf)")
    add("--constant-time", action="store_true", help="refuse a branch or an address that depends on a secret")
    add_source_options(parser)
    add("-MF", "--depfile", metavar="FILE", help="write a make rule that lists the sources of OUT")
    add("-MD", action="store_true", dest="depfile_beside", help="the same, to OUT with the suffix .d")
    add("--version", action="version", version=f"qhasm {VERSION}")
    instead = parser.add_argument_group("instead of assembly, print").add_mutually_exclusive_group().add_argument
    instead("--expand", action="store_true", help="the program after macros and scheduling")
    instead("--explain", action="store_true", help="each statement's instruction, live registers and modelled cycle")
    instead("--recover", action="store_true", help="the program in the '# qhasm:' lines of the .s file IN")
    instead("--forms", metavar="WORD", help="the statements for a mnemonic or a keyword")
    return parser


def _parse(target: str | None) -> argparse.Namespace:
    parser = _parser(target)
    options = parser.parse_intermixed_args()
    if options.destination is not None:
        if options.output is not None:
            parser.error("give either OUT or -o")
        options.output = options.destination
    if options.forms is None and options.source is None and (sys.stdin is None or sys.stdin.isatty()):
        parser.error("name a source file, or pipe one in")
    if options.depfile or options.depfile_beside:
        if options.output in (None, "-"):
            parser.error("a dependency file needs an output file to speak of")
        options.depfile = options.depfile or os.path.splitext(options.output)[0] + ".d"
        if os.path.realpath(options.depfile) == os.path.realpath(options.output):
            parser.error("the dependency file and the output are the same file")
    return options


def _make_rule(output: str, sources: list[str]) -> str:
    """With an empty rule for each include, so that make goes on when one is deleted."""
    target, *names = (re.sub(r"([ #:])", r"\\\1", path).replace("$", "$$") for path in (output, *sources))
    return f"{target}: {' '.join(names)}\n" + "".join(f"{name}:\n" for name in names[1:])


def _check_destination(path: str, sources: list[str]) -> None:
    if os.path.isfile(path) and any(os.path.isfile(each) and os.path.samefile(path, each) for each in sources):
        raise Mistake(f"the output would overwrite the source, {path}")
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise Mistake(
            f"cannot write {path}: {'it is a directory' if os.path.isdir(path) else 'there is no such directory'}"
        )


def _in_format(assembly: str, format: str) -> str:
    try:
        return respell(assembly, format)
    except CannotRespell as refusal:
        raise Mistake(str(refusal)) from None


def _run(options: argparse.Namespace) -> list[str]:
    source = "-" if options.source is None else options.source
    sources, warnings = [source], []
    if options.forms is not None:
        text = look_up_forms(options.forms, [options.target] if options.target else list(TARGETS))
    elif options.recover:
        text = recover(source)
    else:
        settings = Options(options.constant_time, options.directories, dict(options.definitions))
        translation = run_stages(source, TARGETS.get(options.target), settings)
        sources, warnings = translation.program.sources, translation.program.warnings
        text = _in_format(translation.text, options.format)
        text = listing(translation.program, translation.target) if options.expand else text
        text = explain(translation) if options.explain else text
    for path in filter(None, (options.output, options.depfile)):
        _check_destination(path, sources)
    if options.depfile:
        write_output(options.depfile, _make_rule(options.output, sources))
    write_output(options.output, text)
    return warnings


def main(target: str | None = None) -> int:
    options = _parse(target)
    gc.disable()  # nearly all that is made lives to the end, and collecting costs a third of the time
    try:
        warnings = _run(options)
    except Mistake as mistake:
        print(mistake, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    for warning in warnings[:_MOST_WARNINGS]:
        print(warning, file=sys.stderr)
    if len(warnings) > _MOST_WARNINGS:
        print(f"qhasm: {len(warnings) - _MOST_WARNINGS} more warnings", file=sys.stderr)
    return 0


def main_arm() -> int:
    return main("arm")


def main_amd64() -> int:
    return main("amd64")
