"""An ontology's file and some reviews: changes, their saving and their undoing."""

import copy
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex

from onsi.analysis.estimates import Estimate
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike, atomic_write
from onsi.core.locking import locked
from onsi.ontology.model import Ontology, Origin
from onsi.ontology.owl.parsing import read_origin
from onsi.ontology.storage import load, save
from onsi.web.work.checking import Agreement, agreement
from onsi.web.work.collection import Collection
from onsi.web.work.effects import Effect, effect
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
    """A change shows first and is saved by the next `settle`, as saving can take longer than all the rest.

    `version` is new after every change. `trouble` says why the file cannot be used, or why a change was not saved.
    `estimates` has those that were shown for each concept, as its answers grew. Not safe to share between threads.
    """

    def __init__(self, path: PathLike, reviews: Collection, notes: Sequence[str] = ()) -> None:
        """`notes` are what was said while the reviews were read and learned from."""
        self.path, self.reviews, self.notes = Path(path).absolute(), reviews, notes
        self.tags = self._saved = Tags(load(self.path), reviews)
        self.history: deque[tuple[str, Ontology]] = deque(maxlen=MOST_UNDONE)
        self.outcome: Outcome | None = None
        self.estimates: dict[str | None, list[Estimate]] = defaultdict(list)
        self.version, self.trouble, self._is_unusable = token_hex(8), "", False

    @property
    def ontology(self) -> Ontology:
        return self.tags.ontology

    @property
    def origin(self) -> Origin:
        """The file as it was last read or saved."""
        assert self._saved.ontology.origin
        return self._saved.ontology.origin

    @property
    def is_saved(self) -> bool:
        return self.tags is self._saved

    def change(self, make: Callable[[Ontology], str], about: str | None = None) -> None:
        """`make` gives new members to a shallow copy of the ontology, as `onsi.edit` does, and says what it did."""
        self._require_file()
        changed, notes = copy.copy(self.ontology), list[str]()
        with listening(notes):
            title = make(changed)
        self._show(changed, title, about, notes)
        self.history.append((title, self._saved.ontology))

    def undo(self, about: str | None = None) -> None:
        """The file gets its earlier bytes, and with them whatever Protégé had said about something since deleted."""
        self._require_file()
        if not self.history:
            raise OnsiError("There is nothing to undo; make a change first.")
        title, earlier = self.history[-1]
        assert earlier.origin
        with locked(self.path.resolve().parent), atomic_write(self.path) as scratch:
            scratch.write_bytes(earlier.origin.data)
            if read_origin(self.path).data != self.origin.data:
                raise OnsiError(f"{self.path.name} has just changed on disk, so nothing was undone; look at it again.")
        self.history.pop()
        self._show(earlier, f"Undone: {title}", about)
        self._saved = self.tags

    def settle(self) -> None:
        """Save the last change, and take in what another program has saved."""
        failure = self._save()
        try:
            if read_origin(self.path).data != self.origin.data:
                self._show(load(self.path), f"{self.path.name} was changed by another program")
                self._saved = self.tags
                # Going back past that change would overwrite it.
                self.history.clear()
            unusable = ""
        except OnsiError as error:
            unusable = str(error)
        if (failure or unusable or self._is_unusable) and self.trouble != (failure or unusable):
            self.trouble, self.version = failure or unusable, token_hex(8)
        self._is_unusable = bool(unusable)

    def _save(self) -> str:
        """Why the last change could not be saved and was taken back, if so."""
        try:
            if not self.is_saved:
                save(self.ontology)
                self._saved = self.tags
        except OnsiError as error:
            title, _ = self.history.pop()
            self.tags, self.outcome, self.version = self._saved, None, token_hex(8)
            return f"Not saved, and taken back: {title}. {error}"
        return ""

    def _require_file(self) -> None:
        self.settle()
        if self._is_unusable:
            raise OnsiError(f"Nothing can be changed until {self.path.name} can be read again; put it back.")

    def _show(self, ontology: Ontology, title: str, about: str | None = None, notes: list[str] | None = None) -> None:
        before, after = self.tags, Tags(ontology, self.reviews, self.tags)
        self.outcome = Outcome(title, effect(before, after, about), agreement(before), notes or [])
        self.tags, self.version, self.trouble = after, token_hex(8), ""
