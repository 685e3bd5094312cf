"""Saved files, tables, comparisons and pictures, on invented runs."""

import json

import pytest

from bench import figures, results
from bench.command import main
from bench.compare import compare
from bench.figures import Figures, Row
from bench.files import BenchError
from bench.report import paper, summary, tables
from bench.results import Implementation, Modelled, Probe, Rejection


def on_core(model, *rows):
    codes = [Implementation("neon", "", False), Implementation("openssl", "3", True)]
    return Figures(model, "arm", "abc1234", "2026-01-02", "cc", model=model, implementations=codes, rows=list(rows))


def measured_table(run):
    return tables.measured(figures.measured(run))


def test_a_saved_run_reads_back_and_may_have_members_from_later_releases(invented_run, tmp_path):
    results.save(invented_run(), tmp_path / "run.json")
    data = json.loads((tmp_path / "run.json").read_text())
    assert (data["format"], data["version"]) == ("qkern-bench", 1)
    assert results.parse(json.dumps(data | {"novelty": 1}), "run") == invented_run()
    assert [path.name for path in tmp_path.iterdir()] == ["run.json"]


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: text[:-20], "is not JSON"),
        (lambda text: "[" * 100000, "is not JSON"),
        (lambda text: "[]", "is not a saved benchmark run"),
        (lambda text: text.replace('"version":1,', '"version":2,'), "format version 2"),
        (lambda text: text.replace('"cpu"', '"gpu"'), "'cpu' is missing"),
        (lambda text: text.replace("[0,64,1536]", "[0,64]"), "differ in length"),
        (lambda text: text.replace("[0,64,1536]", '[0,64,"long"]'), "'lengths' holds the wrong kind"),
        (lambda text: text.replace('"median":[101.0', '"median":[NaN'), "'median' holds the wrong kind"),
        (lambda text: text.replace('"median":[101.0', '"median":[0'), "impossible"),
    ],
)
def test_a_damaged_file_is_refused(invented_run, tmp_path, capsys, damage, complaint):
    path = tmp_path / "run.json"
    results.save(invented_run(), path)
    path.write_text(damage(path.read_text()))
    assert main(["compare", str(path), str(path)]) == main(["plot", str(path)]) == 2
    assert capsys.readouterr().err.count(complaint) == 2
    assert list(tmp_path.iterdir()) == [path]


def test_a_missing_file_is_named(capsys):
    assert main(["plot", "nowhere.json"]) == 2
    assert capsys.readouterr().err == "benchmark: nowhere.json: No such file or directory\n"


def test_the_speed_up_is_over_the_fastest_peer(invented_run):
    row = measured_table(invented_run()).rows[-1]
    assert row == ["chacha20", "1536", "1636", "1.07", "12388", "3172", "2404", "", "1.47", "1.47"]
    assert "speed-up" not in measured_table(invented_run(openssl=0, libsodium=0)).text().splitlines()[0]


def test_the_table_owns_up(invented_run):
    run = invented_run(avx2=0, rejected=[Rejection("chacha20", "avx2")], emulated=True)
    table = measured_table(run)
    assert table.rows[0][2] == "WRONG" and table.rows[0][-2:] == ["", ""]
    assert all(words in table.text() for words in ("WRONG, and without", "emulator", "estimates"))
    assert "held to AVX2" in measured_table(invented_run(avx512="withheld")).text()


def test_the_cortex_a8s_table_has_bounds_a_byte_or_for_an_operation_a_call():
    a8 = on_core(
        "a8",
        Row("salsa20", 64, {"neon": 600}),
        Row("salsa20", 1536, {"neon": 7680, "openssl": 15360}, slow_vsra=9216),
        Row("salsa20", 16384, {}),
        Row("x25519", 32, {"neon": 300000}, operation=True, slow_vsra=310000),
    )
    assert tables.cortex_a8(a8).rows == [
        ["salsa20", "64", "600", "9.38", "", "", "", "", "", ""],
        ["salsa20", "1536", "7680", "5.00", "6.00", "", "3.79", "", "15360", "2.00"],
        ["salsa20", "16384", "WRONG", "", "", "", "3.79", "5.42", "", ""],
        ["x25519", "32", "300000", "", "310000", "", "245820", "448980", "", ""],
    ]


