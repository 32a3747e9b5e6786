"""Save an ontology in two steps: the slow one in another process, and then the one that touches the user's file."""

from dataclasses import replace

from onsi.core.errors import OnsiError
from onsi.core.files import atomic_write, scratch_folder
from onsi.core.locking import locked
from onsi.ontology.model import Ontology, Origin
from onsi.ontology.owl.parsing import read_origin
from onsi.ontology.storage import save


def as_saved(ontology: Ontology) -> bytes:
    """What `save` would make of the file as it was read, with all that other editors had put in it."""
    assert ontology.origin
    with scratch_folder() as folder:
        copy = Origin(folder / ontology.origin.path.name, ontology.origin.data)
        copy.path.write_bytes(copy.data)
        save(replace(ontology, origin=copy))
        return copy.path.read_bytes()


def write_over(known: Origin, data: bytes) -> Origin:
    """Only if the file is still as it is known."""
    with locked(known.path.resolve().parent), atomic_write(known.path) as scratch:
        scratch.write_bytes(data)
        if read_origin(known.path).data != known.data:
            raise OnsiError(f"Another program saved {known.path.name} first; make the change again.")
    return Origin(known.path, data)
