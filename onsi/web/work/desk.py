"""All that one server holds: the file being started from, the work in the background, and the open workbench."""

import logging
import re
import shutil
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from secrets import token_hex
from typing import IO

import onsi
from onsi.core.errors import OnsiError
from onsi.core.files import check_output
from onsi.reviews.options import ReadOptions, Source
from onsi.web.work.collection import Collection
from onsi.web.work.listening import listening
from onsi.web.work.workbench import Workbench

log = logging.getLogger(__name__)
# Well within what any file system takes, also with a suffix added.
_LONGEST_NAME = 60


@dataclass
class Job:
    """`steps` are its stages, of which `done` are over. `messages` is all that it has logged, `warnings` included."""

    steps: list[str]
    done: int = 0
    messages: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failure: str = ""
    is_running: bool = True


class Desk:
    """New ontologies go into `folder`, and all that is only needed while the server runs into `scratch`."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch
        self.source: Source | None = None
        self.options: ReadOptions = {}
        self.ontology: Path | None = None
        self.features = self.points = ""
        self.job: Job | None = None
        self.bench: Workbench | None = None
        self._lock = threading.Lock()

    def settled(self) -> AbstractContextManager[Workbench | None]:
        return self.bench.settled() if self.bench else nullcontext()

    def flush(self) -> None:
        if self.bench:
            self.bench.flush()

    def ontologies(self) -> list[Path]:
        """Those that a page may open: the one in use, and the others in the folder."""
        found = sorted(path for path in self.folder.glob("*.owl") if path.is_file())
        return list(dict.fromkeys([*filter(None, [self.ontology]), *found]))

    def receive(self, name: str, stream: IO[bytes]) -> None:
        """Keep an uploaded file as the one to start from."""
        path = self.scratch / token_hex(4) / (re.sub(r"[^\w.-]+", "_", name)[-_LONGEST_NAME:].lstrip("._") or "reviews")
        path.parent.mkdir()
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file)
        unused, self.source, self.options, self.job = self.source, path, {}, None
        is_upload = isinstance(unused, Path) and unused.is_relative_to(self.scratch)
        if isinstance(unused, Path) and is_upload and not (self.bench and self.bench.reviews.source is unused):
            with suppress(OSError):
                unused.unlink()

    def worded(self, message: object) -> str:
        """An upload goes by its own name, and not by where it is kept."""
        return re.sub(rf"{re.escape(str(self.scratch))}[/\\](\w+[/\\])?", "", str(message))

    def open(self, ontology: Path, reviews: Collection, notes: list[str]) -> None:
        self.flush()
        self.bench, self.ontology = Workbench(ontology, reviews, notes), ontology

    def start(self, ontology: Path | None, features: str, points: str) -> None:
        """Read the reviews, learn an ontology if none is given, and open the two, in the background."""
        source, options = self.source, self.options.copy()
        job = Job(["Reading the reviews", *(["Learning an ontology"] * (ontology is None)), "Tagging the reviews"])

        def work() -> None:
            assert source is not None
            reviews, path = Collection(source, options), ontology
            job.done += 1
            if path is None:
                check_output(path := self._unused_path(reviews.name))
                onsi.build(source, path, features=_items(features), points=_items(points), **options)
                job.done += 1
            self.open(path, reviews, job.warnings)

        with self._lock:
            if self.job and self.job.is_running:
                raise OnsiError("Another start is under way; wait for it to end.")
            self.job, self.features, self.points = job, features, points
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()

    def _run(self, job: Job, work: Callable[[], None]) -> None:
        try:
            with listening(job.messages), listening(job.warnings, logging.WARNING):
                work()
        except OnsiError as error:
            job.failure = str(error)
        except Exception:
            log.exception("The start failed.")
            job.failure = "OnSI met a fault of its own; the terminal has the details."
        job.is_running = False

    def _unused_path(self, stem: str) -> Path:
        paths = (self.folder / (f"{stem}.owl" if number == 1 else f"{stem}-{number}.owl") for number in count(1))
        return next(path for path in paths if not path.exists())


def _items(lines: str) -> str | None:
    return "; ".join(filter(None, map(str.strip, lines.splitlines()))) or None
