import pytest
from hypothesis import given
from hypothesis import strategies as st

from onsi.text import masking


def masked(text, public=()):
    return masking.masked([text], public)[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Write to jane.o'neil+x@mail.example.org.", "Write to [e-mail]."),
        ("call +44 (0)20 7946 0958 now", "call [phone] now"),
        ("ring (555) 010-4477 or 555.010.4478", "ring [phone] or [phone]"),
        ("mobile:9876543210", "mobile:[phone]"),
        ("Dr Smith was rude", "Dr [name] was rude"),
        ("dr.rajesh kumar treated me", "dr.[name] treated me"),
        ("dr brown was kind", "dr [name] was kind"),
        ("DR SMITH WAS RUDE", "DR [name] WAS RUDE"),
        ("Dr. A. K. Rao's clinic", "Dr. [name]'s clinic"),
        ("Dr May and Mrs O'Brien-Jones helped", "Dr [name] and Mrs [name] helped"),
        ("Prof. Dr. van der Berg operated", "Prof. Dr. [name] operated"),
        ("Drs Patel and Okafor were great", "Drs [name] and [name] were great"),
        ("Thanks to Nurse Jane and doctor priya", "Thanks to Nurse [name] and doctor [name]"),
        ("Ms Zoë Åberg and Dr 王 came", "Ms [name] and Dr [name] came"),
        ("thanks to ramesh sir", "thanks to [name] sir"),
        ("Tarun Sanghamitra ma’am helped", "[name] ma’am helped"),
        ("Dr Anil kumar dash is kind", "Dr [name] is kind"),
        ("Sister Mamata, lipika, good people", "Sister [name], [name], good people"),
        ("thanks to Dr, Sritam", "thanks to Dr, [name]"),
        ("Dr Manoj das wasn't there", "Dr [name] wasn't there"),
        ("Priya was lovely and the nurses were kind.", "[name] was lovely and the nurses were kind."),
        ("A nurse named Oluwaseun was rude to me.", "A nurse named [name] was rude to me."),
        ("They ignored my daughter Keeley all night.", "They ignored my daughter [name] all night."),
        ("Ramesh doctor explained it well.", "[name] doctor explained it well."),
        ("Sisters Anita, Beena and Jolly were caring.", "Sisters [name], [name] and [name] were caring."),
        ("Dr. Alan Brown's bill was too high.", "Dr. [name]'s bill was too high."),
        ("Nurse May was a kind nurse.", "Nurse [name] was a kind nurse."),
        ("Thanks to Will Hunt for the treatment.", "Thanks to [name] for the treatment."),
        ("all staff sweety,kavitha,joy and amit are good", "all staff [name],[name],[name] and [name] are good"),
        ("sister kavitha, twinkle, deepthi came", "sister [name], [name], [name] came"),
        ("thanks to doctor A k brown", "thanks to doctor A k [name]"),
        ("THANK YOU SUNITHA AND JOHN", "THANK YOU [name] AND [name]"),
        ("follow @dance.queen99 now", "follow [name] now"),
        ("DrSmith was late", "Dr[name] was late"),
    ],
)
def test_personal_details_are_masked(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The Dr was kind and the dr explained everything",
        "The doctor I saw and the nurse station were fine",
        "The drinks and drapes were good, Drive there",
        "We paid 1,250,000 or 15000-20000 on 12/03/2024 and 2024-03-12, as in 2019-2020",
        "Rooms @ 120 a night, thank you sir",
        "The dr phone appointment was a long wait.",
        "The doctor will see you in May, and the bill may be high",
        "Vry good servise at the ICU in London on Monday, sooo helpfull",
        "The café had no wifi and the Indian food was cold",
        "The Doctor Was Very Helpful",
        "The dr didn't listen and the doctor wasn’t there",
    ],
)
def test_ordinary_text_is_kept(text):
    assert masked(text) == text


@given(
    st.text(max_size=30), st.text(max_size=30), st.sampled_from(["Dr Quillfeather", "zq@example.org", "07700 900123"])
)
def test_a_detail_is_masked_among_any_text(before, after, detail):
    assert detail[-6:] not in masked(f"{before} {detail} {after}")


@pytest.mark.parametrize(
    "title", ["Dr (Mrs)", "Prof. (Dr.)", "Dr,", "Sr.", "Rev.", "Capt.", "Lt. Col.", "Dr Amy and", "Drs. Amy,"]
)
def test_titles_in_brackets_abbreviated_or_shared(title):
    assert masked(f"{title} Baker was rude") == f"{title.replace('Amy', '[name]')} [name] was rude"


def test_a_public_name_is_kept_unless_it_is_a_persons():
    assert masked("Zorvia is clean, says Dr Zorvia", {"zorvia"}) == "Zorvia is clean, says Dr [name]"


def test_a_word_that_is_not_masked_can_still_be_doubtful():
    assert masked("ask for rose at the desk") == "ask for rose at the desk"
    assert masking.may_name_someone("ask for rose at the desk")
    assert masking.may_name_someone("seen by dr little")
    assert masking.may_name_someone("my name is hope")
    assert masking.may_name_someone("follow me at X9 HUNTER")
    assert masking.may_name_someone("ring 07700 900123")
    assert not masking.may_name_someone("The nurses will bring the bill.")
