"""Writing a file whole or not at all, and finding the files that ship with OnSI."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from onsi.core.errors import OnsiError

PathLike = str | os.PathLike[str]


def shipped(folder: str) -> Path:
    """`ontologies` or `queries`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or would replace an input."""
    target = Path(path)
    if target.exists() and not target.is_file():
        raise OnsiError(f"{target} is not a regular file; give the name of a file to write.")
    if not target.parent.is_dir():
        raise OnsiError(f"The folder {target.parent} does not exist; create it or write somewhere else.")
    if target.exists() and any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise OnsiError(f"{target} is also an input; choose another name for the output.")


def figure_format(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".png"):
        raise OnsiError(f"Cannot draw into {Path(path).name}; give a name that ends in .svg or .png.")
    return suffix[1:]


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path to fill. It replaces `path` only if the block ends without an error."""
    check_output(path)
    target = Path(path).resolve()
    scratch = target.with_name(f".{target.name[:60]}.{os.urandom(4).hex()}.tmp")
    try:
        # A private file stays private, also while it is being written.
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        scratch.touch(0o666 if mode is None else 0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if mode is not None:
            scratch.chmod(mode)
        scratch.replace(target)
    except OSError as error:
        raise OnsiError(f"Cannot write {path} ({error.strerror or error}); fix that or write elsewhere.") from error
    finally:
        scratch.unlink(missing_ok=True)
