"""The workbench as an analyst meets it: Chromium on the real server."""

import signal
from pathlib import Path

import openpyxl
import pandas as pd
from playwright.sync_api import expect

import onsi
from onsi.web.work.checking import is_held_back

DS1 = Path(__file__).parents[2] / "data" / "ds1.csv"


def done(page):
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def press(page, name):
    """A button or link, of the open dialog if there is one."""
    within = page.locator("dialog[open]") if page.locator("dialog[open]").count() else page
    within.get_by_role("button", name=name).or_(within.get_by_role("link", name=name)).first.click()
    done(page)


def field(page, label):
    return page.locator("dialog[open]").get_by_label(label)


def go(page, label):
    page.locator("#tree a", has_text=label).first.click()
    done(page)


def count(page, label):
    return int(page.locator("#tree a", has_text=label).first.locator("b").inner_text())


def rows(page):
    done(page)
    return [int(text.split()[1]) for text in page.locator("article > small").all_inner_texts()]


def saved(page, server):
    expect(page.locator("#saved")).to_have_text("saved")
    return onsi.load(server.folder / "x.owl")


def test_reading_and_filtering(server, visit):
    page = visit(server)
    assert rows(page) == [1, 2, 3, 4, 5, 6, 8]
    expect(page.locator(".review").nth(5)).to_have_text(pd.read_csv(server.folder / "reviews.csv").review[5])
    go(page, "Cost")
    assert page.locator("article mark").all_inner_texts() == ["bill", "price"]
    go(page, "Staff")
    assert rows(page) == [1, 2, 5, 8]
    page.get_by_label("Opinion").first.select_option("praise")
    assert rows(page) == [1, 5, 8] and count(page, "Nurses") == 1
    for label, value, left in [("Provider", "north", [1, 5]), ("From", "2024-02-01", [5]), ("Search", "nurse", [])]:
        page.locator("#filters").get_by_label(label).fill(value)
        page.keyboard.press("Enter")
        assert rows(page) == left
    expect(page.locator(".empty")).to_have_text("No review passes these filters.")
    page.go_back()
    expect(page.locator("article")).to_have_count(1)
    press(page, "Clear")
    page.get_by_label("Column").select_option("ward")
    page.get_by_label("Value").fill("B")
    page.keyboard.press("Enter")
    assert rows(page) == [8]
    press(page, "Clear")
    go(page, "Reviews with an untagged complaint")
    assert rows(page) == [3, 5]


def test_selected_words_become_a_feature_and_undo_takes_it_away(serve, visit):
    server = serve("x.owl", "reviews.csv")
    page, before = visit(server), (server.folder / "x.owl").read_bytes()
    go(page, "Reviews with an untagged complaint")
    page.locator(".lit").first.dblclick(position={"x": 55, "y": 8})
    expect(page.locator("#selected")).to_be_visible()
    page.keyboard.press("t")
    expect(field(page, "Words")).to_have_value("parking")
    field(page, "They speak for").select_option("new")
    press(page, "Add the term")
    expect(page.locator("main h2")).to_have_text("Parking")
    expect(page.locator("#outcome .gained")).to_have_text("+2")
    expect(page.locator("#outcome blockquote").first).to_have_text("The parking was terrible")
    assert count(page, "untagged complaint") == 0 and saved(page, server).find("Parking")
    page.keyboard.press("u")
    expect(page.locator("#outcome .lost")).to_have_text("−2")
    saved(page, server)
    assert (server.folder / "x.owl").read_bytes() == before


