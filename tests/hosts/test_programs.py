"""Another program is given a time limit, and the GM is told while gmtools waits for it."""

import subprocess
import sys
import time

import pytest

from gmtools.hosts import programs

WAITS = """
import sys
from gmtools.hosts import programs
programs.FIRST_NOTICE = 0.05
programs.run([sys.executable, "-c", "import time; time.sleep(0.5)"], "the oracle", 600)
"""
STARTS_A_CHILD = """
import subprocess, sys, time
subprocess.Popen([sys.executable, "-c", sys.argv[1], sys.argv[2]])
time.sleep(600)
"""
TICKS = """
import sys, time
for _ in range(6000):
    with open(sys.argv[1], "a") as file: file.write(".")
    time.sleep(0.02)
"""


def test_it_gives_the_status_and_all_that_was_said():
    code = "import sys; print('out', flush=True); sys.exit('err')"
    done = programs.run([sys.executable, "-c", code], "Python", 60)
    assert (done.status, done.output.split()) == (1, [b"out", b"err"])


def test_a_wait_is_told_of_on_stderr():
    done = subprocess.run([sys.executable, "-c", WAITS], capture_output=True, check=True)
    assert done.stderr.startswith(b"Waiting for the oracle, for up to ") and not done.stdout


def test_a_program_that_overruns_is_stopped_with_its_children(tmp_path):
    ticks = tmp_path / "ticks"
    with pytest.raises(TimeoutError, match="It did not finish in 3 seconds"):
        programs.run([sys.executable, "-S", "-c", STARTS_A_CHILD, TICKS, str(ticks)], "It", 3)
    time.sleep(0.2)
    count = ticks.stat().st_size
    time.sleep(0.3)
    assert ticks.stat().st_size == count
