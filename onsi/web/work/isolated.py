"""Make a call in a process of its own, where it can be stopped, and neither slows the server nor takes it down."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar, cast

from onsi.core.errors import OnsiError

T = TypeVar("T")


def in_own_process(call: Callable[[], T], job: str, seconds: float | None = None) -> T:
    """With no limit in `seconds` it runs to its end, also after Ctrl+C.

    Unlike multiprocessing, this does not run the user's script a second time.
    """
    # -P keeps the user's working folder out of the import path.
    command, sent = [sys.executable, "-P", "-m", __name__], pickle.dumps(call)
    try:
        ended = subprocess.run(
            command, input=sent, stdout=subprocess.PIPE, timeout=seconds, check=True, start_new_session=not seconds
        )
    except subprocess.TimeoutExpired:
        raise OnsiError(f"{job} was stopped at {seconds:g} seconds, which is the limit; narrow it.") from None
    except (subprocess.CalledProcessError, OSError):
        raise OnsiError(f"{job} broke off, perhaps for lack of memory or disk space; see the terminal.") from None
    result = pickle.loads(ended.stdout)
    if isinstance(result, OnsiError):
        raise result
    return cast(T, result)


if __name__ == "__main__":
    try:
        outcome = pickle.load(sys.stdin.buffer)()
    except OnsiError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)
