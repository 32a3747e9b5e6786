"""The report as its reader meets it, in Chromium, and held against the commands."""

import os
import re
import shutil
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

import onsi
from onsi import OnsiError
from onsi.ontology.model import Feature, Ontology, Opinion, Point, Term
from onsi.ontology.storage import save_built
from onsi.report import candidates, rendering
from onsi.tagging import folder

ATTACK = '</script><img src=x onerror="alert(1)">$a$'
OPINIONS = [Opinion("good", 1), Opinion("bad", -1)]
DEAR, RUDE, KIND, MORE = "Prices are too high", "Nurses are rude", "Nurses are kind", "Provide more pillows"
MODEL = Ontology(
    [
        Feature("Cost", [Term("price", 2), Term("room")], "price"),
        Feature("Staff", [Term("porter")], "porter"),
        Feature("Nurses", [Term("nurse", 2)], "nurse", parent="Staff"),
        Feature(ATTACK, [Term("bed", 2), Term("pillow"), Term("room")], "bed"),
        Feature("Parking", [Term("garage")], "garage"),
    ],
    OPINIONS,
    points=[
        Point(DEAR, [Term("price")], parent="Cost"),
        Point(RUDE, [Term("nurse")], parent="Nurses"),
        Point(KIND, [Term("nurse")], parent="Nurses", opinion="praise"),
        Point(MORE, [Term("pillow")], parent=ATTACK, opinion="request"),
    ],
)
PRIVATE = "The porter was bad, ask Dr. Quillfeather on 07700 900123 or at zq@example.org"
WORDS = {True: ["good", "good all week long"], False: ["bad", "bad all week long"]}


def sample():
    """Cost is disliked, above all in one ward, and nurses liked until July. Only three reviews mention Parking."""
    rng, rows = np.random.default_rng(0), []
    for provider, liking in (("North", 0.95), ("South", 0.6), (ATTACK, 0.3)):
        for number in range(120):
            date, ward = pd.Timestamp(2024, number % 12 + 1, number % 28 + 1), "old" if number % 5 < 2 else "new"
            chances = {"price": liking * (ward == "new"), "nurse": liking / 2 if date.month > 6 else 1, "bed": liking}
            liked = {noun: bool(rng.random() < chance) for noun, chance in chances.items()}
            text = " ".join(f"The {noun} was {rng.choice(WORDS[good])}." for noun, good in liked.items())
            text += " Please provide more pillows." * (number % 15 == 0)
            rows.append((text, provider, date, 1 + 2 * liked["price"] + liked["nurse"] + liked["bed"], ward))
    extra = ["The bed was bad <script> </script><img src=x onerror=alert(1)> you see", "", "n/a"]
    extra += ["The garage was good."] * 3 + ["We saw the fountain there."] * 6
    rows += [(text, "South", pd.Timestamp("2024-05-05"), 2, "new") for text in extra]
    rows += [(f"{PRIVATE}. The price was good.", "Tiny Café", pd.Timestamp("2024-05-05"), 2, "new")] * 6
    return pd.DataFrame(rows, columns=["text", "provider", "date", "rating", "ward"])


REVIEWS = sample()


@pytest.fixture(scope="module")
def counts():
    table = onsi.count(MODEL, REVIEWS, quotes=False).table
    return table.set_index(table.point.where(table.point != "", table.feature))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return onsi.write_report(
        MODEL, REVIEWS, output=tmp_path_factory.mktemp("report") / "r.html", title=ATTACK, by="ward"
    )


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


def texts(within, selector):
    return [" ".join(text.split()) for text in within.locator(selector).all_text_contents()]


