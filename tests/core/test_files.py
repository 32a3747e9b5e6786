"""Outputs are refused early, written whole, and leave nothing behind, however the process ends."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

import onsi
from onsi.core import locking
from onsi.core.files import atomic_folder, atomic_write, clear_leftovers, scratch_folder
from onsi.ontology.model import Feature, Ontology, Term
from onsi.ontology.storage import save_built

posix = pytest.mark.skipif(sys.platform == "win32", reason="It needs signals")
# Tags standard input, and waits with a batch of mentions in its temporary files.
STALLED = """
import sys, time
from onsi.cli.main import run
from onsi.reviews.reading import Reviews
batches = Reviews.batches
def stalling(*arguments, **options):
    for _ in range(8):
        yield from batches(*arguments, **options)
    print("ready", flush=True)
    time.sleep(60)
Reviews.batches = stalling
run()
"""


@pytest.fixture
def owl(tmp_path):
    save_built(Ontology([Feature("Food", [Term("food")])]), tmp_path / "x.owl")
    (tmp_path / "in.csv").write_text("review\nThe food was cold.\nGood food.\n")
    return tmp_path / "x.owl"


@pytest.fixture(params=["folder locks", "lock files, as on Windows"])
def either_lock(request, monkeypatch, tmp_path_factory):
    if request.param != "folder locks":
        monkeypatch.setattr(locking, "_CAN_LOCK_FOLDERS", False)
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path_factory.mktemp("locks")))


def hidden(folder):
    return [path for path in folder.rglob("*") if ".tmp" in str(path.relative_to(folder))]


@posix
@pytest.mark.parametrize(
    ("ending", "command", "output"),
    [
        ("SIGTERM", "tag", "out.xlsx"),
        ("SIGHUP", "index", "store"),
        ("SIGTERM", "tag", "folder/"),
        ("SIGKILL", "tag", "out.csv"),
    ],
)
def test_a_stopped_run_leaves_no_reviews_behind(owl, tmp_path, ending, command, output):
    (tmp_path / "temporary").mkdir()
    settings = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(tmp_path / "temporary")}}
    with (
        (tmp_path / "in.csv").open() as reviews,
        subprocess.Popen(
            [sys.executable, "-c", STALLED, command, owl, "-", "-o", output],
            stdin=reviews,
            stdout=subprocess.PIPE,
            # Under `nohup`, the child would inherit an ignored SIGHUP.
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
            **settings,
        ) as process,
    ):
        assert process.stdout.readline() == b"ready\n"
        clear_leftovers(tmp_path)
        assert {path.parent.name for path in hidden(tmp_path)} >= {tmp_path.name, "temporary"}
        process.send_signal(signal.Signals[ending])
    assert process.returncode == -signal.Signals[ending]
    if ending == "SIGKILL":
        assert hidden(tmp_path)
        again = [sys.executable, "-c", "from onsi.cli.main import run; run()", "show", owl, "-o", "features.csv"]
        subprocess.run(again, check=True, **settings)
    assert hidden(tmp_path) == [] and not (tmp_path / output).exists()


@posix
@pytest.mark.parametrize("stop", ["signal.raise_signal(signal.SIGTERM)", "raise KeyboardInterrupt"])
def test_nothing_is_left_by_threads_that_write_on_after_a_stop(tmp_path, stop):
    script = f"""
import contextlib, itertools, signal, threading, time
from onsi.core.files import atomic_folder
def write(name):
    for number in itertools.count():
        with contextlib.suppress(OSError):
            (folder / (name + str(number))).write_text("A review")
with atomic_folder({str(tmp_path / "store")!r}) as folder:
    for name in "abc":
        threading.Thread(target=write, args=name, daemon=True).start()
    while not (folder / "c100").exists():
        time.sleep(0.01)
    {stop}
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode < 0
    assert list(tmp_path.iterdir()) == []


