"""An ontology's file and some reviews: changes, their saving and their undoing."""

import copy
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from secrets import token_hex

from onsi.analysis.estimates import Estimate
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.baseline import record_additions
from onsi.ontology.model import Ontology, Origin
from onsi.ontology.owl.parsing import read_origin
from onsi.ontology.storage import load, to_bytes, write
from onsi.web.work.checking import Agreement, agreement
from onsi.web.work.collection import Collection
from onsi.web.work.effects import Effect, effect
from onsi.web.work.isolated import in_own_process
from onsi.web.work.listening import listening
from onsi.web.work.tags import Tags

# Each step holds a whole ontology.
MOST_UNDONE = 100


@dataclass
class Outcome:
    """What was done last. `agreement` is how it stood before."""

    title: str
    effect: Effect
    agreement: Agreement
    notes: list[str] = field(default_factory=list)


class Workbench:
    """A change shows first and is saved in the background, as saving takes longer than all the rest together.

    `version` is new after every change. `notes` are the warnings from reading the reviews and learning from them, and
    `estimates` those that were shown for each concept as its answers grew. Use it only inside `settled`.
    """

    def __init__(self, path: PathLike, reviews: Collection, notes: Sequence[str] = ()) -> None:
        self.path, self.reviews, self.notes = Path(path).absolute(), reviews, notes
        self._loaded = load(self.path)
        self.tags = self._saved = self._previous = Tags(self._loaded, reviews)
        self.file = _origin(self._loaded)
        self.history: deque[tuple[str, Ontology]] = deque(maxlen=MOST_UNDONE)
        self.outcome: Outcome | None = None
        self.estimates: dict[str | None, list[Estimate]] = defaultdict(list)
        self.version, self._lost, self._unusable = token_hex(8), "", ""
        self._lock, self._saver = threading.RLock(), ThreadPoolExecutor(1)

    @property
    def ontology(self) -> Ontology:
        return self.tags.ontology

    @property
    def is_saved(self) -> bool:
        return self.tags is self._saved

    @property
    def trouble(self) -> str:
        """Why a change was not saved, and why the file cannot be used, if so."""
        lost = self._lost and f"Your last change was not saved, and is taken back. {self._lost}"
        return f"{lost} {self._unusable}".strip()

    @contextmanager
    def settled(self) -> Iterator["Workbench"]:
        """For this thread alone, and with whatever another program has saved."""
        with self._lock:
            try:
                if read_origin(self.path).data != self.file.data:
                    self._take_in(load(self.path))
                unusable = ""
            except OnsiError as error:
                unusable = str(error)
            if unusable != self._unusable:
                self._unusable, self.version = unusable, token_hex(8)
            yield self

    def change(self, make: Callable[[Ontology], str], about: str | None = None) -> None:
        """`make` gives new members to a shallow copy of the ontology, as `onsi.edit` does, and says what it did."""
        self._require_file()
        before, changed, notes = self.ontology, copy.copy(self.ontology), list[str]()
        with listening(notes):
            title = make(changed)
        record_additions(changed)
        self._show(changed, title, about, notes)
        self.history.append((title, before))
        self._saver.submit(self._save)

    def undo(self, about: str | None = None) -> None:
        self._require_file()
        if not self.history:
            raise OnsiError("There is nothing to undo; make a change first.")
        title, earlier = self.history.pop()
        self._show(earlier, f"Undone: {title}", about)
        self._saver.submit(self._save)

    def flush(self) -> None:
        """Wait until every change so far is saved or taken back. Call it outside `settled`."""
        self._saver.submit(self._save).result()

    def _save(self) -> None:
        """Always from the file as it was loaded, so that undoing a deletion brings back a note made in Protégé."""
        with self._lock:
            tags, saved, loaded = self.tags, self._saved, self._loaded
        if tags is saved:
            return
        try:
            saving = partial(to_bytes, tags.ontology, self.path)
            data = _origin(loaded).data if tags.ontology is loaded else in_own_process(saving, "Saving")
            with self._lock:
                if self._loaded is loaded:
                    self.file, self._saved = write(data, self.path, self.file), tags
        except OnsiError as error:
            with self.settled():
                if self._loaded is loaded:
                    self.history.clear()
                    self.tags, self.outcome = self._saved, None
                    self._lost, self.version = str(error), token_hex(8)

    def _take_in(self, loaded: Ontology) -> None:
        is_lost = not self.is_saved
        self._show(loaded, f"{self.path.name} was changed by another program")
        self._loaded, self._saved, self.file = loaded, self.tags, _origin(loaded)
        self._lost = "Another program saved first; make it again." if is_lost else ""
        # Going back past that change would overwrite it.
        self.history.clear()

    def _require_file(self) -> None:
        if self._unusable:
            raise OnsiError(f"Nothing can be changed until {self.path.name} can be read again; put it back.")

    def _show(self, ontology: Ontology, title: str, about: str | None = None, notes: list[str] | None = None) -> None:
        before, previous = self.tags, self._previous
        # A copy, since the same tags may have been saved once and be overwritten since.
        after = copy.copy(previous) if previous.ontology is ontology else Tags(ontology, self.reviews, before)
        self.outcome = Outcome(title, effect(before, after, about), agreement(before), notes or [])
        self.tags, self._previous, self.version, self._lost = after, before, token_hex(8), ""


def _origin(ontology: Ontology) -> Origin:
    assert ontology.origin
    return ontology.origin
