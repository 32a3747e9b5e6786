from hypothesis import given
from hypothesis import strategies as st

from onsi.text.english import wordnet


def test_synonyms_start_with_the_commonest_sense():
    assert wordnet.synonyms("price")[:2] == ["monetary value", "cost"]
    assert wordnet.synonyms("price", senses=1) == ["monetary value", "cost"]


def test_hyponyms_go_all_the_way_down():
    assert "midwife" in wordnet.hyponyms("nurse")
    assert "pizza" in wordnet.hyponyms("food")


def test_only_words_that_are_first_of_all_names_are_proper_names():
    words = ["london", "james", "nice", "bill", "mobile", "zzxq"]
    assert [word for word in words if wordnet.is_proper_name(word)] == ["london", "james"]


def test_noun_categories():
    assert [wordnet.noun_category(word) for word in ("nurse", "soup", "quickly")] == ["noun.person", "noun.food", None]


def test_distances_count_links_also_across_parts_of_speech():
    found = wordnet.distances("privacy", reach=2)
    assert [found[word] for word in ("secrecy", "confidentiality", "private", "public")] == [0, 1, 1, 2]
    assert "banana" not in found


@given(st.sampled_from(["safety", "nurse", "fairness", "cost"]), st.data())
def test_distance_is_the_same_from_either_end(word, data):
    found = wordnet.distances(word, reach=2)
    other = data.draw(st.sampled_from(sorted(found)))
    assert wordnet.distances(other, reach=2)[word] == found[other]


@given(st.text().map("zq{}".format))
def test_an_unknown_word_has_no_relatives(word):
    assert not wordnet.synonyms(word) + wordnet.hyponyms(word) + list(wordnet.distances(word, reach=1))