@posix
def test_a_programs_own_handlers_stay(tmp_path):
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN), signal.getsignal(signal.SIGTERM)
    with scratch_folder(tmp_path):
        assert signal.signal(signal.SIGHUP, before[0]) == signal.SIG_IGN
    assert signal.getsignal(signal.SIGTERM) == before[1]


@pytest.mark.parametrize("stop", ["os._exit(9)", "raise KeyboardInterrupt"])
def test_a_swap_that_is_stopped_halfway_gives_the_old_folder_back(tmp_path, stop):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "earlier").touch()
    script = f"""
import os, pathlib
from onsi.core.files import atomic_folder
rename = pathlib.Path.rename
def stopping(path, target):
    if path.name == "new": {stop}
    return rename(path, target)
pathlib.Path.rename = stopping
with atomic_folder({str(tmp_path / "out")!r}): pass
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode
    clear_leftovers(tmp_path)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["earlier", "out"]


def test_a_scratch_folder_can_be_locked_by_its_user(tmp_path, either_lock):
    with scratch_folder(tmp_path) as folder, locking.locked(folder, wait=False) as is_held:
        assert is_held


def test_writers_in_one_folder_leave_each_other_alone(tmp_path, either_lock):
    def write(number):
        for turn in range(20):
            with atomic_write(tmp_path / str(number)) as scratch:
                scratch.write_text(str(turn))
        with atomic_folder(tmp_path / "shared") as folder:
            (folder / "whole").touch()

    threads = [threading.Thread(target=write, args=(number,)) for number in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [(tmp_path / str(number)).read_text() for number in range(4)] == ["19"] * 4
    assert hidden(tmp_path) == [] and (tmp_path / "shared" / "whole").exists()


def test_a_lock_keeps_another_process_out_until_it_ends(tmp_path, either_lock):
    script = f"""
import pathlib, sys, tempfile
from onsi.core import locking
locking._CAN_LOCK_FOLDERS, tempfile.tempdir = {locking._CAN_LOCK_FOLDERS}, {tempfile.gettempdir()!r}
with locking.locked(pathlib.Path(sys.argv[1])):
    print(flush=True)
    input()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        with locking.locked(tmp_path, wait=False) as is_held:
            assert not is_held
        other.kill()
    with locking.locked(tmp_path, wait=False) as is_held:
        assert is_held


@pytest.mark.parametrize(
    "command",
    [
        "edit x.owl drop-term food",
        "tag x.owl in.csv -o out.csv",
        "tag x.owl in.csv -o link.csv",
        "tag x.owl in.csv -o out/",
    ],
)
def test_a_read_only_output_is_refused(cli, owl, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("out.csv").write_text("mine")
    Path("link.csv").symlink_to("out.csv")
    Path("out").mkdir()
    for path in (owl, Path("out.csv"), Path("out")):
        path.chmod(0o555)
    before = owl.read_bytes()
    result = cli(*command.split())
    assert result.code == 1 and "read-only" in result.err
    assert (owl.read_bytes(), Path("out.csv").read_text(), list(Path("out").iterdir())) == (before, "mine", [])


@pytest.mark.parametrize("name", ["in.csv/x.owl", "missing/x.owl", "/proc/x.owl"])
def test_an_unwritable_output_is_refused_before_the_work(owl, tmp_path, name):
    """The work itself would fail, with another message, for want of an encoder."""
    with pytest.raises(onsi.OnsiError, match=r"Cannot write|does not exist"):
        onsi.build(tmp_path / "in.csv", tmp_path / name, encoder=tmp_path / "nowhere")


@pytest.mark.parametrize(("command", "output"), [("tag", "out/"), ("index", "out")])
def test_a_file_managers_droppings_block_no_folder(cli, owl, tmp_path, command, output):
    for _ in range(2):
        assert cli(command, owl, tmp_path / "in.csv", "-o", f"{tmp_path}/{output}").code == 0
        for folder in [tmp_path / "out", *filter(Path.is_dir, (tmp_path / "out").iterdir())]:
            (folder / ".DS_Store").touch()
