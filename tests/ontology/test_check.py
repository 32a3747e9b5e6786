import pytest

import onsi


def test_a_build_has_no_problems(cli, owl):
    assert cli("check", owl).out == "No problems.\n"
    assert onsi.check(onsi.load(owl)).empty


@pytest.mark.parametrize(
    ("statements", "severity", "label", "cause"),
    [
        (':fee rdfs:subClassOf :Cost ; onsi:weight "high" .', "unusable", "fee", "'high'"),
        (':fee rdfs:subClassOf :Cost ; onsi:weight "NaN"^^xsd:double .', "unusable", "fee", "'NaN'"),
        (":Parking rdfs:subClassOf onsi:Feature .", "unusable", "Parking", "never tagged"),
        (":soggy rdfs:subClassOf onsi:Opinion .", "unusable", "soggy", "polarity"),
        (":cheap_but_good rdfs:subClassOf :Cost .", "unusable", "cheap but good", "never match"),
        ('onsi:baseline onsi:baseline "[" .', "unusable", "onsi:baseline", "damaged"),
        (':x a owl:Class ; rdfs:label "lost" .', "doubtful", "lost", "under no feature"),
        (':Cost rdfs:label "Money" .', "doubtful", "Money", "2 labels"),
        (":Cost-price onsi:weight 9 .", "doubtful", "price", "9.0 is used"),
        (":price rdfs:subClassOf :Cost .", "doubtful", "price", "twice"),
        (":prices rdfs:subClassOf :Cost .", "doubtful", "prices", "same words"),
        (":nurse rdfs:subClassOf :Cost .", "doubtful", "nurse", "'Staff'"),
        (':x rdfs:subClassOf :Cost ; rdfs:label "fee, tip" .', "doubtful", "fee, tip", "one phrase"),
        (':Cost rdfs:label "A|B" .', "doubtful", "A|B", "joins labels"),
        (":the rdfs:subClassOf :Cost .", "doubtful", "the", "common"),
        (":hiddenFees rdfs:subClassOf :Cost .", "doubtful", "hiddenFees", "one word"),
        (":fee rdfs:subClassOf :Cost-price .", "doubtful", "price", "sub-feature"),
        (':x rdfs:subClassOf onsi:Feature ; rdfs:label "Cost" .', "doubtful", "Cost", "count as one"),
        (":Cost rdfs:subClassOf :Food . :Food rdfs:subClassOf :Cost .", "doubtful", "Cost", "loops"),
        (":Cost-price rdfs:subClassOf onsi:Feature .", "doubtful", "price", "has a weight"),
        (":Cost-price owl:deprecated true .", "doubtful", "price", "deprecated"),
        (":fee a owl:NamedIndividual, :Cost .", "doubtful", "Cost", "individuals"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_problem_is_named_by_label(cli, owl, add_turtle, statements, severity, label, cause):
    path = add_turtle(owl, statements)
    found = onsi.check(path)
    assert any(row[:2] == [severity, label] and cause in row[2] for row in found.to_numpy().tolist()), found
    assert cli("check", path).code == ("unusable" in set(found["severity"]))


def test_other_commands_point_to_check(cli, owl, add_turtle, tags):
    path = add_turtle(owl, ':fee rdfs:subClassOf :Cost ; onsi:weight "1,5" .')
    assert "onsi check" in cli("show", path).err
    assert tags(path, "The fee") == []
