"""Text as it really comes."""

import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onsi.text.clauses import split_clauses
from onsi.text.tokens import tokenize


def words(text):
    tokens = tokenize([text])
    return [tokens.words[number] for number in tokens.ids]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("wasn&#39;t &quot;fresh&quot; in A&amp;E", 'wasn\'t "fresh" in A&E'),
        ("wasn&amp;#x27;t&nbsp;good", "wasn't good"),
        ("Lovely <b>nurses</b><br/>high bill", "Lovely nurses\nhigh bill"),
        ('one&lt;br&gt;two<P class="x">three', "one\ntwo\nthree"),
        ("wasnâ€™t cafÃ© ðŸ‘Ž", "wasn't café 👎"),
        (
            "didn ' t, it�s, was n't, didn?t, don t, can''t, won\\'t",
            "didn't, it's, wasn't, didn't, don't, can't, won't",
        ),
        ("See https://example.org/bad-food?a=1, or www.example.org.", "See , or ."),
        ("(Translated by Google) Cold food.\n\n(Original)\nComida fría", "Cold food.\n\n"),
        ("Comida fría (Translated by Google) Cold food", "Cold food"),
        ("Food\n☐ Good\n☑ Poor\n☐ Awful\nStaff [x] Good [ ] Poor", "Food: Poor\nStaff: Good"),
    ],
)
def test_debris_is_mended(written, meant):
    assert words(written) == words(meant)


@pytest.mark.parametrize(
    "text", ["I <3 it", "wait <a minute or> so", "R&D; Q&A", "an t shirt", "☐ food", "pâté à Ãtre"]
)
def test_what_only_looks_like_debris_stays(text):
    assert "".join(words(text)) == text.lower().replace(" ", "")


def test_learning_gets_the_mended_clauses():
    assert split_clauses(tokenize(["It wasn&#39;t <i>fresh</i><br>Fine"])).quotes() == ["It wasn't fresh", "Fine"]


@given(st.lists(st.sampled_from([*"food wasn't A&E \"good\" < > ' . é 😀".split(), "\n"])).map(" ".join))
def test_escaping_as_html_changes_no_token(text):
    assert words(html.escape(text)) == words(text)


DEBRIS = "a b n t ' &amp; &#39; &nvlt; &lt; br &gt; <br> <b> â€™ ð www.x.org ☑ ☐ (Original) é".split()


@given(st.lists(st.lists(st.sampled_from([*DEBRIS, " ", "\n", "(Translated by Google)"])).map("".join), max_size=4))
def test_tokens_keep_their_order_and_their_own_text(texts):
    tokens = tokenize(texts)
    edges = [edge for pair in zip(tokens.starts, tokens.ends, strict=True) for edge in pair]
    assert edges == sorted(edges)
    assert (tokens.starts >= tokens.byte_bounds[tokens.text_of]).all()
    assert (tokens.ends <= tokens.byte_bounds[tokens.text_of + 1]).all()
    assert [tokens.words[number] for number in tokens.ids] == [word for text in texts for word in words(text)]
