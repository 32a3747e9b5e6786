"""What the user asks `filter` for, checked before any work is done."""

from onsi.cfslda.seeds import Features, parse_features
from onsi.cfslda.settings import check_seed
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.core.wording import quoted
from onsi.learning.catalogue.source import load_catalogue
from onsi.learning.examples import Examples
from onsi.ontology.model import Ontology, term_key
from onsi.ontology.normal import name_key
from onsi.reviews.options import Source
from onsi.text.english.requirement_words import SOCIAL_REQUIREMENTS

# They share the clauses that the encoder reads, and more would each get too few.
MOST_REQUIREMENTS = 40


class Request:
    """`seeds` has every requirement, also those that only the examples name. `truth` is examples by requirements."""

    def __init__(
        self,
        requirements: Features | None,
        examples: "Source | None",
        catalogue: Ontology | PathLike | None,
        embedding_share: float,
        threshold: float,
        seed: int,
    ) -> None:
        if not 0 <= embedding_share <= 1:
            raise OnsiError("--lambda is the embedding's share of relatedness; give a number from 0 to 1.")
        if not 0 < threshold < 1:
            raise OnsiError("--threshold is a relatedness; give a number above 0 and below 1.")
        self.embedding_share, self.threshold, self.seed = embedding_share, threshold, seed
        self.examples = Examples(examples, check_seed(seed))
        named = SOCIAL_REQUIREMENTS if requirements is None else requirements
        self.seeds = parse_features(named, self.examples.names, "--requirements")
        self.names = [each.name for each in self.seeds]
        if len(self.names) > MOST_REQUIREMENTS:
            raise OnsiError(
                f"There are {len(self.names)} requirements, and the limit is {MOST_REQUIREMENTS}; group them."
            )
        if wordless := [each.name for each in self.seeds if not each.name_terms and not each.words]:
            raise OnsiError(f"The requirement {quoted(wordless[0])} has no word to go by; rename it or add seed words.")
        self.truth = self.examples.matrix(list(map(term_key, self.names)), name_key)
        self.catalogue = load_catalogue(catalogue)
