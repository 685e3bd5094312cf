"""Saved files, tables, comparisons, pictures and the manual's page, on invented runs."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from bench import headline, manual, paper, results, tables
from bench.command import main
from bench.compare import compare
from bench.native import Primitive
from bench.results import BenchError, Modelled, Probe, Rejection

SALSA = Primitive("salsa20", "", 3.79, 5.6, 5.75, {64: 0, 1536: 0, 16384: 0})
FIGURES = [
    Modelled("salsa20", "neon", 64, 600),
    Modelled("salsa20", "neon", 1536, 7680, 9216),
    Modelled("salsa20", "openssl", 1536, 15360),
    Modelled("vsra", "probe", 0, 1024),
]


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
    row = tables.native_table(invented_run()).rows[-1]
    assert row == ["chacha20", "1536", "1636", "1.07", "12388", "3172", "2404", "1.47", "1.47"]
    assert "speed-up" not in tables.native_table(invented_run(openssl=0, libsodium=0)).text().splitlines()[0]


def test_the_table_owns_up(invented_run):
    run = invented_run(avx2=0, rejected=[Rejection("chacha20", "avx2")], avx512="allowed", emulated=True)
    table = tables.native_table(run)
    assert table.rows[0][2] == "WRONG" and table.rows[0][-2:] == ["", ""]
    assert all(words in table.text() for words in ("may use AVX-512", "--no-avx512", "emulator", "estimates"))
    assert "held to AVX2" in tables.native_table(invented_run(avx512="withheld")).text()


def test_the_modelled_table():
    assert tables.model_table([SALSA], FIGURES).rows == [
        ["salsa20", "64", "600", "9.38", "", "", "", "", "", ""],
        ["salsa20", "1536", "7680", "5.00", "6.00", "3.79", "5.75", "15360", "10.00", "2.00"],
        ["salsa20", "16384", "WRONG", "", "", "3.79", "5.60", "", "", ""],
    ]


def test_a_comparison_stars_real_changes_only(invented_run):
    new = invented_run(
        avx2=2.0, openssl=2.02, libsodium=0, cpu="Another", modelled=[Modelled("chacha20", "neon", 64, 450)]
    )
    table = compare(invented_run(), new)
    assert table.rows == [
        ["chacha20", "avx2", "+19.5% ", "", "+93.9%*", "", ""],
        ["chacha20", "ref", "+0.0% ", "", "+0.0% ", "", ""],
        ["chacha20", "openssl", "+0.3% ", "", "+1.0% ", "", ""],
        ["chacha20", "neon, modelled", "-10.0%*", "", "", "", ""],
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


def test_the_manuals_tables_are_replaced_and_can_be_read_back():
    page = "Before\n<!-- table cortex-a8 -->\nold\n<!-- end -->\nBetween\n<!-- table probes -->\n<!-- end -->\nAfter\n"
    made = {manual.MODEL: tables.model_table([SALSA], FIGURES), manual.PROBES: tables.probe_table(FIGURES)}
    new = manual.rewrite(page, made)
    assert "old" not in new and all(word in new for word in ("Before\n", "\nBetween\n", "\nAfter\n"))
    assert manual.rewrite(new, made) == new
    assert manual.modelled_figures(new) == [
        Modelled(f.primitive, f.implementation, f.length, f.cycles) for f in FIGURES
    ]


def test_a_page_without_its_marks_is_left_alone(tmp_path, capsys):
    page = tmp_path / "speed.md"
    text = "<!-- table cortex-a8 -->\nprose\n<!-- table probes -->\n<!-- end -->\n<!-- table amd64 -->\n<!-- end -->\n"
    page.write_text(text)
    assert main(["manual", f"--page={page}"]) == 2
    assert "<!-- table cortex-a8 -->" in capsys.readouterr().err and page.read_text() == text


def test_an_operation_has_its_bound_and_paper_in_cycles_a_call():
    exchange = Primitive("x25519", "", 201000, 527102, 0, {32: 0}, operation=True)
    (row,) = tables.model_table([exchange], [Modelled("x25519", "neon", 32, 300000, 310000)]).rows
    assert row[:7] == ["x25519", "32", "300000", "", "310000", "201000", "527102"]


def test_the_readme_repeats_the_manuals_figures():
    project = Path(__file__).resolve().parents[2]
    page, readme = (project / "docs/speed.md").read_text(), (project / "README.md").read_text()
    assert len(headline.table(page).rows) >= 5
    assert manual.rewrite(readme, {headline.MARK: headline.table(page)}) == readme
    drawn = (project / "docs/speed.svg").read_text()
    assert all(f">{each.amd64:.2f}<" in drawn for each in headline.headlines(page))


def test_the_papers_tables_give_cycles_a_byte_for_whatever_ran():
    ran = [("hsga_siv_seal", "neon", 20), ("hsga_siv_seal", "openssl", 30), ("hs_hash", "neon", 2)]
    figures = [Modelled(name, code, n, 160 + rate * n) for name, code, rate in ran for n in paper.LENGTHS]
    table = paper.modelled_table(figures)
    assert [[*row[:4], row[-1]] for row in [table.heading, *table.rows]] == [
        ["table", "variant", "code", "16", "8192"],
        ["3: hash", "PC", "neon", "12.00", "2.02"],
        ["4: SIV", "GA", "neon", "30.00", "20.02"],
        ["4: SIV", "GA", "openssl", "40.00", "30.02"],
    ]


def test_a_call_too_long_for_the_model_has_no_row():
    assert tables.model_table([replace(SALSA, bound=50_000_000)], []).rows == []
