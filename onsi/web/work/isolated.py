"""Make a call in a process of its own, where it can be stopped and cannot take the server with it."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar, cast

from onsi.core.errors import OnsiError

T = TypeVar("T")


def in_own_process(call: Callable[[], T], seconds: float) -> T:
    """Unlike multiprocessing, this does not run the user's script a second time."""
    # -P keeps the user's working folder out of the import path.
    command = [sys.executable, "-P", "-m", __name__]
    try:
        ended = subprocess.run(command, input=pickle.dumps(call), stdout=subprocess.PIPE, timeout=seconds, check=True)
    except subprocess.TimeoutExpired:
        raise OnsiError(f"The query was stopped at {seconds:g} seconds, which is the limit; narrow it.") from None
    except subprocess.CalledProcessError:
        raise OnsiError("The query ended without an answer, perhaps for lack of memory; narrow it.") from None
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
