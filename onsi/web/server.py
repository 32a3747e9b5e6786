"""`onsi.serve`: the workbench on this machine's loopback address."""

import logging
import os
import secrets
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Unpack

from waitress.server import create_server

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, scratch_folder
from onsi.ontology.storage import load
from onsi.reviews.options import ReadOptions, Source
from onsi.reviews.sources import expanded, file_names
from onsi.web.app import HOST, MOST_UPLOADED, make_app
from onsi.web.work.collection import Collection
from onsi.web.work.desk import Desk
from onsi.web.work.listening import listening

# A few tabs, each with a slow request and a poll.
_THREADS = 8


def serve(
    ontology: PathLike | None = None,
    source: "Source | None" = None,
    *,
    port: int = 0,
    browser: bool = True,
    **options: Unpack[ReadOptions],
) -> None:
    """Print the workbench's address, open it in a browser, and serve it until interrupted.

    `ontology` is a file, in which every change is saved. Port 0 is any free one.
    """
    _check(ontology, source, port)
    with scratch_folder() as scratch, _logging_progress():
        desk, token = Desk(Path.cwd(), scratch), secrets.token_urlsafe(24)
        desk.source, desk.options, desk.ontology = source, options, Path(ontology).absolute() if ontology else None
        try:
            app = make_app(desk, token)
            server = create_server(app, host=HOST, port=port, threads=_THREADS, max_request_body_size=MOST_UPLOADED)
        except OSError as error:
            raise OnsiError(f"Cannot listen on port {port} ({error.strerror}); choose another --port.") from error
        try:
            if desk.ontology and source is not None:
                with listening(notes := list[str](), logging.WARNING):
                    desk.open(desk.ontology, Collection(source, options), notes)
            address = f"http://{HOST}:{server.effective_port}/{token}/"  # type: ignore[union-attr]
            print(f"The workbench is at {address}\nKeep this window open. Ctrl+C stops it.", flush=True)
            if browser:
                # Opening some browsers waits until they are closed.
                Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            server.run()
        finally:
            server.close()
            desk.flush()


def _check(ontology: PathLike | None, source: "Source | None", port: int) -> None:
    if not 0 <= port < 1 << 16:
        raise OnsiError(f"There is no port {port}; give one from 1 to 65535, or leave --port out.")
    if ontology is not None:
        if not isinstance(ontology, str | os.PathLike):
            raise OnsiError("The workbench saves every change in a file; save the ontology, and pass its path.")
        load(ontology)
    names = [] if source is None else file_names(source) or []
    if isinstance(source, Iterator) or any(not path.is_file() for name in names for path in expanded(name)):
        raise OnsiError("The workbench reads the reviews more than once, which a stream does not allow; name a file.")


@contextmanager
def _logging_progress() -> Iterator[None]:
    """Pages show what the API logs, also where the caller has not asked for any logging."""
    log = logging.getLogger("onsi")
    level = log.level
    log.setLevel(min(log.getEffectiveLevel(), logging.INFO))
    try:
        yield
    finally:
        log.setLevel(level)
