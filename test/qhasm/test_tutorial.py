"""Follows docs/tutorial.md: writes its files, runs its commands and looks for the output that it shows."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w+) ?([\w.]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def follow(page, folder):
    environment = os.environ | {"PATH": f"{ROOT / 'tools'}:{os.environ['PATH']}"}
    commands = 0
    for language, name, text in BLOCK.findall(page):
        if name:
            (folder / name).write_text(text)
        for step in text.split("$ ")[1:] if language == "console" else ():
            command, *shown = step.splitlines()
            done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
            output = done.stdout + done.stderr
            assert done.returncode == 0, f"{command}\n{output}"
            for line in shown:
                assert line in output, f"{command}\n{output}"
            commands += 1
    return commands


def test_every_step(tmp_path):
    if not (shutil.which("arm-linux-gnueabihf-gcc") and shutil.which("qemu-arm")):
        pytest.skip("the tutorial needs the ARM cross compiler and qemu-user")
    assert follow((ROOT / "docs/tutorial.md").read_text(), tmp_path) > 10


def test_a_wrong_output_is_noticed(tmp_path):
    with pytest.raises(AssertionError):
        follow("```console\n$ echo 41\n42\n```\n", tmp_path)
