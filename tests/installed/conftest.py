"""These tests download packages, so they run only when named: `pytest tests/installed`."""

import platform
import subprocess

import pytest
from uv import find_uv_bin

from tests.installed import readme
from tests.installed.wine import Windows


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [find_uv_bin(), "build", "--quiet", "--wheel", "--out-dir", folder, readme.ROOT]
    subprocess.run(build, check=True, timeout=300)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="session")
def windows(tmp_path_factory, wheel):
    """With gmtools installed and set up by the README's lines."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        pytest.skip("Windows programs are run under Wine only on x86-64 Linux")
    with Windows(tmp_path_factory.mktemp("windows")) as machine:
        machine.start(wheel)
        machine.run(*readme.command("uv tool install"), cwd=wheel.parent)
        machine.run(*readme.command("gmtools setup"))
        yield machine
