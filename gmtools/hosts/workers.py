"""Does pure work on all cores, each in a Python of its own.

multiprocessing is no use here. Where it spawns, as on Windows and macOS, it runs the caller's
script again in each process, and a GM's script may well resolve a turn.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

from gmtools.hosts import programs
from gmtools.problems import InputError, Problem

J = TypeVar("J")
R = TypeVar("R")
Tick = Callable[[], None]
_SERVE = "import sys; sys.path[:] = sys.argv[2:]; import gmtools.hosts.workers as w; w.serve()"
_PAUSE = 0.1


def cores() -> int:
    """Those that this process may use."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def on_all_cores(work: Callable[[J, Tick], R], jobs: Sequence[J], advance: Tick) -> list[R]:
    """The result of each job. `advance` is called here whenever one of them calls its own.

    `work` and the jobs must be picklable. An InputError in any is raised here.
    """
    if (count := min(cores(), len(jobs))) < 2:
        return [work(job, advance) for job in jobs]
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as stack:
        folders = [Path(temporary, str(number)) for number in range(count)]
        running = [
            _start(folder, pickle.dumps((work, jobs[number::count])), stack)
            for number, folder in enumerate(folders)
        ]
        shares, told = dict[int, list[R]](), 0
        while len(shares) < count:
            time.sleep(_PAUSE)
            for number, process in enumerate(running):
                if number not in shares and process.poll() is not None:
                    shares[number] = _result(folders[number])
            done = sum((folder / "ticks").stat().st_size for folder in folders)
            for _ in range(done - told):
                advance()
            told = done
    return [shares[at % count][at // count] for at in range(len(jobs))]


def _start(folder: Path, task: bytes, stack: ExitStack) -> subprocess.Popen[bytes]:
    folder.mkdir()
    (folder / "task").write_bytes(task)
    (folder / "ticks").touch()
    command = [sys.executable, "-c", _SERVE, str(folder), *sys.path]
    process = stack.enter_context(
        programs.start(command, stack.enter_context((folder / "output").open("wb")))
    )
    stack.callback(lambda: programs.stop(process) if process.poll() is None else None)
    return process


def _result(folder: Path) -> list[R]:
    if not (folder / "result").exists():
        lines = (folder / "output").read_text(errors="replace").splitlines()
        raise RuntimeError(f"a process stopped short: {' '.join(lines[-3:]) or 'it was ended'}")
    results, problems = pickle.loads((folder / "result").read_bytes())
    if problems:
        raise InputError(problems)
    return list(results)


def serve() -> None:
    """Run in each of those processes."""
    folder = Path(sys.argv[1])
    work, jobs = pickle.loads((folder / "task").read_bytes())
    with (folder / "ticks").open("ab", buffering=0) as ticks:
        answer: tuple[list[object], list[Problem]]
        try:
            answer = [work(job, lambda: ticks.write(b".")) for job in jobs], []
        except InputError as error:
            answer = [], list(error.problems)
    (folder / "result").write_bytes(pickle.dumps(answer))
