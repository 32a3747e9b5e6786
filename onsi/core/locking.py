"""Keep two processes from changing one folder at once."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_CAN_LOCK_FOLDERS = sys.platform != "win32"


@contextmanager
def locked(folder: Path, *, shared: bool = False, wait: bool = True) -> Iterator[bool]:
    """Hold the folder's lock, which dies with its process.

    Yields False, and holds nothing, if the file system has no locks, or if another has it and `wait` is off.
    """
    with ExitStack() as stack:
        try:
            if _CAN_LOCK_FOLDERS:
                import fcntl

                descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
            else:
                from filelock import FileLock

                stack.enter_context(FileLock(_stand_in(folder), blocking=wait))
            is_held = True
        except OSError:
            is_held = False
        yield is_held


def _stand_in(folder: Path) -> Path:
    """Windows locks only files, and cannot rename a folder that has an open one in it."""
    import hashlib
    import tempfile

    digest = hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()
    return Path(tempfile.gettempdir(), f"onsi-{digest[:24]}.lock")