def test_the_first_screen_says_what_is_wrong_how_often_since_when_and_where(page, counts):
    assert texts(page, "#to-fix h3") == [DEAR, RUDE, f"People complain about {ATTACK}"]
    dear, rude, _ = texts(page, "#to-fix h3 + p")
    assert dear.startswith(f"{counts.reviews[DEAR]} reviews say this ({counts.share[DEAR]:.0%} of all, unchecked).")
    effect = onsi.drivers(MODEL, REVIEWS, points=True).table.set_index("point").effect[DEAR]
    assert f"They rate {effect:.1f} points lower. No clear change lately." in dear
    worst = onsi.count(MODEL, REVIEWS, by="provider").table.set_index(["provider", "point"]).reviews[ATTACK, DEAR]
    assert f"Worst at {ATTACK}: {worst} of its 120 reviews. Worst for ward “old”: 100%" in dear
    assert re.search(r"Getting worse: first appeared in Jul 2024", rude)
    quotes = texts(page.locator("#to-fix article").first, "blockquote")
    assert len(set(quotes)) == 2
    assert all(re.fullmatch(r"“The price was bad.*”", quote) for quote in quotes)
    assert (texts(page, "#asked-for h3"), texts(page, "#loved h3")[0]) == ([MORE], KIND)
    assert f"More people say “{RUDE}”" in texts(page, "#new h3")
    box = page.locator("#to-fix").bounding_box()
    assert box["y"] + box["height"] <= page.viewport_size["height"]


def test_a_checked_point_shows_its_estimate(tmp_path):
    save_built(deepcopy(MODEL), model := tmp_path / "x.owl")
    reviews = REVIEWS.assign(text=REVIEWS.text + [f" Visit {number}." for number in REVIEWS.index])
    onsi.sample(model, reviews, ask=8, output=tmp_path / "q.csv")
    pd.read_csv(tmp_path / "q.csv").query("point == @DEAR").assign(answer="yes").to_csv(tmp_path / "a.csv", index=False)
    onsi.update(model, reviews, answers=tmp_path / "a.csv")
    line = onsi.count(model, reviews).table.set_index("point").loc[DEAR]
    html = onsi.write_report(model, reviews, output=tmp_path / "r.html").read_text(encoding="utf-8")
    figures = f"About {line.estimate} reviews</button></b> say this ({line.estimate_low} to {line.estimate_high}"
    assert f"{figures}, checked by a person)" in html


def test_features_open_into_their_parts_and_points_with_the_numbers_of_count(page, counts):
    assert set(texts(page, "#features > .subject > summary b")) == {ATTACK, "Cost", "Staff"}
    for row in page.locator(".subject > summary").all():
        label, *figures = texts(row, "> *")
        line = counts.loc[label]
        assert figures == [f"{line.reviews} {line.share:.0%}", str(line.complaints), str(line.praise)]
    for point in page.locator(".subject .point").all():
        assert texts(point, "button") == [f"{counts.reviews[texts(point, 'b')[0]]} reviews"]
    assert not page.locator(".subject .subject").is_visible()
    page.locator(".subject > summary", has_text="Staff").click()
    page.locator(".subject > summary", has_text="Nurses").click()
    assert page.locator(".subject .subject .point b:visible").all_inner_texts() == [KIND, RUDE]


def test_providers_have_the_numbers_of_rank_and_count(page):
    ranking, lines = onsi.rank(MODEL, REVIEWS), onsi.count(MODEL, REVIEWS, by="provider").table.query("point == ''")
    assert texts(page, ".called") == ranking.table.provider.tolist()
    assert "4 providers" in texts(page, "header p")[0]
    assert "Of the 4 providers, 3 are ranked" in texts(page, "#providers .lead")[0]
    scores, lines = (table.set_index(["provider", "feature"]) for table in (ranking.scores, lines))
    features = [ATTACK if "…" in name else name for name in texts(page, "#heat thead th")[1:]]
    for place, row in enumerate(ranking.table[:3].itertuples()):
        own, provider = scores.loc[row.provider].loc[features], page.locator(".provider").nth(place)
        rank, _, reviews, _, _, weakest, strongest = texts(provider, "summary > *")
        assert (int(rank), int(reviews)) == (row.rank, row.reviews)
        assert (weakest[:9], strongest[:9]) == (own.score.idxmin()[:9], own.score.idxmax()[:9])
        cells = [f"{cell.score:+.2f}{cell.n}".replace("-", "−") for cell in own.itertuples()]
        assert texts(page.locator("#heat tbody tr").nth(place), "td") == cells
        cost = lines.loc[row.provider, "Cost"]
        figures = [str(cost.reviews), str(cost.complaints), str(cost.praise), f"{own['rank']['Cost']} of 3"]
        assert texts(provider.locator("tr", has_text="Cost"), "td") == figures