def test_the_arm64_cores_stand_side_by_side():
    ours = {"a53": 8192, "n1": 2048}
    cores = [on_core(name, Row("sha256", 2048, {"neon": n, "openssl": 4096})) for name, n in ours.items()]
    assert tables.arm64(cores).rows == [["sha256", "2048", "4.00", "", "2.00 O", "0.50", "1.00", "", "2.00 O", "2.00"]]


def test_the_summary_fits_a_screen(invented_run):
    lines = summary.table([it for it in figures.committed() if it.model] + [figures.measured(invented_run())]).text()
    assert len(lines.splitlines()) <= 22 and max(map(len, lines.splitlines())) <= 100


@pytest.mark.parametrize(
    ("changes", "worse"),
    [
        ({"avx2": 1.01, "openssl": 9.0}, 0),
        ({"avx2": 1.1}, 1),
        ({"modelled": [Modelled("chacha20", "neon", 64, 501)]}, 1),
        ({"avx2": 2.0, "cpu": "Another"}, 0),
    ],
)
def test_only_our_own_slower_figures_on_one_core_are_worse(invented_run, tmp_path, capsys, changes, worse):
    results.save(invented_run(lengths=(1536,)), tmp_path / "old")
    results.save(invented_run(lengths=(1536,), **changes), tmp_path / "new")
    assert main(["worse", str(tmp_path / "new"), f"--than={tmp_path}/old"]) == worse
    assert capsys.readouterr().out.splitlines()[-1].startswith(f"{worse} of ")


def test_a_comparison_stars_real_changes_only(invented_run):
    new = invented_run(
        avx2=2.0, openssl=2.02, libsodium=0, cpu="Another", modelled=[Modelled("chacha20", "neon", 64, 450)]
    )
    table = compare(invented_run(), new)
    assert table.rows == [
        ["chacha20", "avx2", "+19.5% ", "", "+93.9%*", "", ""],
        ["chacha20", "ref", "+0.0% ", "", "+0.0% ", "", ""],
        ["chacha20", "openssl", "+0.3% ", "", "+1.0% ", "", ""],
        ["chacha20", "neon, modelled a8", "-10.0%*", "", "", "", ""],
    ]
    assert table.notes[1:] == ["cpu: A $CPU$ -> Another", "Only in the old run: chacha20 by libsodium."]
    calm, shared = (invented_run(probes=[Probe("nop", 1024, 175, median)]) for median in (176, 300))
    assert "shared more in the new run" in compare(calm, shared).text()
    assert "shared" not in compare(calm, calm).text()
    with pytest.raises(BenchError, match="no figure in common"):
        compare(invented_run(), invented_run(lengths=(7,), modelled=[]))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("lengths", [(0,), range(0, 8193, 64)])
def test_pictures_are_drawn(invented_run, tmp_path, lengths):
    from matplotlib.image import imread

    results.save(invented_run(lengths=lengths), tmp_path / "run.json")
    assert main(["plot", str(tmp_path / "run.json")]) == 0
    red, green, blue, _ = imread(tmp_path / "run-plots/chacha20.png").transpose(2, 0, 1)
    assert ((red > 0.8) & (green < 0.5) & (blue < 0.2)).sum() > 5 * len(lengths)  # our own line


def test_the_papers_tables_give_cycles_a_byte_for_whatever_ran():
    rates = {"hsga_siv_seal": {"neon": 20, "openssl": 30}, "hs_hash": {"neon": 2}}
    rows = [
        Row(name, n, {code: 160 + rate * n for code, rate in rates[name].items()})
        for name in rates
        for n in paper.LENGTHS
    ]
    table = paper.table(on_core("a8", *rows))
    assert [[*row[:4], row[-1]] for row in [table.heading, *table.rows]] == [
        ["table", "variant", "code", "16", "8192"],
        ["3: hash", "PC", "neon", "12.00", "2.02"],
        ["4: SIV", "GA", "neon", "30.00", "20.02"],
        ["4: SIV", "GA", "openssl", "40.00", "30.02"],
    ]
