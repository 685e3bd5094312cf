"""The pages that are rendered from docs/figures/."""

import shutil

import pytest

from bench import figures
from bench.command import main
from bench.files import PROJECT, BenchError
from bench.results import Rejection
from manual import catalogue, command, pages


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """A copy of the manual, which the commands take for the real one."""
    shutil.copytree(PROJECT / "docs", tmp_path / "docs")
    shutil.copy(PROJECT / "README.md", tmp_path)
    monkeypatch.setattr(pages, "ROOT", tmp_path)
    monkeypatch.setattr(figures, "FOLDER", tmp_path / "docs/figures")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_pages_show_the_committed_figures():
    rendered = pages.render(figures.committed(), catalogue.committed())
    assert [name for name, text in rendered.items() if text != (PROJECT / name).read_text()] == []


def test_only_the_text_between_the_marks_is_replaced():
    page = "Before\n<!-- table a -->\n{}<!-- end -->\nBetween\n<!-- table b -->\n{}<!-- end -->\nAfter\n"
    assert pages.fill(page.format("old\n", ""), "page", {"a": "1", "b": "2"}) == page.format("1\n", "2\n")


def test_a_new_core_gets_a_table_and_the_others_keep_theirs(copy, invented_run):
    before = (copy / "docs/speed.md").read_text()
    command.publish([figures.measured(invented_run(), "Core 9")], None)
    after = (copy / "docs/speed.md").read_text()
    assert "### Core 9" in after and set(before.splitlines()) <= set(after.splitlines())
    assert figures.measured(invented_run()).core == "Core 9"


def test_wrong_figures_and_those_of_another_core_change_nothing(copy, invented_run):
    before = contents(copy)
    with pytest.raises(BenchError, match="is wrong"):
        command.publish([figures.measured(invented_run(rejected=[Rejection("chacha20", "ref")]), "Core 9")], None)
    with pytest.raises(BenchError, match="choose another name"):
        command.publish([figures.measured(invented_run(), "Zen 3")], None)
    assert contents(copy) == before


@pytest.mark.parametrize(
    ("name", "complaint"), [("README.md", "<!-- table headline -->"), ("docs/figures/modelled-a8.json", "is not JSON")]
)
def test_a_damaged_file_is_found_before_the_run(copy, capsys, name, complaint):
    (copy / name).write_text("prose\n")
    before = contents(copy)
    assert main(["manual", f"--build={copy}/build"], command.add_commands) == 2
    assert complaint in capsys.readouterr().err and contents(copy) == before


def test_a_cores_name_stays_a_name(capsys):
    with pytest.raises(SystemExit):
        main(["record", "--name=../x|y"], command.add_commands)
    assert "is no name for a core" in capsys.readouterr().err