def test_trends_groups_and_drivers_have_the_numbers_of_their_commands(page):
    trends, table = onsi.trends(MODEL, REVIEWS), onsi.drivers(MODEL, REVIEWS).table.set_index("feature")
    assert len(texts(page, "#trends li:has(b)")) == len(trends.news) + (~trends.changes.lately).sum()
    staff = trends.news.query("feature == 'Staff' and measure == 'sentiment'").iloc[0]
    assert re.search(f"Staff: sentiment fell from .* to {staff.value:.2f} since Jul 2024", texts(page, "#trends")[0])
    assert f"More say “{RUDE}”. Fewer say “{KIND}”." in texts(page, "#trends")[0]
    card = page.locator("#trends figure", has=page.locator("h3", has_text="Staff"))
    assert texts(card, "tbody td:nth-child(2)") == list(map(str, trends.table.query("feature == 'Staff'").n))
    assert card.locator(".sentiment rect").count() == 1
    for row in page.locator("#drivers tbody tr").all():
        label, to_fix, effect, *_ = texts(row, "> *")
        assert (int(to_fix), effect.split()[0].replace("−", "-")) == (table.to_fix[label], f"{table.effect[label]:.2f}")
    found = onsi.count(MODEL, REVIEWS, by="ward").differences.query("point == @DEAR").iloc[0]
    assert f"{DEAR} (Cost): in 100% of its {found.of} reviews, against {found.others:.0%}" in texts(page, "#groups")[0]


def test_every_number_opens_quotes_of_its_own_sign_and_count_and_users_text_stays_text(page):
    shown = page.evaluate(
        """() => [...document.querySelectorAll("[data-q]")].map((number) => {
            number.click();
            const dialog = document.querySelector("dialog"), read = (found) => found.textContent;
            dialog.close();
            const quotes = [...dialog.querySelectorAll("blockquote")].map((quote) => [...quote.children].map(read));
            return [number.localName, read(number), dialog.className, read(dialog.querySelector(".note")), quotes];
        })"""
    )
    for tag, number, opinion, note, quotes in shown:
        assert quotes
        if tag == "td":
            assert number.startswith("−") == (opinion == "complaint")
        elif number != "Quotes":
            assert note.startswith(f"From the {number.split()[0]} reviews")
        for quote, source in quotes:
            assert {"complaint": "bad", "praise": "good", "request": "Please"}[opinion] in quote
            review = REVIEWS.iloc[int(source.split()[-1]) - 1]
            assert source.startswith(review.provider)
            assert quote.strip("“”") in review.text or "[name]" in quote
    assert page.locator("img").count() == 0
    assert page.title() == ATTACK
    assert ATTACK[:13] in page.locator("#spring svg").text_content()


def test_a_quote_that_could_name_someone_is_the_last_choice_and_is_masked(report, tmp_path):
    html = report.read_text(encoding="utf-8")
    assert "ask Dr. [name] on [phone] or at [e-mail]" in html
    assert not re.search("quillfeather|900123|zq@", html, re.IGNORECASE)
    reviews = ["The nurse priya was very bad to us all through the night"] * 9 + ["The nurse was bad & slow"]
    html = onsi.write_report(MODEL, reviews, output=tmp_path / "r.html").read_text(encoding="utf-8")
    assert "The nurse was bad &amp; slow" in html
    assert "all through the night" not in html


