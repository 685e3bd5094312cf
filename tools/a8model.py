"""The released name of the package `model`."""

from model import Measurement, ModelError, Program, Recording, measure, record

__all__ = ["Measurement", "ModelError", "Program", "Recording", "measure", "record"]
