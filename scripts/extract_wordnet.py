"""Make onsi/text/data/wordnet.npz and its licence from Debian's wordnet-base.

sudo apt-get install wordnet-base
python scripts/extract_wordnet.py
"""

import gzip
import re
import shutil
import tempfile
import warnings
from itertools import takewhile
from pathlib import Path

import nltk
import numpy as np
from nltk.corpus.reader.wordnet import WordNetCorpusReader

DATABASE = Path("/usr/share/wordnet")
LEXNAMES_MANUAL = Path("/usr/share/man/man5/lexnames.5WN.gz")
TARGET = Path(__file__).parent.parent / "onsi" / "text" / "english" / "data"


class DebianWordNet(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """Only translations need this map to nltk's own copy of WordNet, which would have to be downloaded."""


def open_wordnet(folder):
    """nltk needs a `lexnames` file, which Debian ships only as the table in a manual page."""
    shutil.copytree(DATABASE, folder, dirs_exist_ok=True)
    table = re.findall(r"^(\d\d)\t(\S+)", gzip.decompress(LEXNAMES_MANUAL.read_bytes()).decode(), re.MULTILINE)
    Path(folder, "lexnames").write_text("".join(f"{number} {name} 0\n" for number, name in table))
    nltk.data.path.append(folder)
    with warnings.catch_warnings(action="ignore"):
        return DebianWordNet(folder, None)


def label(lemma):
    return lemma.name().lower().replace("_", " ")


def senses_by_word(wordnet):
    """Each word's lemmas, the commonest first. Ties keep WordNet's order: nouns, verbs, adjectives, adverbs."""
    senses = {}
    for pos in "nvar":
        for name in wordnet.all_lemma_names(pos):
            lemmas = {lemma.synset(): lemma for lemma in reversed(wordnet.lemmas(name, pos))}
            senses.setdefault(name.replace("_", " "), []).extend(reversed(lemmas.values()))
    return {word: sorted(senses[word], key=lambda lemma: -lemma.count()) for word in sorted(senses)}


def kin(synset):
    """The same idea in another part of speech or shade: "safe" for "safety", "dental" for "tooth"."""
    lemmas = [other for lemma in synset.lemmas() for other in lemma.derivationally_related_forms() + lemma.pertainyms()]
    return [lemma.synset() for lemma in lemmas] + synset.attributes() + synset.similar_tos() + synset.verb_groups()


def opposites(synset):
    return [other.synset() for lemma in synset.lemmas() for other in lemma.antonyms()]


def ragged(name, lists):
    return {
        f"{name}_counts": np.array([len(members) for members in lists], np.uint16),
        name: np.array([member for members in lists for member in members], np.int32),
    }


def lines(texts):
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


def extract(wordnet):
    synsets = [synset for pos in "nvar" for synset in wordnet.all_synsets(pos)]
    synset_ids = {synset: number for number, synset in enumerate(synsets)}
    senses = senses_by_word(wordnet)
    word_ids = {word: number for number, word in enumerate(senses)}
    categories = sorted({synset.lexname() for synset in synsets})

    def links(name, relation):
        return ragged(name, [sorted({synset_ids[other] for other in relation(synset)}) for synset in synsets])

    return {
        "words": lines(senses),
        "categories": lines(categories),
        "category": np.array([categories.index(synset.lexname()) for synset in synsets], np.uint8),
        "is_instance": np.array([bool(synset.instance_hypernyms()) for synset in synsets]),
        **ragged("senses", [[synset_ids[lemma.synset()] for lemma in lemmas] for lemmas in senses.values()]),
        **ragged("members", [list(dict.fromkeys(word_ids[label(m)] for m in synset.lemmas())) for synset in synsets]),
        **links("hyponyms", lambda synset: synset.hyponyms()),
        **links("kin", lambda synset: kin(synset) + opposites(synset)),
    }


def licence():
    """The notice at the head of every database file."""
    with (DATABASE / "data.noun").open() as data:
        return "".join(line[4:].strip() + "\n" for line in takewhile(lambda line: line.startswith("  "), data))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        np.savez_compressed(TARGET / "wordnet.npz", **extract(open_wordnet(scratch)))
    (TARGET / "WORDNET-LICENSE").write_text(licence())