def test_the_quotes_of_a_point_use_its_words_and_differ_from_each_other(tmp_path):
    alike = ["The nurse was very rude and bad to my mother", "The nurse was very rude and bad to my old mother"]
    reviews = [
        *alike,
        "We had a bad and rude nurse on the night shift",
        *["The nurse had a very bad cold that day"] * 9,
    ]
    onsi.write_report(MODEL, reviews, output=tmp_path / "r.xlsx")
    quotes = pd.read_excel(tmp_path / "r.xlsx", engine="openpyxl").loc[0, ["quote", "second quote"]].tolist()
    assert reviews[2] in quotes
    assert set(alike) & set(quotes)


def test_methods_are_named_only_in_the_last_section(page):
    jargon = re.compile("VIKOR|ompromise|Fisher|regression|resample|interval")
    assert not jargon.search(" ".join(texts(page, "header, section:not(#method)")))
    note = texts(page, "#method")[0]
    assert "VIKOR" in note
    assert "378 were read and 2 skipped: 1 empty, 1 without an answer" in note
    assert "fountain (6)" in note
    assert "Features and points in fewer than 5 reviews (1)" in note
    assert "garage" not in page.content()


def test_the_keyboard_opens_quotes_and_providers_and_picks_in_the_spring_view(page):
    for _ in range(7):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("dialog h2").inner_text() == DEAR
    assert set(texts(page, "dialog mark")) == {"price"}
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.closest('#to-fix') !== null")
    page.get_by_label("Find a provider").press("Tab")
    page.keyboard.press("Enter")
    assert "It ranks 1 of 3" in page.locator(".provider[open]").inner_text()
    page.locator("#spring .shared").press("Enter")
    assert page.locator("#picked").inner_text().startswith("room: ")
    page.locator("#spring .feature", has_text="Staff").click()
    assert page.locator("#picked").inner_text() == "Staff: Nurses, porter."
    page.keyboard.press("Escape")
    assert page.locator("#spring .lit").count() == 0


def test_a_search_finds_an_unranked_provider_and_paper_still_gets_them_all(page):
    page.get_by_label("Find a provider").fill("cafe, TINY")
    assert texts(page, ".called:visible") == ["Tiny Café"]
    assert "It is weakest on Staff" in page.locator(".provider:visible").inner_text()
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert (len(texts(page, ".called:visible")), len(texts(page, "#heat tbody tr:visible"))) == (4, 3)
    assert page.evaluate("document.documentElement.scrollWidth") == 700


def test_it_fits_a_small_phone_and_reads_without_scripts(browser, report):
    with opened(browser, report, viewport={"width": 320, "height": 200}) as page:
        page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert page.evaluate("[...document.querySelectorAll('.matrix th')].every(h => h.scrollWidth <= h.clientWidth)")
        page.locator("#to-fix button").first.click()
        assert page.locator("dialog").evaluate("(dialog) => ((dialog.scrollTop = 9999), dialog.scrollTop)") > 0
        assert page.get_by_role("button", name="Close").bounding_box()["y"] > 0
    with opened(browser, report, java_script_enabled=False) as page:
        assert len(texts(page, ".called:visible")) == 4
        assert not page.locator("#picked").is_visible()


def test_the_workbook_has_the_same_findings_and_holds_back_the_same(page, counts, tmp_path):
    path = onsi.write_report(MODEL, REVIEWS, output=tmp_path / "r.xlsx", by="ward")
    book = pd.read_excel(path, None, keep_default_na=False, engine="openpyxl")
    assert book["Findings"].point.tolist() == texts(page, "#findings h3")
    assert book["Findings"].finding.tolist() == texts(page, "#findings h3 + p")
    assert book["Counts"].reviews.tolist() == counts.reviews[counts.reviews >= 5].tolist()
    assert book["Providers"].provider.tolist() == texts(page, ".called")
    assert {"Groups", "Differences", "Scores", "Changes", "Trends", "Drivers", "Quotes", "Method"} < set(book)
    assert not re.search("Parking|Quillfeather", "".join(sheet.to_csv() for sheet in book.values()))


