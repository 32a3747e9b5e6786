import shutil

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import onsi
from onsi.core.errors import OnsiError
from onsi.ontology.baseline import add_learned, corrected_terms, is_dropped, successor
from onsi.ontology.model import Feature, Opinion, Point, Term
from onsi.ontology.storage import check_replaceable, save_built


@pytest.mark.parametrize(
    ("action", "text", "expected"),
    [
        (["rename", "cost", "A&E > 4h"], "The price", ["A&E > 4h"]),
        (["merge", "Service", "Food", "--into", "Staff"], "The receptionist. The meal", ["Staff"]),
        (["add-feature", "Parking"], "The parking", ["Parking"]),
        (["add-feature", "Parking and lifts"], "The lift", ["Parking and lifts"]),
        (["add-feature", "Access", "ramp,", "lift, stairs"], "The lift", ["Access"]),
        (["add-term", "Staff", "porter, cleaner"], "The cleaner", ["Staff"]),
        (["add-term", "Cost", "1,000"], "It was 1,000", ["Cost"]),
        (["add-feature", "Parking", "car park", "--parent", "Wards"], "The car park", ["Parking", "Wards"]),
        (["move-feature", "Food", "--parent", "Wards"], "The meal", ["Food", "Wards"]),
        (["drop-feature", "Staff"], "The nurse", []),
        (["add-term", "Cost", "ripoff"], "A ripoff", ["Cost"]),
        (["add-term", "Cost", "rent"], "The rent", ["Cost"]),
        (["add-term", "Food", "thought", "--weight", "-2"], "Food for thought", []),
        (["move-term", "receptionists", "--to", "Staff"], "The receptionist", ["Staff"]),
        (["move-term", "ward", "--to", "Cost"], "The ward", ["Cost"]),
        (["drop-term", "Room"], "The room", []),
        (["drop-term", "room", "--feature", "Wards"], "The room rent", ["Cost"]),
        (["reweight", "rent", "1"], "The rent", ["Cost"]),
        (["reweight", "room", "-0.5", "--feature", "Cost"], "The room price", ["Wards"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_an_edit_takes_effect(cli, owl, tags, action, text, expected):
    assert tags(owl, text) != expected
    assert cli("edit", owl, *action).code == 0
    assert tags(owl, text) == expected


def test_an_edit_says_what_may_hide_it(cli, owl):
    cli("edit", owl, "add-term", "Food", "hot meal")
    assert "'hot meal'" in cli("edit", owl, "move-term", "meal", "--to", "Wards").err
    assert "'Staff'" in cli("edit", owl, "add-term", "Cost", "nurse").err
    assert "company" in cli("edit", owl, "move-term", "rent", "--to", "Wards").err


@pytest.fixture
def pointed(owl):
    """Points that have the word "doctor": of its feature, of a sub-feature and of another feature."""
    model = onsi.load(owl)
    model.features.append(Feature("Porters", [Term("porter")], parent="Staff"))
    model.feature("Staff").terms.append(Term("doctors"))
    model.points = [
        Point("Rude staff", [Term("Doctors", 0.5), Term("rude", 0.5), Term("snob")], parent="Staff"),
        Point("Rude porters", [Term("doctor", 0.5), Term("rude", 0.5)], parent="Porters"),
        Point("Dear doctors", [Term("doctor", 0.5), Term("dear", 0.5)], parent="Cost"),
    ]
    save_built(model, owl, force=True)
    return owl


@pytest.mark.parametrize(
    ("action", "expected", "keeping"),
    [
        (["move-term", "doctor", "--to", "Service"], ["Service"], 1),
        (["move-term", "doctor", "--to", "Service", "--feature", "Staff"], ["Service"], 1),
        (["drop-term", "doctor", "--feature", "Staff"], [], 1),
        (["drop-term", "doctor"], [], 0),
        (["reweight", "doctor", "0"], [], 1),
        (["move-term", "doctor", "--to", "Porters"], ["Porters", "Staff"], 3),
        (["move-term", "doctor", "--to", "Rude staff"], ["Porters", "Staff"], 3),
    ],
)
def test_no_point_tags_a_feature_by_a_term_that_it_has_lost(cli, pointed, tags, action, expected, keeping):
    assert cli("edit", pointed, *action).code == 0
    assert tags(pointed, "The doctor was very rude") == expected
    assert sum(any("doctor" in t.label.lower() for t in p.terms) for p in onsi.load(pointed).points) == keeping


def test_a_term_that_leaves_a_sub_feature_leaves_the_points_above_it(pointed, tags):
    with onsi.edit(pointed) as editor:
        editor.move_term("doctor", to="Porters")
        editor.move_term("doctor", to="Service")
    assert tags(pointed, "The doctor was very rude") == ["Service"]


@pytest.mark.parametrize("action", [["drop-term", "--feature", "Staff"], ["move-term", "--to", "Wards"]])
def test_a_term_that_only_a_point_has_can_be_taken_from_its_feature(cli, pointed, tags, action):
    assert tags(pointed, "He was a horrible snob") == ["Staff"]
    assert cli("edit", pointed, *action, "snob").code == 0
    assert "Staff" not in tags(pointed, "He was a horrible snob")


def test_a_term_that_is_moved_in_a_sheet_leaves_the_points_at_each_import(cli, pointed, tags):
    cli("edit", pointed, "export", sheet := pointed.with_name("terms.csv"))
    sheet.write_bytes(sheet.read_bytes().replace(b'"Staff","doctor', b'"Service","doctor'))
    for _ in range(2):
        assert cli("edit", pointed, "import", sheet).code == 0
        assert tags(pointed, "The doctor was very rude") == ["Service"]


def test_opinion_terms_can_be_edited(cli, owl):
    for action in ("add-opinion", "soggy", "-1.5"), ("reweight-opinion", "cold", "2"), ("drop-opinion", "rude"):
        assert cli("edit", owl, *action).code == 0
    sentiments = onsi.tag(owl, ["The food was soggy", "The food was cold", "The nurse was rude"])["sentiment"]
    assert sentiments[0] < 0 < sentiments[1] and sentiments[2] >= 0


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (["rename", "Cost", "food"], "merge"),
        (["rename", "Cost", " "], "empty"),
        (["rename", "Cost", "Cost|Bills"], "joins labels"),
        (["add-term", "Staff", "porter", "rude but kind"], "never match"),
        (["add-opinion", "!!!", "-1"], "never match"),
        (["drop-term", "price", "recepshonist"], "'receptionist'"),
        (["reweight", "room", "2"], "--feature"),
        (["reweight", "price", "nan"], "number"),
        (["move-feature", "Cost", "--parent", "Cost"], "itself"),
        (["merge", "Price", "--into", "Cost"], "no feature 'Price'"),
    ],
)
def test_a_bad_edit_changes_nothing(refused, owl, action, cause):
    before = owl.read_bytes()
    assert cause in refused("edit", owl, *action)
    assert owl.read_bytes() == before


def test_a_rename_keeps_the_iri_and_the_sub_features(owl):
    ontology = onsi.load(owl)
    iri = ontology.feature("Wards").iri
    with onsi.edit(ontology) as editor:
        editor.move_feature("Food", parent="Wards")
        editor.rename("Wards", "Stay")
        editor.add_feature("Wards")
    onsi.save(ontology)
    saved = onsi.load(owl)
    assert saved.feature("Stay").iri == iri != saved.feature("Wards").iri
    assert saved.feature("Food").parent == "Stay"


def by_command(owl):
    with onsi.edit(owl) as editor:
        editor.rename("Cost", "Money")
        editor.merge("Service", into="Staff")
        editor.move_term("rent", to="Wards")
        editor.drop_term("meal")
        editor.reweight("bill", 3)
        editor.drop_opinion("cold")


def by_spreadsheet(owl):
    sheet = owl.with_name("terms.xlsx")
    with onsi.edit(owl) as editor:
        editor.export_terms(sheet)
    rows = pd.read_excel(sheet, engine="calamine").replace({"feature": {"Cost": "Money", "Service": "Staff"}})
    rows.loc[rows["term"] == "rent", "feature"] = "Wards"
    rows.loc[rows["term"] == "bill", "weight"] = 3
    rows[~rows["term"].isin(["meal", "cold"])].sample(frac=1, random_state=0).to_excel(sheet, index=False)
    with onsi.edit(owl) as editor:
        editor.import_terms(sheet)


@pytest.mark.parametrize("correct", [by_command, by_spreadsheet])
def test_every_correction_outlasts_two_updates(owl, make_model, weights, correct):
    correct(owl)
    for weight in 1.7, 1.9:
        ontology, learned = onsi.load(owl), make_model()
        learned.feature("Cost").terms += [Term("fee", weight), Term("meals")]
        learned.feature("Service").terms.append(Term("desk"))
        learned.feature("Food").terms[0].weight = weight
        learned.feature("Food").terms.append(Term("hot meals"))
        add_learned(
            ontology, [*learned.features, Feature("Parking", [Term("car")])], [*learned.opinions, Opinion("ace", 2)]
        )
        onsi.save(ontology)
    ontology = onsi.load(owl)
    assert weights(ontology) == {
        "Food": {"food": 1.9, "cup of tea": 1},
        "Money": {"bill": 3, "fee": 1.9, "price": 1.4, "room": 0.4, "ward": -0.3},
        "Parking": {"car": 1},
        "Staff": {"nurse": 1.8, "doctor": 1.6, "service": 1.5, "receptionist": 1.2, "desk": 1},
        "Wards": {"ward": 1.5, "room": 1.1, "rent": 0.6},
    }
    assert [opinion.label for opinion in ontology.opinions] == ["ace", "lovely", "good", "rude", "awful"]
    assert corrected_terms(ontology) == {"service", "receptionist", "rent", "meal", "bill"}
    assert ontology.feature("Money").iri.endswith("#Cost") and ontology.feature("Wards").terms[2].correlation == 0.5
    with pytest.raises(OnsiError, match="--force"):
        check_replaceable(owl)


def test_what_was_added_and_then_dropped_stays_out(cli, owl, weights):
    for action in (
        ["add-feature", "Parking", "car"],
        ["add-term", "Cost", "fee"],
        ["drop-feature", "Parking", "Wards"],
        ["drop-term", "fee"],
    ):
        cli("edit", owl, *action)
    ontology = onsi.load(owl)
    before = weights(ontology)
    add_learned(ontology, [Feature("parking", [Term("garage")]), Feature("Cost", [Term("fee"), Term("car")])])
    assert weights(ontology) == before
    assert is_dropped(ontology, "Wards") and successor(ontology, "Wards") is None and not is_dropped(ontology, "New")


features, terms = st.sampled_from(["Cost", "Food", "Wards", "New"]), st.sampled_from(["room", "ward", "meal", "fee"])
actions = st.one_of(
    st.tuples(st.just("rename"), st.tuples(features, features), st.just({})),
    st.tuples(st.just("merge"), st.tuples(features), st.fixed_dictionaries({"into": features})),
    st.tuples(
        st.sampled_from(["move_feature", "add_feature"]),
        st.tuples(features),
        st.fixed_dictionaries({"parent": features}),
    ),
    st.tuples(st.just("drop_feature"), st.tuples(features), st.just({})),
    st.tuples(st.just("add_term"), st.tuples(features, terms), st.just({})),
    st.tuples(st.just("move_term"), st.tuples(terms), st.fixed_dictionaries({"to": features})),
    st.tuples(st.just("drop_term"), st.tuples(terms), st.just({})),
)
TANGLED = """
:fee rdfs:subClassOf :Cost-room . :tip rdfs:subClassOf :fee . :Food-meal rdfs:subClassOf :Wards .
:ward rdfs:subClassOf :Wards . :Meals rdfs:subClassOf onsi:Feature ; rdfs:label "Food" . :snack rdfs:subClassOf :Meals .
"""


def test_any_edits_are_saved_as_made_and_no_update_undoes_them(owl, add_turtle, make_model):
    tangled = add_turtle(owl, TANGLED).read_bytes()

    @given(st.lists(actions, max_size=6))
    def check(steps):
        owl.write_bytes(tangled)
        for name, arguments, options in steps:
            try:
                with onsi.edit(owl) as editor:
                    getattr(editor, name)(*arguments, **options)
            except OnsiError as error:
                assert "no " in str(error) or "already" in str(error) or "itself" in str(error)
            else:
                assert onsi.load(owl) == editor.ontology
        ontology = onsi.load(owl)
        add_learned(ontology, make_model().features)
        assert ontology == onsi.load(owl)

    check()


@pytest.mark.parametrize("name", ["terms.xlsx", "terms.csv"])
def test_an_untouched_sheet_changes_nothing(cli, make_model, tmp_path, name):
    model, path = make_model(), tmp_path / "x.owl"
    odd = [Term(label, 0.123456) for label in ("=1+1", "-", "none", "NA", "007", "1e5", "true", "24/7", "café")]
    model.features += [Feature("@Café", odd, parent="Food"), Feature("Empty")]
    save_built(model, path)
    assert cli("edit", path, "export", tmp_path / name).code == 0
    assert cli("edit", path, "import", tmp_path / name).out == "No changes.\n"
    if name.endswith("xlsx"):
        assert "f" not in {cell.data_type for row in openpyxl.load_workbook(tmp_path / name).active for cell in row}


def test_a_sheet_as_people_type_it(cli, owl, tmp_path, weights):
    (tmp_path / "t.csv").write_text(
        "Feature;Term;Weight;Parent\ncost;Price;1,5;\n;;;\n Parking ; car park ;;Ｃｏｓｔ\n"
    )
    assert cli("edit", owl, "import", tmp_path / "t.csv", "--force").code == 0
    ontology = onsi.load(owl)
    assert weights(ontology) == {"Cost": {"price": 1.5}, "Parking": {"car park": 1}}
    assert ontology.feature("Parking").parent == "Cost" and len(ontology.opinions) == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("review,stars\ngood,5\n", "no column 'feature'"),
        ("feature,term,weight\nCost,,1\n", "no row"),
        ("feature,term,weight\nCost,price,1\nCost,bill,high\n", "row 2"),
        ("feature,term,weight\nCost,price,1\n,bill,1\n", "no feature or polarity"),
        ("feature,term,weight\nCost,price,1400\n", "decimal point"),
        ("feature,term,weight\nCost,ripoff,1\n", "lacks 12 of the 12 terms"),
    ],
)
def test_a_bad_sheet_changes_nothing(refused, owl, tmp_path, content, cause):
    before = owl.read_bytes()
    (tmp_path / "t.csv").write_text(content)
    assert cause in refused("edit", owl, "import", tmp_path / "t.csv")
    assert owl.read_bytes() == before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rows: rows[rows["feature"] == "Cost"], "lacks 7 of the 12 terms"),
        (lambda rows: rows[rows["term"] != "meal"].drop(columns="version"), "lacks 1 of the 12 terms"),
        (lambda rows: rows[~(rows["polarity"] < 0)], "lacks 3 of the 5 opinion terms"),
        (lambda rows: rows.replace({"term": {"meal": "lunch, dinner"}}), "a row of its own"),
        (lambda rows: rows.assign(parent="Nowhere"), "another parent"),
    ],
)
def test_a_spoiled_export_changes_nothing(cli, refused, owl, tmp_path, spoil, cause):
    before, sheet = owl.read_bytes(), tmp_path / "t.csv"
    cli("edit", owl, "export", sheet)
    spoil(pd.read_csv(sheet)).to_csv(sheet, index=False)
    assert cause in refused("edit", owl, "import", sheet)
    assert owl.read_bytes() == before


