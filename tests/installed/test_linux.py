"""The manual's lines install, upgrade and remove gmtools, far from the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.installed import readme
from tests.support import office

PROJECT = (readme.ROOT / "pyproject.toml").read_text(encoding="utf-8")
VERSION = tomllib.loads(PROJECT)["project"]["version"]


@pytest.fixture
def run(tmp_path):
    """Runs a command as a new user, who has uv, Git, Python and LibreOffice but no gmtools."""
    (programs := tmp_path / "bin").mkdir()
    (programs / "uv").symlink_to(find_uv_bin())
    (programs / "python3").symlink_to(Path(sys.executable).resolve())
    cache = subprocess.check_output([find_uv_bin(), "cache", "dir"], text=True).strip()
    env = office.environment(tmp_path) | {
        "PATH": f"{programs}:/usr/bin:/bin",
        "UV_TOOL_DIR": str(tmp_path / "tools"),
        "UV_TOOL_BIN_DIR": str(programs),
        "UV_CACHE_DIR": cache,
        "UV_PYTHON_DOWNLOADS": "never",
    }
    env.pop("PYTHONPATH", None)

    def run(*command, cwd=tmp_path):
        done = subprocess.run(
            command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def play_the_demo(run, folder):
    assert f"gmtools {VERSION}" in run("gmtools", "--version")
    assert "Turn 7 is resolved" in run(*readme.command("gmtools demo"))
    run("gmtools", "publish", "gmtools-demo/demo.xlsm", "--format", "markdown", "--output", "out")
    assert readme.differences_from_the_sample(folder / "out") == []


def test_a_wheel_is_installed_mended_set_up_and_removed(run, wheel, tmp_path):
    run(*readme.command("uv tool install"), cwd=wheel.parent)
    size = readme.size(tmp_path / "tools" / "gmtools")
    print(f"On Linux the install takes {size / 1e6:.0f} MB.")
    assert size < readme.LARGEST_INSTALL
    shutil.rmtree(next(tmp_path.glob("tools/gmtools/lib/*/site-packages/jinja2")))
    run(*readme.command("uv tool install"), "--reinstall", cwd=wheel.parent)
    assert "toolbar is installed" in run(*readme.command("gmtools setup"))
    assert "Nothing to mend" in run("gmtools", "doctor")
    play_the_demo(run, tmp_path)
    run(*readme.command("uv tool uninstall", "docs/install.md"))
    assert not os.path.lexists(tmp_path / "bin" / "gmtools")
    assert (tmp_path / "gmtools-demo" / "demo.xlsm").is_file()


def test_a_git_url_is_installed_and_upgraded(run, tmp_path):
    clone = tmp_path / "repository"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in run(*listing, cwd=readme.ROOT).rstrip("\0").split("\0"):
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(readme.ROOT / name, clone / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in ("init", "add --all", "commit --message Release"):
        run(*git, *step.split(), cwd=clone)
    *install, _ = readme.command("uv tool install")
    run(*install, f"git+{clone.as_uri()}")
    play_the_demo(run, tmp_path)

    newer = PROJECT.replace(f'version = "{VERSION}"', 'version = "99.0"')
    (clone / "pyproject.toml").write_text(newer, encoding="utf-8")
    run(*git, "commit", "--all", "--message", "Release 99", cwd=clone)
    run(*readme.command("uv tool upgrade", "docs/install.md"))
    assert "gmtools 99.0" in run("gmtools", "--version")
