"""What a file of orders records about each of them, and that it is true."""

import re
from pathlib import Path

import pytest
from test_regions import mnemonics, rounds, search

from qhasm import translate
from qhasm.front.sources import Options
from qhasm.pipeline import select
from qhasm.schedule.orders import read_orders
from qhasm.schedule.polish import polish
from qhasm.schedule.scheduler import Scheduler

KERNELS = Path(__file__).parents[2] / "kernels"


@pytest.fixture
def searched(source):
    path = source(rounds(2, "sweeps=0"))
    assert search(path, "--seed", "7", "--sweeps", "12").returncode == 0
    return path, path.with_suffix(".order")


def test_the_recorded_search_gives_the_same_order_again(searched):
    path, orders = searched
    before = orders.read_text()
    assert re.search(r"\ncycles \d+\nmade by --seed 7 --sweeps 12\n", before)
    assert search(path, "--reproduce").returncode == 0
    orders.unlink()
    search(path, "--seed", "7", "--sweeps", "12")
    assert orders.read_text() == before


@pytest.mark.parametrize(
    ("mode", "true", "false", "verdict"),
    [("--check", "\ncycles ", "\ncycles 1", "NOT AS RECORDED"), ("--reproduce", "seed 7", "seed 8", "NOT made by")],
)
def test_a_false_record_is_found(searched, mode, true, false, verdict):
    path, orders = searched
    orders.write_text(text := orders.read_text().replace(true, false))
    run = search(path, mode)
    assert run.returncode == 1 and verdict in run.stdout and orders.read_text() == text


def test_a_released_file_loads_and_its_orders_are_kept(searched):
    path, orders = searched
    expected = mnemonics(translate(path, "arm"))
    orders.write_text(re.sub(r"\n(cycles|made by) .*", "", orders.read_text()).replace("orders 2", "orders 1"))
    assert mnemonics(translate(path, "arm")) == expected
    search(path, "--sweeps", "0")
    assert "\ninherited\n" in orders.read_text()
    search(path, "--match", "--seed", "7", "--sweeps", "12")
    assert "\nmatched by --seed 7 --sweeps 12\n" in orders.read_text()
    assert mnemonics(translate(path, "arm")) == expected


def test_each_committed_order_records_its_cycles():
    records = [record for path in KERNELS.glob("*/*.order") for record in read_orders(path).values()]
    assert records and all(record.cycles for record in records)


def test_the_ladders_records_are_true():
    run = search(KERNELS / "x25519/neon.q", "--check")
    assert run.returncode == 0, run.stdout + run.stderr


def test_polishing_gives_only_an_order_that_the_allocator_takes(source):
    (stretch,) = Scheduler(*select(str(source(rounds(1))), None, Options(default_target="arm"))).stretches.values()
    problem, written = stretch.problem(), stretch.order

    def polished(fits):
        return polish(problem, written, 0, 1500, problem.bound, fits)

    order = polished(lambda order: order[0] != 0)
    assert order[0] != 0 and problem.is_legal(order) and problem.cycles(order) < 0.8 * problem.cycles(written)
    assert polished(lambda order: False) == written
