"""The values that a file gives its classes, fetched by SPARQL, however a person has typed them."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, QuerySolutions, Store, Variable

from onsi.ontology.model import LARGEST_NUMBER
from onsi.ontology.owl import vocabulary as v

Value = TypeVar("Value", str, float)
UNUSABLE, DOUBTFUL = "unusable", "doubtful"


class Problem(NamedTuple):
    severity: str
    label: str
    problem: str


def select(store: Store, name: str, **bound: NamedNode) -> QuerySolutions:
    substitutions = {Variable(variable): value for variable, value in bound.items()}
    rows = store.query(v.query_text(name), prefixes=v.PREFIXES, substitutions=substitutions)  # type: ignore[arg-type]
    assert isinstance(rows, QuerySolutions)
    return rows


def values_of(store: Store, annotation: NamedNode) -> dict[str, list[Literal]]:
    found = defaultdict(list)
    for row in select(store, "model/values", property=annotation):
        found[row[0].value].append(row[1])
    return dict(found)


def to_number(text: str) -> float | None:
    """A literal of any numeric type, owl:rational included, or a number typed as plain text."""
    numerator, _, denominator = text.replace("−", "-").partition("/")
    try:
        number = float(numerator) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        return None
    return number if abs(number) <= LARGEST_NUMBER else None


def is_english(label: Literal) -> bool:
    return (label.language or "en").partition("-")[0] == "en"


def local_name(iri: str) -> str:
    return iri.rpartition("#" if "#" in iri else "/")[2]


class Annotations:
    """Where a class has two values, the one that was not learned wins: a person added it instead of replacing."""

    def __init__(self, store: Store) -> None:
        self.labels = values_of(store, v.LABEL)
        self.top_terms = values_of(store, v.TOP_TERM)
        self.requires = values_of(store, v.REQUIRES)
        self.answers = values_of(store, v.ANSWERS)
        self.numbers = {
            name: values_of(store, NamedNode(v.ONSI + name))
            for name in ("weight", "polarity", "ldaScore", "correlation", "threshold")
        }
        self.problems: list[Problem] = []

    def label(self, iri: str, was_learned: Callable[[str], bool] = bool, prefix: str = "") -> str:
        literals = self.labels.get(iri, [])
        if len(literals) == 1 and (only := literals[0].value.strip()):
            return only
        english = [literal for literal in literals if is_english(literal)]
        if texts := {literal.value.strip() for literal in english or literals} - {""}:
            return self._choose(texts, was_learned, None, "labels")
        return unquote(local_name(iri).removeprefix(prefix)).replace("_", " ").strip() or iri

    def number(self, iri: str, name: str, label: str, learned: float | None = None) -> float | None:
        """None if there is no value, and 0 if the value is no number."""
        literals = self.numbers[name].get(iri)
        if literals is None:
            return None
        if len(literals) == 1 and (only := to_number(literals[0].value)) is not None:
            return only
        numbers = set()
        for literal in literals:
            if (number := to_number(literal.value)) is None:
                message = f"Its {name} {literal.value!r} is not a usable number; write one such as 1.5."
                self.problems.append(Problem(UNUSABLE, label, message))
            else:
                numbers.add(number)
        return self._choose(numbers, lambda number: number == learned, label, f"{name} values") if numbers else 0.0

    def _choose(self, values: set[Value], was_learned: Callable[[Value], bool], label: str | None, kind: str) -> Value:
        chosen = min(values, key=lambda value: (was_learned(value), value))
        if len(values) > 1:
            message = f"It has {len(values)} {kind}, of which {chosen!r} is used; delete the others."
            self.problems.append(Problem(DOUBTFUL, label or str(chosen), message))
        return chosen
