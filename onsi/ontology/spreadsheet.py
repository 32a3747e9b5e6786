"""The terms as a spreadsheet, out and back in."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.ontology.changes import fingerprint
from onsi.ontology.model import Entry, Feature, Ontology, Opinion, Point, Term, strength, term_key
from onsi.ontology.normal import normalise
from onsi.ontology.owl.annotations import to_number
from onsi.ontology.tables import Table

_COLUMNS = ["feature", "term", "weight", "polarity", "parent", "version", "opinion"]
Row = dict[str, str]


def export_terms(ontology: Ontology, path: PathLike, *, force: bool = False) -> None:
    if Path(path).is_file() and Path(path).stat().st_size and not force:
        raise OnsiError(f"{path} exists and may hold corrections; choose another name, or pass --force to replace it.")
    rows: list[tuple[object, ...]] = []
    version = _version(ontology)
    for feature in ontology.concepts:
        # The parent has a row of its own. On a term's row it would be left behind when the term is moved.
        if feature.parent or not feature.terms:
            rows.append((feature.label, None, None, None, feature.parent, version, getattr(feature, "opinion", None)))
        rows += [(feature.label, term.label, term.weight, None, None, version, None) for term in feature.terms]
    rows += [(None, opinion.label, None, opinion.polarity, None, version, None) for opinion in ontology.opinions]
    Table(rows, _COLUMNS).write(path, ontology)


def import_terms(ontology: Ontology, path: PathLike, *, force: bool = False) -> str:
    """Make the features and terms those of the sheet, and the opinion terms too if it has any. Gives its version."""
    name, rows = Path(path).name, list(_rows(path))
    version = max((row["version"] for row in rows), default="")
    is_current = version in ("", _version(ontology)) or ontology.baseline.imported == [version, _version(ontology)]
    if not is_current and not force:
        raise OnsiError(
            f"The ontology has changed since {name} was exported, and importing would undo that; "
            "export it again, or pass --force."
        )
    features = _features(ontology, [row for row in rows if row["feature"]])
    if not any(feature.terms for feature in features):
        raise OnsiError(
            f"{name} has no row with a feature and a term; import a sheet that `onsi edit X.owl export` wrote."
        )
    opinions = [Opinion(row["term"], _number(row, "polarity")) for row in rows if row["term"] and row["polarity"]]
    opinions = _known(opinions, ontology.opinions, "the opinion terms") or ontology.opinions
    if not force:
        terms = ([term for feature in each for term in feature.terms] for each in (ontology.concepts, features))
        _check_whole(name, bool(version), "terms", *terms)
        _check_whole(name, bool(version), "opinion terms", ontology.opinions, opinions)
    ontology.concepts, ontology.opinions = features, opinions
    normalise(ontology)
    return version


def note_import(ontology: Ontology, version: str) -> None:
    """So that the same sheet can be corrected further and imported again."""
    ontology.baseline.imported = [version, _version(ontology)]


def _check_whole(name: str, is_export: bool, kind: str, before: list[Entry], after: list[Entry]) -> None:
    """A list of additions, or a filtered copy of an export, would delete all the rest for good."""
    had = {term_key(entry.label) for entry in before}
    lost = had - {term_key(entry.label) for entry in after}
    if len(lost) > (len(had) / 2 if is_export else 0):
        raise OnsiError(
            f"{name} lacks {len(lost):,} of the {len(had):,} {kind}, which importing would delete; "
            "make your changes in a whole sheet from `onsi edit X.owl export`, or pass --force."
        )


def _version(ontology: Ontology) -> str:
    """The letter keeps a spreadsheet from reading it as a number."""
    return "v" + fingerprint(ontology)[:8]


def _rows(path: PathLike) -> Iterator[Row]:
    from onsi.reviews.reading import read_table

    table = read_table(path)
    columns = {name.strip().lower(): table[place].to_pylist() for place, name in enumerate(table.column_names)}
    if missing := [name for name in _COLUMNS[:3] if name not in columns]:
        raise OnsiError(f"{path} has no column {missing[0]!r}; keep the headings that `onsi edit X.owl export` wrote.")
    for number in range(len(table)):
        row = {name: (columns[name][number] or "").strip() if name in columns else "" for name in _COLUMNS}
        row["place"] = f"Data row {number + 1} of {Path(path).name}"
        if row["term"] and not (row["feature"] or row["polarity"]):
            raise OnsiError(
                f"{row['place']} has {row['term']!r} with no feature or polarity; fill one in, or delete it."
            )
        if row["term"] or row["feature"]:
            yield row


def _number(row: Row, column: str) -> float:
    # A weight is never in the thousands, so a comma is a decimal one.
    number = to_number(row[column].replace(",", ".")) if "/" not in row[column] else None
    if number is None:
        raise OnsiError(f"{row['place']} has the {column} {row[column]!r}; write a number such as 1.5.")
    return number


def _features(ontology: Ontology, rows: list[Row]) -> list[Feature]:
    features: dict[str, Feature] = {}
    spellings: dict[str, str] = {}
    for row in rows:
        known = ontology.find(row["feature"])
        label = known.label if known else spellings.setdefault(term_key(row["feature"]), row["feature"])
        feature = features.setdefault(label, Feature(label))
        if required := term_key(row["opinion"]):
            feature = features[label] = Point(label, feature.terms, parent=feature.parent, opinion=required)
        if row["term"]:
            feature.terms.append(Term(row["term"], _number(row, "weight") if row["weight"] else 1.0))
        if row["parent"] and feature.parent not in (None, row["parent"]):
            raise OnsiError(f"{row['place']} gives {label!r} a second parent; keep one.")
        feature.parent = row["parent"] or feature.parent
    earlier = _earlier(ontology, features)
    names = {term_key(old.label): label for label, old in earlier.items()} | {term_key(name): name for name in features}
    elsewhere = [term for feature in ontology.features for term in feature.terms]
    for label, feature in features.items():
        old = earlier.get(label, Feature(label))
        feature.iri, feature.top_term, feature.answers = old.iri, old.top_term, old.answers
        feature.parent = feature.parent and names.get(term_key(feature.parent), feature.parent)
        feature.terms = _known(
            feature.terms, [*elsewhere * (not isinstance(feature, Point)), *old.terms], repr(label), own=old.terms
        )
    return list(features.values())


def _earlier(ontology: Ontology, features: dict[str, Feature]) -> dict[str, Feature]:
    """What each feature was before. A new name that has most terms of a name that is gone is a rename."""
    earlier = {old.label: old for old in ontology.concepts if old.label in features}
    for old in ontology.concepts:
        keys = {term_key(term.label) for term in old.terms}
        new = [feature for label, feature in features.items() if label not in earlier]
        shared = {f.label: len(keys & {term_key(term.label) for term in f.terms}) for f in new}
        if old.label not in features and 2 * max(shared.values(), default=0) > len(keys):
            earlier[max(shared, key=shared.__getitem__)] = old
    return earlier


def _known(entries: list[Entry], before: list[Entry], where: str, own: list[Entry] | None = None) -> list[Entry]:
    """The sheet's entries, with the IRI, spelling and scores of those that the ontology had."""
    old = {term_key(entry.label): entry for entry in before}
    unchanged = {(term_key(entry.label), strength(entry)) for entry in (before if own is None else own)}
    result: dict[str, Entry] = {}
    # Where a term was moved onto its namesake, the row that a person touched comes last, and counts.
    for entry in sorted(entries, key=lambda e: ((term_key(e.label), strength(e)) not in unchanged, strength(e))):
        key, value = term_key(entry.label), strength(entry)
        if abs(value) > 100 and (key, value / 1000) in unchanged:
            raise OnsiError(f"{entry.label!r} in {where} has lost its decimal point; export to .xlsx and edit that.")
        known = old.get(key, entry)
        result[key] = replace(known, **{"weight" if isinstance(known, Term) else "polarity": value})  # type: ignore[arg-type]
    return list(result.values())