def test_each_edit_is_saved_and_survives_a_kill(serve, visit):
    server = serve("x.owl", "reviews.csv")
    page, name = visit(server), "<img src=x onerror=alert(1)>'\"{{ 7 * 7 }}"
    go(page, "Cost")
    press(page, "Rename")
    field(page, "Name").last.fill("staff")
    page.keyboard.press("Enter")
    expect(page.locator("dialog[open] .warning")).to_contain_text("already a feature")
    field(page, "Name").last.fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("main h2")).to_have_text(name)
    page.locator("article mark", has_text="price").click()
    press(page, "Drop the term")
    assert rows(page) == [2]
    page.locator("article .term", has_text="nurse").click()
    field(page, "Or move it to").select_option(label="Staff")
    press(page, "Move the term")
    press(page, "Move")
    field(page, "under").select_option(label="Waiting")
    press(page, "Move")
    assert count(page, "Waiting") == 2
    go(page, "Nurses")
    press(page, "Merge")
    field(page, "into").select_option(label="Staff")
    press(page, "Merge")
    expect(page.locator("main h2")).to_have_text("Staff")
    go(page, "The wait was long")
    press(page, "Delete")
    press(page, "Delete")
    saved(page, server)
    server.stop(signal.SIGKILL)
    left = {
        each.label: (each.parent, {t.label for t in each.terms}) for each in onsi.load(server.folder / "x.owl").concepts
    }
    assert left == {
        name: ("Waiting", {"bill", "hour"}),
        "Staff": (None, {"staff", "doctor", "nurse"}),
        "Waiting": (None, {"wait", "hour"}),
    }
    expect(page.locator("#error")).to_contain_text("does not answer")


def test_a_change_made_elsewhere_is_shown_and_never_overwritten(serve, visit):
    server = serve("x.owl", "reviews.csv")
    slow, quick = visit(server), visit(server)
    for page, name in ((slow, "Fees"), (quick, "Money")):
        go(page, "Cost")
        press(page, "Rename")
        field(page, "Name").last.fill(name)
    press(quick, "Rename")
    press(slow, "Rename")
    expect(slow.locator("#error")).to_contain_text("changed elsewhere")
    expect(slow.locator("main h2")).to_have_text("Money")
    saved(quick, server)
    with onsi.edit(server.folder / "x.owl") as editor:
        editor.add_feature("Parking")
    expect(quick.locator("#outcome")).to_contain_text("changed by another program")
    assert count(quick, "Parking") == 2 and not quick.locator("#undo").count()


def test_a_change_made_elsewhere_does_not_close_a_dialog_that_was_just_opened(serve, visit):
    server = serve("x.owl", "reviews.csv")
    page = visit(server)
    # Between asking for the page and getting it.
    opener = page.get_by_role("button", name="New feature")
    page.route("**/read", lambda route: (opener.click(), route.continue_()), times=1)
    with onsi.edit(server.folder / "x.owl") as editor:
        editor.add_feature("Parking")
    expect(page.locator("dialog[open]")).to_have_count(1)
    done(page)
    assert page.locator("dialog[open]").count() == 1
    page.keyboard.press("Escape")
    expect(page.locator("#tree")).to_contain_text("Parking")


def test_queries_and_downloads_follow_the_corrections(serve, visit):
    server = serve("x.owl", "reviews.csv")
    page = visit(server)

    def reviews_about_cost():
        press(page, "SPARQL")
        press(page, "reviews-about")
        page.get_by_label("Feature").fill("cost")
        press(page, "Run")
        return page.locator("#result tbody tr").count()

    assert reviews_about_cost() == 2
    press(page, "Read")
    go(page, "Cost")
    press(page, "Add a term")
    field(page, "Words").fill("parking")
    page.keyboard.press("Enter")
    done(page)
    assert reviews_about_cost() == 4
    press(page, "Take away")
    files = {}
    for title in ("Report", "Workbook", "Tagged rows", "Mentions", "Ontology"):
        with page.expect_download() as download:
            press(page, title)
        files[title] = server.folder / "downloads" / download.value.suggested_filename
        download.value.save_as(files[title])
    assert (
        "What the reviews say" in files["Report"].read_text() and openpyxl.load_workbook(files["Workbook"]).sheetnames
    )
    assert (
        pd.read_csv(files["Tagged rows"]).Cost.count() == (pd.read_csv(files["Mentions"]).feature == "Cost").sum() == 4
    )
    assert files["Ontology"].read_bytes() == (server.folder / "x.owl").read_bytes()