def test_a_polarity_on_a_terms_row_makes_it_an_opinion_too(cli, owl, tmp_path):
    cli("edit", owl, "export", tmp_path / "t.csv")
    rows = pd.read_csv(tmp_path / "t.csv")
    rows.loc[rows["term"] == "bill", "polarity"] = -1
    rows.to_csv(tmp_path / "t.csv", index=False)
    cli("edit", owl, "import", tmp_path / "t.csv")
    mention = onsi.tag(owl, ["The bill"]).iloc[0]
    assert mention["feature"] == "Cost" and mention["sentiment"] < 0


def test_a_sheet_can_be_imported_again_but_not_over_later_work(cli, refused, owl, tmp_path):
    sheet = tmp_path / "t.csv"
    cli("edit", owl, "export", sheet)
    for old, new in ("price", "fee"), ("meal", "lunch"):
        sheet.write_text(sheet.read_text().replace(old, new))
        assert new in cli("edit", owl, "import", sheet).out
    assert "--force" in refused("edit", owl, "export", sheet)
    cli("edit", owl, "add-term", "Cost", "ripoff")
    assert "has changed since" in refused("edit", owl, "import", sheet)
    assert "ripoff" in cli("edit", owl, "import", sheet, "--force").out


def test_diff_says_what_changed_and_which_rows(cli, owl, reviews, tmp_path):
    before = shutil.copy(owl, tmp_path / "before.owl")
    assert cli("diff", before, owl).out == "No changes.\n"
    with onsi.edit(owl) as editor:
        editor.rename("Wards", "Rooms")
        editor.move_term("receptionist", to="Staff")
        editor.reweight("price", 0.5)
        editor.reweight_opinion("cold", 1)
    result = onsi.diff(before, owl, reviews)
    assert result.changes.to_numpy().tolist() == [
        ["feature renamed", "Rooms", "", "Wards", "Rooms"],
        ["term reweighted", "Cost", "price", "1.4", "0.5"],
        ["term moved", "Staff", "receptionist", "Service", "Staff"],
        ["opinion reweighted", "", "cold", "-1", "1"],
    ]
    expected = [[1, "", "", "Food"], [2, "Staff", "Service", ""], [4, "", "Cost", ""], [6, "Staff", "Service", ""]]
    assert result.rows.drop(columns="text").to_numpy().tolist() == expected
    assert "Tags change in 4 rows" in cli("diff", before, owl, reviews, "-o", tmp_path / "rows.csv").out
    assert list(pd.read_csv(tmp_path / "rows.csv")["row"]) == [1, 2, 4, 6]
    assert cli("diff", owl, owl, reviews, "-o", tmp_path / "none.xlsx").code == 0