def test_the_command_without_quotes_holds_no_review_text(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_built(deepcopy(Ontology(MODEL.features[:3], OPINIONS)), "x.owl")
    REVIEWS[["text"]].assign(wave=REVIEWS.ward).to_csv("ward.csv", index=False)
    assert cli("report", "x.owl", "ward.csv", "--no-quotes", "--where", "wave=old").code == 0
    html = Path("ward-report.html").read_text(encoding="utf-8")
    assert not re.search(r'was (\w+ )?(bad|good)|data-q="', html)
    assert re.findall('<section id="(.*?)"', html) == ["findings", "features", "method"]
    assert "People complain about Cost" in html
    assert "Only rows with wave=old were picked. 144 were read" in html
    for reason in ("the reviews name none", "the reviews have no dates", "the reviews have no ratings"):
        assert reason in html


def test_a_folder_of_mentions_and_small_batches_give_the_same_page(report, tmp_path, monkeypatch):
    onsi.tag(MODEL, REVIEWS, output=f"{tmp_path}/mentions/", keep="ward")
    options = {"output": tmp_path / "r.html", "title": ATTACK, "by": "ward"}
    assert onsi.write_report(MODEL, tmp_path / "mentions", **options).read_bytes() == report.read_bytes()
    monkeypatch.setattr(folder, "_ROWS_AT_ONCE", 50)
    monkeypatch.setattr(candidates, "_LEAST_PRUNED", 100)
    html = onsi.write_report(MODEL, tmp_path / "mentions", **options).read_text(encoding="utf-8")
    assert re.findall('data-q="\\d+">[^<]*', html) == re.findall('data-q="\\d+">[^<]*', report.read_text("utf-8"))


def test_stray_dates_stay_off_the_charts(tmp_path):
    stray = REVIEWS.date.mask(REVIEWS.index < 8, pd.Timestamp("1970-01-01"))
    html = onsi.write_report(MODEL, REVIEWS.assign(date=stray), output=tmp_path / "r.html").read_text(encoding="utf-8")
    assert set(re.findall(r"<text[^>]*>\w+ (\d{4})<", html)) == {"2024"}


def test_a_bad_output_or_option_writes_nothing(tmp_path):
    with pytest.raises(OnsiError, match=r"end the name in \.html or \.xlsx"):
        onsi.write_report(MODEL, REVIEWS, output=tmp_path / "r.pdf")
    with pytest.raises(OnsiError, match="Cots"):
        onsi.write_report(MODEL, REVIEWS, output=tmp_path / "r.html", weights="Cots=1")
    assert not list(tmp_path.iterdir())


def test_a_thousand_providers_fold_can_be_searched_and_stay_within_the_size(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(rendering, "MAX_BYTES", 1_500_000)
    moods = np.random.default_rng(0).choice(["good", "bad"], 10_000)
    reviews = [f"The price was {mood} on visit {number} " + "of the <hall> " * 3 for number, mood in enumerate(moods)]
    chain = "The Royal and Ancient Coaching Inn and Conference Centre of the Lakes, branch"
    data = pd.DataFrame({"text": reviews, "provider": [f"{chain} {number % 1000:03}" for number in range(10_000)]})
    path = onsi.write_report(MODEL, data, output=tmp_path / "r.html")
    assert 1_400_000 < path.stat().st_size <= 1_500_000
    with opened(browser, path) as page:
        assert page.locator(".called:visible").count() == 15
        page.locator("#find").fill(f"{chain} 512")
        assert texts(page, ".called:visible") == [f"{chain} 512"]
        assert texts(page, "#heat tbody th:visible")[0].endswith("branch 512")
        page.locator("#find").fill("")
        page.locator("#unfold").check()
        assert page.locator(".called:visible").count() == 1000


@settings(max_examples=8)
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
    data = pd.DataFrame([("The price was good", "A", "2024-01-01", 3), *rows], columns=REVIEWS.columns[:4])
    path = tmp_path_factory.mktemp("any") / "r.html"
    for output in (path, path.with_suffix(".xlsx")):
        onsi.write_report(MODEL, data, output=output, by="provider", **{column: column for column in data})
    assert not re.search(r"\b(nan|NaN|NaT|None|inf)\b", path.read_text(encoding="utf-8").split("<body>")[1])
