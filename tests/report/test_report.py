"""The report as its reader meets it, in Chromium."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

import onsi
from onsi import OnsiError
from onsi.ontology.model import Feature, Ontology, Opinion, Term
from onsi.ontology.storage import save_built
from onsi.report import rendering
from onsi.report.layout import spring_layout

ATTACK = '</script><img src=x onerror="alert(1)">$a$'
OPINIONS = [Opinion("good", 1), Opinion("bad", -1)]
MODEL = Ontology(
    [
        Feature("Cost", [Term("price", 2), Term("room")], "price"),
        Feature("Staff", [Term("nurse", 2), Term("porter")], "nurse"),
        Feature(ATTACK, [Term("bed", 2), Term("room")], "bed"),
        Feature("Parking", [Term("garage")], "garage"),
    ],
    OPINIONS,
)
PRIVATE = "The nurse was bad, ask Dr. Quillfeather on 07700 900123 or at zq@example.org"


def sample():
    """Cost is disliked, and Staff liked until July. Only three reviews mention Parking."""
    rng, rows = np.random.default_rng(0), []
    for provider, liking in (("North", 0.95), ("South", 0.6), (ATTACK, 0.3)):
        for number in range(120):
            date = pd.Timestamp(2024, number % 12 + 1, number % 28 + 1)
            chances = {"price": liking / 3, "nurse": liking if date.month > 6 else 1, "bed": liking}
            chances["nurse"] *= 0.5 if date.month > 6 else 1
            liked = {noun: rng.random() < chance for noun, chance in chances.items()}
            text = " ".join(f"The {noun} was {'good' if good else 'bad'}." for noun, good in liked.items())
            rows.append((text, provider, date, 1 + 2 * liked["price"] + liked["nurse"] + liked["bed"]))
    extra = [PRIVATE, "The bed was bad <script> </script><img src=x onerror=alert(1)> you see", "", "n/a"]
    extra += ["The garage was good."] * 3 + ["We saw the fountain there."] * 6
    rows += [(text, "South", pd.Timestamp("2024-05-05"), 2) for text in extra]
    return pd.DataFrame(rows, columns=["text", "provider", "date", "rating"])


REVIEWS = sample()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return onsi.write_report(MODEL, REVIEWS, output=tmp_path_factory.mktemp("report") / "r.html", title=ATTACK)


@contextmanager
def opened(browser, path, **options):
    """Fails if the page logs anything, raises, opens an alert or asks for another file."""
    page, events = browser.new_page(**options), []
    for event in ("console", "pageerror", "dialog", "request"):
        page.on(event, lambda happened: events.append(getattr(happened, "url", happened)))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert events == [path.as_uri()]


@pytest.fixture
def page(browser, report):
    with opened(browser, report) as page:
        yield page


def test_the_first_screen_has_the_findings_with_counts_and_quotes(page):
    fault, strength = page.locator(".faults article").first, page.locator(".strengths article").first
    assert fault.locator("h3").inner_text().endswith("Cost")
    assert f"{REVIEWS.text.str.contains('price was bad').sum()} reviews complain" in fault.inner_text()
    assert fault.locator("blockquote").inner_text() == "“The price was bad”"
    assert fault.locator("mark").inner_text() == "price"
    assert f"{REVIEWS.text.str.contains('nurse was good').sum()} reviews praise" in strength.inner_text()
    box = page.locator(".faults article").nth(2).bounding_box()
    assert box["y"] + box["height"] <= page.viewport_size["height"]


def test_a_feature_to_fix_is_the_last_strength(tmp_path):
    texts = ["nurse good"] * 200 + ["nurse bad"] * 10 + ["garage good"] * 8 + ["garage bad"] * 4
    page = onsi.write_report(MODEL, texts, output=tmp_path / "r.html").read_text(encoding="utf-8")
    assert re.findall(r"<h3><span>(\d)</span>(\w+)", page) == [("1", "Staff"), ("1", "Parking"), ("2", "Staff")]


def test_the_branches_of_a_chain_with_a_long_name_stay_apart(tmp_path):
    chain = "The Royal and Ancient Multispeciality Teaching Hospital and Research Centre, "
    page = onsi.write_report(MODEL, REVIEWS.assign(provider=chain + REVIEWS.provider), output=tmp_path / "r.html")
    for branch in ("North", "South"):
        assert f'"row">The Royal and Ancient … Centre, {branch}</th>' in page.read_text(encoding="utf-8")


def test_the_figures_are_those_of_the_analyses(page):
    ranking = onsi.rank(MODEL, REVIEWS)
    assert page.locator("#ranking tbody th").all_inner_texts() == ranking.table.provider.tolist()
    cell = ranking.scores.set_index(["provider", "feature"]).loc["North", "Staff"]
    column = page.locator("#heat thead th").all_inner_texts().index("Staff") - 1
    assert page.locator("#heat tbody td").nth(column).inner_text().split() == [f"{cell.score:+.2f}", "120"]
    assert page.locator("#places tbody td").nth(column).inner_text() == "1"
    assert "Staff has been spoken of less warmly since Jul 2024" in page.locator(".changes").inner_text()
    assert page.locator(".drivers tbody th").first.inner_text() == "Cost"


def test_a_click_shows_the_quotes_of_that_number(page):
    column = page.locator("#heat thead th").all_inner_texts().index("Cost") - 1
    page.locator("#heat tbody td").nth(column).locator("button").click()
    dialog = page.locator("dialog")
    assert dialog.locator("h2").inner_text() == "Cost: North"
    assert "120 reviews" in dialog.inner_text()
    assert set(dialog.locator("mark").all_inner_texts()) == {"price"}
    for source, quote in zip(
        *(dialog.locator(f"blockquote {tag}").all_inner_texts() for tag in ("small", "p")), strict=True
    ):
        review = REVIEWS.iloc[int(source.split()[-1]) - 1]
        assert review.provider == "North"
        assert quote.strip("“”") in review.text
    page.get_by_role("button", name="Close").click()
    assert not dialog.is_visible()


def test_every_number_has_quotes_and_users_text_stays_text(page):
    shown = page.evaluate(
        """() => [...document.querySelectorAll("[data-q]")].map((number) => {
            number.click();
            const dialog = document.querySelector("dialog"), text = dialog.querySelector("div").textContent;
            dialog.close();
            return [text, document.images.length];
        })"""
    )
    assert all(text and not images for text, images in shown)
    assert any("<script> </script><img src=x onerror=alert(1)>" in text for text, _ in shown)
    assert page.title() == ATTACK
    assert ATTACK in page.locator("#ranking th").all_inner_texts()
    assert ATTACK in page.locator(".features b").all_inner_texts()
    assert ATTACK[:13] in page.locator("#spring svg").text_content()


def test_the_keyboard_opens_quotes_and_picks_in_the_spring_view(page):
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("dialog h2").inner_text() == "Complaints about Cost"
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.closest('.faults') !== null")
    page.locator("#spring .shared").press("Enter")
    assert page.locator("#picked").inner_text().startswith("room: ")
    assert page.locator("#spring .feature.lit").count() == 2
    page.locator("#spring .feature", has_text="Staff").click()
    assert page.locator("#picked").inner_text() == "Staff: nurse, porter."
    page.keyboard.press("Escape")
    assert page.locator("#spring .lit").count() == 0


def test_the_method_note_accounts_for_rows_and_small_cells_are_held_back(page, report):
    note = page.locator("#method").inner_text()
    assert "373 were read and 2 skipped: 1 empty, 1 without an answer" in note
    assert "6 (2%) mention no feature" in note
    assert "fountain (6)" in note
    assert "Features that fewer than 5 reviews mention (1)" in note
    assert "garage" not in report.read_text(encoding="utf-8")


def test_it_fits_a_phone_and_a_sheet_of_paper_and_reads_without_scripts(browser, report):
    with opened(browser, report, viewport={"width": 360, "height": 700}) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.set_viewport_size({"width": 700, "height": 1000})
        page.emulate_media(media="print")
        assert page.evaluate("document.documentElement.scrollWidth") == 700
    with opened(browser, report, java_script_enabled=False) as page:
        assert page.locator("#heat tbody tr").count() == 3
        assert not page.locator("#picked").is_visible()


def test_personal_details_are_nowhere_in_the_file(report):
    html = report.read_text(encoding="utf-8")
    assert "ask Dr. [name] on [phone] or at [e-mail]" in html
    assert not re.search("quillfeather|900123|zq@", html, re.IGNORECASE)


def test_the_command_without_quotes_holds_no_review_text(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_built(Ontology(MODEL.features[:2], OPINIONS), "x.owl")
    REVIEWS[["text"]].assign(wave=["one", "two"] * 186 + ["one"]).to_csv("ward.csv", index=False)
    assert cli("report", "x.owl", "ward.csv", "--no-quotes", "--where", "wave=one").code == 0
    html = Path("ward-report.html").read_text(encoding="utf-8")
    assert not re.search('was bad|was good|data-q="', html)
    assert re.findall('<section id="(.*?)"', html) == ["findings", "features", "method"]
    assert "Only rows with wave=one were picked. 187 were read" in html
    for reason in ("the reviews name none", "the reviews have no dates", "the reviews have no ratings"):
        assert reason in html


def test_stray_dates_stay_off_the_charts(tmp_path):
    stray = REVIEWS.date.mask(REVIEWS.index < 8, pd.Timestamp("1970-01-01"))
    html = onsi.write_report(MODEL, REVIEWS.assign(date=stray), output=tmp_path / "r.html").read_text(encoding="utf-8")
    assert set(re.findall(r"<text[^>]*>\w+ (\d{4})<", html)) == {"2024"}


def test_a_bad_output_or_option_writes_nothing(tmp_path):
    with pytest.raises(OnsiError, match=r"end the name in \.html"):
        onsi.write_report(MODEL, REVIEWS, output=tmp_path / "r.pdf")
    with pytest.raises(OnsiError, match="Cots"):
        onsi.write_report(MODEL, REVIEWS, output=tmp_path / "r.html", weights="Cots=1")
    assert not list(tmp_path.iterdir())


def test_a_thousand_providers_fold_can_be_searched_and_stay_within_the_size(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(rendering, "MAX_BYTES", 1_000_000)
    moods = np.random.default_rng(0).choice(["good", "bad"], 10_000)
    texts = [
        f"The price was {mood} on visit {number} " + "with a <view> of the café " * 3
        for number, mood in enumerate(moods)
    ]
    data = pd.DataFrame({"text": texts, "provider": [f"Inn {number % 1000:03}" for number in range(10_000)]})
    path = onsi.write_report(MODEL, data, output=tmp_path / "r.html")
    assert 900_000 < path.stat().st_size <= 1_000_000
    with opened(browser, path) as page:
        assert page.locator("#ranking tbody th:visible").count() == 15
        page.get_by_label("Find a provider").fill("inn 512")
        assert page.locator("#providers tbody th:visible").all_inner_texts() == ["Inn 512"] * 3
        page.locator("#heat button:visible").click()
        assert page.locator("dialog blockquote").count() >= 1
        page.keyboard.press("Escape")
        page.get_by_label("Find a provider").fill("")
        page.get_by_label("Show all").check()
        assert page.locator("#ranking tbody tr:not([hidden])").count() == 1000


@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["The price was bad ", "The nurse was good ", "The bed was there ", ""]),
            st.text(max_size=8),
            st.sampled_from(["A", "B\uffff\x07", None]),
            st.sampled_from(["2024-01-01", "2024-01-02", "2021-06-30", None]),
            st.sampled_from([1, 5, None]),
            st.sampled_from([1, 12]),
        ),
        max_size=5,
    )
)
def test_any_small_corpus_gives_a_page_without_gaps(tmp_path_factory, groups):
    rows = [(start + rest, *facts) for start, rest, *facts, count in groups for _ in range(count)]
    data = pd.DataFrame([("The price was good", "A", "2024-01-01", 3), *rows], columns=REVIEWS.columns)
    path = tmp_path_factory.mktemp("any") / "r.html"
    onsi.write_report(MODEL, data, output=path, **{column: column for column in data})
    assert not re.search(r"\b(nan|NaN|NaT|None|inf)\b", path.read_text(encoding="utf-8").split("<body>")[1])


def test_the_spring_view_alone(tmp_path):
    onsi.plot(MODEL, tmp_path / "view.svg")
    words = {text.text for text in ElementTree.parse(tmp_path / "view.svg").iterfind(".//{*}text")}
    assert words == {
        "Cost",
        "Staff",
        "Parking",
        f"{ATTACK[:13]} … {ATTACK[-9:]}",
        "price",
        "room",
        "nurse",
        "porter",
        "bed",
        "garage",
    }
    onsi.plot(Ontology([Feature("Alone")]), tmp_path / "view.PNG")
    assert (tmp_path / "view.PNG").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(OnsiError, match=r"\.svg or \.png"):
        onsi.plot(MODEL, tmp_path / "view.gif")


@settings(max_examples=10)
@given(st.lists(st.tuples(st.integers(20, 250), st.integers(0, 2)), min_size=3, max_size=40))
def test_labels_never_overlap(boxes):
    sizes = np.array([(width, 18.0) for width, _ in boxes])
    homes = np.array([0, 1, 2] + [home for _, home in boxes[3:]])
    edges = np.column_stack([np.arange(len(homes)), homes])[3:]
    places = spring_layout(sizes, edges, np.full(len(edges), 0.3), homes)
    overlaps = (np.abs(places[:, None] - places) < (sizes[:, None] + sizes) / 2).all(axis=2)
    assert overlaps.sum() == len(boxes)
