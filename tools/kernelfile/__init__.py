"""Reads a generated `.s` file: the contracts in its header, and its instructions."""

from .contracts import Function, Parameter, exports_of, functions_in
from .expressions import evaluate, names_in
from .lines import Line, instructions_in

__all__ = ["Function", "Line", "Parameter", "evaluate", "exports_of", "functions_in", "instructions_in", "names_in"]
