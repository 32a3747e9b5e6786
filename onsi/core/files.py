"""Writing a file or folder whole or not at all, leaving nothing behind; and the files that ship with OnSI."""

import os
import platform
import shutil
import signal
import stat
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from onsi.core.errors import OnsiError
from onsi.core.locking import locked

PathLike = str | os.PathLike[str]
# File managers drop these into any folder that is opened, so they do not make it somebody else's.
DESKTOP_FILES = (".DS_Store", "Thumbs.db", "desktop.ini", ".directory")

# On a shared disk another machine's lock may not show, so each machine clears only its own scratch folders.
_SCRATCH_PREFIX = f".onsi-{zlib.crc32(os.fsencode(platform.node())):08x}-"
_NEW, _OLD = "new", "old"
# A file that was begun just before its folder was renamed can appear during a removal, and spoil it.
_REMOVALS = 100
_ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
# Each scratch folder in use, and its process: a forked child must leave its parent's alone.
_in_use: dict[Path, int] = {}


def shipped(folder: str) -> Path:
    """`ontologies` or `queries`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or would replace an input."""
    target = Path(path)
    with _writing(path):
        if target.exists() and not target.is_file():
            raise OnsiError(f"{target} is not a regular file; give the name of a file to write.")
        if target.exists() and any(Path(source).exists() and target.samefile(source) for source in inputs):
            raise OnsiError(f"{target} is also an input; choose another name for the output.")
    check_writable(path)


def check_writable(path: PathLike) -> None:
    """Refuse a file or folder that is read-only, or beside which nothing can be written."""
    with _writing(path):
        target = _resolved(path)
        if not target.parent.is_dir():
            raise OnsiError(f"The folder {target.parent} does not exist; create it or write somewhere else.")
        # A rename would replace it all the same.
        if target.exists() and is_read_only(target):
            raise OnsiError(f"{path} is read-only; make it writable, or write somewhere else.")
        with _held_folder(target.parent):
            pass


def is_read_only(path: Path) -> bool:
    """The mode counts for an administrator too, who has access whatever it says."""
    return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def figure_format(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".png"):
        raise OnsiError(f"Cannot draw into {Path(path).name}; give a name that ends in .svg or .png.")
    return suffix[1:]


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path to fill. It replaces `path` only if the block ends without an error."""
    check_output(path)
    target = _resolved(path)
    with _writing(path), _held_folder(target.parent) as folder:
        scratch = folder / _NEW
        # A private file stays private, also while it is being written.
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        scratch.touch(0o666 if mode is None else 0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if mode is not None:
            scratch.chmod(mode)
        scratch.replace(target)


@contextmanager
def atomic_folder(path: PathLike) -> Iterator[Path]:
    """Yield an empty folder to fill. It replaces `path`, and all in it, only if the block ends without an error."""
    check_writable(path)
    target = _resolved(path)
    with _writing(path), _held_folder(target.parent) as folder:
        (folder / _NEW).mkdir()
        if target.exists():
            shutil.copymode(target, folder / _NEW)
        yield folder / _NEW
        with locked(target):
            if target.exists():
                (folder / _OLD).mkdir()
                target.rename(folder / _OLD / target.name)
            (folder / _NEW).rename(target)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A folder for temporary files, in `parent` or else, for this user alone, in the system's temporary folder.

    It is removed when the block ends, or on SIGTERM or SIGHUP. After a SIGKILL, the next run that comes by removes it.
    """
    with _held_folder(parent) as folder:
        # One further down, since whatever is saved in it may want its lock.
        (folder / "files").mkdir()
        yield folder / "files"


@contextmanager
def _held_folder(parent: Path | None) -> Iterator[Path]:
    """Its lock tells other runs that it is in use."""
    clear_leftovers(parent)
    while True:
        folder = Path(parent or tempfile.gettempdir(), f"{_SCRATCH_PREFIX}{os.urandom(6).hex()}.tmp").absolute()
        with _discarded_at_any_end(folder):
            folder.mkdir(0o777 if parent else 0o700)
            with locked(folder):
                # Until it was locked, another run could take it for a left-over.
                if folder.is_dir():
                    yield folder
                    return


def clear_leftovers(parent: Path | None = None) -> None:
    """Remove the scratch folders that no living process holds."""
    with suppress(OSError):
        for folder in Path(parent or tempfile.gettempdir()).glob(f"{_SCRATCH_PREFIX}*.tmp"):
            with locked(folder, wait=False) as is_abandoned:
                if is_abandoned and not folder.is_symlink() and _is_mine(folder):
                    _discard(folder)


def _is_mine(folder: Path) -> bool:
    return not hasattr(os, "getuid") or folder.stat().st_uid == os.getuid()


@contextmanager
def _discarded_at_any_end(folder: Path) -> Iterator[None]:
    _in_use[folder] = os.getpid()
    _swap_handlers(signal.SIG_DFL, _discard_all_and_end)
    try:
        yield
    finally:
        _discard(folder)
        del _in_use[folder]
        # Python's handlers wait for a long call into a library to return, so they stay no longer than they must.
        if not _in_use:
            _swap_handlers(_discard_all_and_end, signal.SIG_DFL)


def _swap_handlers(old: "signal._HANDLER", new: "signal._HANDLER") -> None:
    """A program's own handlers stay, as does `nohup`'s."""
    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) is old:
            with suppress(ValueError):  # Only the main thread may set one.
                signal.signal(number, new)


def _discard_all_and_end(number: int, _frame: object) -> None:
    for folder, process in list(_in_use.items()):
        if process == os.getpid():
            _discard(folder)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _discard(folder: Path) -> None:
    """A swap that was stopped between its two renames is undone first."""
    with suppress(OSError):
        for old in (folder / _OLD).glob("*") if (folder / _NEW).is_dir() else ():
            if not (folder.parent / old.name).exists():
                old.rename(folder.parent / old.name)
        _remove(folder)


def _remove(folder: Path) -> None:
    """A library's threads may still be writing there. Once it has another name, they can begin no new file in it."""
    with suppress(OSError):
        folder = folder.rename(folder.with_suffix(".gone.tmp"))
    for _ in range(_REMOVALS):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            break


def _resolved(path: PathLike) -> Path:
    """Unlike `Path.resolve` before Python 3.13, this raises nothing for a link that leads to itself."""
    return Path(os.path.realpath(path))


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OnsiError(f"Cannot write {path} ({error.strerror or error}); fix that or write elsewhere.") from error
