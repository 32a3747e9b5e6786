"""Consistency, by the HermiT reasoner that comes with owlready2."""

import io
import shutil

from pyoxigraph import Literal, RdfFormat, serialize

from onsi.core.errors import OnsiError
from onsi.core.wording import quoted
from onsi.ontology.owl import vocabulary as v
from onsi.ontology.owl.annotations import UNUSABLE, Problem
from onsi.ontology.owl.reading import Reading

# owlready2 would fetch an import, and run the Python module that its own annotations name.
_NOT_FOLLOWED = (v.OWL + "imports", "http://www.lesfleursdunormal.fr/")
_ANNOTATIONS = (v.ONSI, v.RDFS + "label", v.RDFS + "comment")


def contradictions(reading: Reading) -> list[Problem]:
    import owlready2

    if not shutil.which(owlready2.JAVA_EXE):
        raise OnsiError("--reason needs Java, which was not found; install it, or check without --reason.")
    quads = [
        quad
        for quad in reading.store
        if not quad.predicate.value.startswith(_NOT_FOLLOWED)
        and not (isinstance(quad.object, Literal) and quad.predicate.value.startswith(_ANNOTATIONS))
    ]
    data = io.BytesIO(serialize(quads, format=RdfFormat.N_TRIPLES) or b"")
    world = owlready2.World()
    try:
        world.get_ontology(reading.header).load(fileobj=data, format="ntriples")
        owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
        impossible = [found.iri for found in world.inconsistent_classes() if found is not owlready2.Nothing]
    except owlready2.OwlReadyInconsistentOntologyError:
        return [Problem(UNUSABLE, "Ontology", "It is inconsistent; Protégé's reasoner can show which axioms clash.")]
    except (owlready2.OwlReadyError, TypeError) as error:
        cause = quoted(str(error), 200)
        raise OnsiError(f"HermiT could not check the ontology ({cause}); try Protégé's reasoner on it.") from error
    finally:
        world.close()
    message = "Its axioms contradict each other, so nothing can belong to it; remove one of them."
    return [Problem(UNUSABLE, reading.values.label(iri), message) for iri in impossible]