def test_from_a_dropped_export_to_a_new_ontology(serve, visit):
    server = serve()
    page, taken = visit(server), (server.folder / "x.owl").read_bytes()
    page.locator("#upload").set_input_files({"name": "x.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.4"})
    expect(page.locator("main .warning")).to_contain_text("x.pdf is not a table")
    survey = pd.DataFrame(
        {"Why?": pd.read_csv(DS1, nrows=30).review, "Anything else?": pd.read_csv(DS1).review[30:60].values}
    )
    page.locator("#upload").set_input_files(
        {"name": "s.csv", "mimeType": "text/csv", "buffer": survey.to_csv().encode()}
    )
    expect(page.locator("main .warning")).to_contain_text("not clear which column")
    export = pd.read_csv(DS1, nrows=300).to_csv(index=False).encode()
    page.locator("#upload").set_input_files({"name": "../x.csv", "mimeType": "text/csv", "buffer": export})
    expect(page.get_by_label("Use hospital as")).to_have_value("provider")
    page.get_by_label("Use hospital as").select_option("rating")
    press(page, "Start")
    expect(page.locator("#error")).to_contain_text("keep one")
    page.get_by_label("Use hospital as").select_option("")
    page.get_by_label("Features, one").fill("Cost\nStaff: nurse, porter")
    page.get_by_label("Points, one").fill("The staff were rude")
    # The page would move on by itself, perhaps before it is looked at.
    page.route("**/state", lambda route: route.abort())
    press(page, "Start")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.unroute("**/state")
    expect(page.locator("#tree")).to_contain_text("The staff were rude", timeout=300_000)
    assert count(page, "Cost") > 30 and not page.locator("#provider").count()
    assert onsi.load(server.folder / "x-2.owl").find("Staff") and (server.folder / "x.owl").read_bytes() == taken


def test_tags_are_corrected_where_they_are_read(serve, visit):
    server = serve("x.owl", "reviews.csv")
    page = visit(server)
    page.locator("article").nth(2).get_by_role("button", name="Add a tag").click()
    field(page, "Feature or point").select_option(label="Cost")
    field(page, "Where it is said").select_option(label="The parking was terrible")
    press(page, "Add the tag")
    go(page, "Cost")
    assert rows(page) == [2, 3, 6]
    page.locator("#wrong-3").click()
    assert rows(page) == [2, 3]
    press(page, "Cost complaint")
    expect(page.locator("dialog[open] blockquote")).to_have_text("The bill was far too high")
    press(page, "request")
    ontology = saved(page, server)
    mentions = onsi.tag(ontology, server.folder / "reviews.csv").query("feature == 'Cost'")
    assert mentions[["row", "opinion", "source"]].to_numpy().tolist() == [
        [2, "request", "person"],
        [3, "complaint", "person"],
    ]
    assert {answer.band for answer in ontology.feature("Cost").answers.values()} == {None}


def test_answers_give_the_estimate_of_count_and_judge_each_change(serve, visit, folder):
    reviews = pd.read_csv(DS1, nrows=400).fillna("")
    reviews.to_csv(folder / "reviews.csv", index=False)
    server = serve("x.owl", "reviews.csv")
    page = visit(server)
    go(page, "Cost")
    press(page, "Check this count")
    first = rows(page)
    page.keyboard.press("s")
    assert rows(page) != first
    for _ in range(12):
        page.keyboard.press("y" if "Cost" in reviews.features[rows(page)[0] - 1] else "n")
    done(page)
    line = onsi.count(saved(page, server), folder / "reviews.csv").table.query("feature == 'Cost'").iloc[0]
    expect(page.locator("#estimate h3")).to_have_text(
        f"About {line.estimate:.0f} reviews, from {line.estimate_low:.0f} to {line.estimate_high:.0f}"
    )
    before = {term.label: term.weight for term in saved(page, server).feature("Cost").terms}
    press(page, "Learn from the answers")
    cost = saved(page, server).feature("Cost")
    assert {term.label: term.weight for term in cost.terms} != before and len(cost.answers) == line.answers == 12
    expect(page.locator("#agreement")).to_contain_text(f"of {sum(map(is_held_back, cost.answers))} held-back")
    press(page, "Read")
    press(page, "Add a term")
    field(page, "Words").fill("the")
    press(page, "Add the term")
    expect(page.locator("#outcome .warning")).to_contain_text("Agreement fell")
    press(page, "New point")
    field(page, "What reviewers say").fill("The staff were rude")
    page.keyboard.press("Enter")
    expect(page.locator("main h2")).to_have_text("The staff were rude")
    assert count(page, "The staff were rude") > 0 and saved(page, server).find("The staff were rude").terms
