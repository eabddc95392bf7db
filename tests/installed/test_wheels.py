"""A GM has no compiler, so all that gmtools needs must come ready built."""

import subprocess

import pytest
from uv import find_uv_bin

from tests.installed.readme import ROOT

SYSTEMS = {
    "Windows x64": "x86_64-pc-windows-msvc",
    "Windows ARM": "aarch64-pc-windows-msvc",
    "macOS Intel": "x86_64-apple-darwin",
    "macOS Apple silicon": "aarch64-apple-darwin",
    "Linux x64": "x86_64-manylinux_2_28",
    "Linux ARM": "aarch64-manylinux_2_28",
}
BRIDGES = {"Windows": {"pywin32"}, "macOS": {"appscript"}, "Linux": set()}


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_dependency_has_a_wheel(system, python):
    target = ["--python-platform", SYSTEMS[system], "--python-version", python]
    options = ["--only-binary", ":all:", "--no-header", "--no-annotate"]
    command = [find_uv_bin(), "pip", "compile", ROOT / "pyproject.toml", *target, *options]
    for network in ("--offline", "--no-offline"):  # An earlier case has fetched nearly all of it.
        done = subprocess.run([*command, network], capture_output=True, text=True, timeout=180)
        if done.returncode == 0:
            break
    assert done.returncode == 0, done.stderr
    names = {line.partition("==")[0] for line in done.stdout.split()}
    assert names & {"pywin32", "appscript"} == BRIDGES[system.split()[0]]
    assert ("ironcalc" in names) == (system != "Windows ARM" and python != "3.15")
