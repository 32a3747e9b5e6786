"""The columns that are found in files shaped like other tools' exports. All texts are model-written."""

import csv
import datetime
import json

import pytest

from onsi import OnsiError
from onsi.reviews.reading import open_reviews

TEXTS = [
    "The nurses were lovely, but the food was cold and came late.",
    "Parking is expensive; we paid twelve pounds for two hours.",
    "Great",
    "I waited four hours in a corridor and nobody told me why.",
    "Very clean rooms and a kind doctor who listened to my mother.",
    "The bill didn't match the estimate that they gave us at the desk.",
    "It took three calls to get an appointment, which is too many.",
    "Quick and friendly from start to finish, would go again.",
    "My bed was by a broken window and the ward was noisy at night.",
    "They lost my notes twice and had to repeat the blood test.",
    "Lovely garden where we could sit while waiting for the results.",
    "The pharmacy closed before the discharge letter was ready.",
]
ROWS = range(len(TEXTS))
OTHERS = [f"They could do more about {text.lower()}" for text in reversed(TEXTS)]
TITLES = [" ".join(text.split()[:3]) for text in TEXTS]
REPLIES = [
    f"Thank you for your review of visit {n}. We are sorry to hear this and will look into it soon." for n in ROWS
]
PLACES = ["City General Hospital"] * 6 + ["Riverside Clinic"] * 6
PEOPLE = [f"{first} {last}" for first in ("Ana", "Bo", "Cy", "Di") for last in ("Marsh", "Van Der Oak", "Pell")]
STARS = [4, 2, 5, 1, 5, 2, 3, 5, 1, 1, 4, 2]
AVERAGES = [4.6] * 6 + [3.9] * 6
DAYS = [datetime.date(2024, 1 + n, 14 + n) for n in ROWS]
STAMPS = [f"{day}T09:30:00.000Z" for day in DAYS]
LATER = [f"{day + datetime.timedelta(3)}T10:00:00Z" for day in DAYS]
UNIX = [(day - datetime.date(1970, 1, 1)).days * 86_400 + 50 for day in DAYS]
IDS = [f"r{n:03}" for n in ROWS]
URLS = [f"https://example.org/reviews/of/a/place/with/a/long/address/{n}?utm_source=export" for n in ROWS]
CHOICES = ["Neither satisfied nor dissatisfied with it", "Very satisfied with the service I got"] * 6
TICKED = [";".join(["Word of mouth", "A search on the web", "An advert in the paper"][n % 3 : 1 + n % 4]) for n in ROWS]


def dated(pattern):
    return [day.strftime(pattern) for day in DAYS]


def saved(path, columns, above=(), below_header=(), encoding="utf-8", separator=","):
    with path.open("w", newline="", encoding=encoding) as file:
        cells = [column if isinstance(column, list) else [column] * len(TEXTS) for column in columns.values()]
        csv.writer(file, delimiter=separator).writerows([*above, columns, *below_header, *zip(*cells, strict=True)])
    return path


def check(path, provider=True, date=True, rating=True, **options):
    table = open_reviews(path, dates=True, **options).table().to_pydict()
    assert (table["row"], table["text"]) == ([n + 1 for n in ROWS], TEXTS)
    assert table.get("provider") == (PLACES if provider else None)
    assert table.get("date") == (DAYS if date else None)
    assert table.get("rating") == (STARS if rating else None)


# fmt: off
EXPORTS = {
    "outscraper": {
        "query": URLS, "name": PLACES, "google_id": "0x1:0x2", "place_id": [name[:4] + "ChIJ" for name in PLACES],
        "location_link": URLS, "reviews": 812, "rating": AVERAGES, "review_id": IDS, "author_title": PEOPLE,
        "review_text": TEXTS, "owner_answer": REPLIES, "owner_answer_timestamp_datetime_utc": LATER,
        "review_rating": STARS, "review_timestamp": UNIX, "review_datetime_utc": dated("%m/%d/%Y 09:30:00"),
    },
    "apify": {
        "title": PLACES, "totalScore": AVERAGES, "name": PEOPLE, "text": TEXTS, "textTranslated": OTHERS,
        "publishAt": "a month ago", "publishedAtDate": STAMPS, "rating": "", "stars": STARS, "scrapedAt": LATER,
        "responseFromOwnerText": REPLIES, "responseFromOwnerDate": LATER, "placeId": [name[:4] for name in PLACES],
    },
    "trustpilot": {
        "Review Id": IDS, "Review Created (UTC)": dated("%Y-%m-%d %H:%M:%S"), "Review Username": PEOPLE,
        "Review Title": TITLES, "Review Content": TEXTS, "Review Stars": STARS, "Source Of Review": "Organic",
        "Company Response": REPLIES, "Company Reply Date (UTC)": LATER, "Location Name": PLACES,
    },
    "app store": {
        "date": STAMPS, "review": TEXTS, "rating": STARS, "isEdited": False, "userName": PEOPLE, "title": TITLES,
        "developerResponse": [str({"id": 1, "body": reply}) for reply in REPLIES], "app_name": PLACES,
    },
    "amazon": {
        "reviewerID": IDS, "asin": PLACES, "reviewerName": PEOPLE, "helpful": "[0, 0]", "reviewText": TEXTS,
        "overall": STARS, "summary": TITLES, "unixReviewTime": UNIX, "reviewTime": dated("%m %d, %Y"),
    },
    "amazon scraper": {
        "product_title": PLACES, "review_headline": TITLES, "review_body": TEXTS, "description": "A fine thing to own.",
        "star_rating": [f"{stars}.0 out of 5 stars" for stars in STARS],
        "review_date": dated("Reviewed in the United States on %B %d, %Y"),
    },
    "css classes": {
        "NBa7we src": URLS, "d4r55": PEOPLE, "RfnDt": [f"Local Guide · {n} reviews · 3 photos" for n in ROWS],
        "rsqaWe": [f"{n + 2} months ago" for n in ROWS], "wiI7pd": TEXTS, "wiI7pd 2": REPLIES, "dSlJg": "Like",
        "kvMYJc": [f"{stars} stars" for stars in STARS], "DUwDvf": PLACES, "xRkPPb": dated("%d %b %Y"), "yCeTE": TITLES,
    },
    "google forms": {
        "Timestamp": dated("%Y/%m/%d 9:30:00 AM GMT+1"), "Which hospital did you visit?": PLACES,
        "How satisfied were you?": CHOICES, "How did you hear about us?": TICKED,
        "Overall, how would you rate us?": STARS, "Please tell us about your visit": TEXTS,
    },
    "booking": {
        "Hotel_Address": "1 Long Road by the station", "Review_Date": dated("%m/%d/%Y"), "Average_Score": AVERAGES,
        "Hotel_Name": PLACES, "Location": STARS[::-1], "Review": TEXTS, "Reviewer_Score": STARS,
    },
    "pandas index": {"": list(ROWS), "provider": PLACES, "comment": TEXTS, "score": STARS, "created_at": STAMPS},
    "other language": {
        "Klinik": PLACES, "Bewertung": TEXTS, "Datum": dated("%d.%m.%Y"), "Sterne": ["★" * n for n in STARS],
    },
}
# fmt: on


@pytest.mark.parametrize("tool", EXPORTS)
def test_columns_are_found(tmp_path, tool):
    check(saved(tmp_path / "export.csv", EXPORTS[tool]))


def test_play_console_in_utf16(tmp_path):
    columns = {"Package Name": PLACES, "App Version Name": "1.2", "Reviewer Language": "en"}
    columns |= {"Review Submit Date and Time": STAMPS, "Review Submit Millis Since Epoch": [n * 1000 for n in UNIX]}
    columns |= {"Review Last Update Date and Time": LATER, "Star Rating": STARS, "Review Title": ""}
    columns |= {"Review Text": TEXTS, "Developer Reply Text": REPLIES, "Review Link": URLS}
    check(saved(tmp_path / "reviews.csv", columns, encoding="utf-16"))


@pytest.mark.parametrize("header_rows", [1, 2])
def test_qualtrics(tmp_path, header_rows):
    columns = {"StartDate": STAMPS, "EndDate": STAMPS, "RecordedDate": STAMPS, "ResponseId": IDS}
    columns |= {"Status": "IP Address", "Q1": STARS, "Q2": CHOICES, "Q3": TEXTS}
    labels = ["Start Date", "End Date", "Recorded Date", "Response ID", "Response Type"]
    labels += ["How would you rate us?", "Were you satisfied?", "What could we do better?"]
    below = [labels, [json.dumps({"ImportId": name}) for name in columns]][:header_rows]
    path = saved(tmp_path / "survey.csv", columns, below_header=below)
    check(path, provider=False)
    assert open_reviews(path, text="Q3").prompts == ["Q3: What could we do better?"]


def test_surveymonkey_lists_its_free_text(tmp_path):
    columns = {"Respondent ID": UNIX, "Were you satisfied?": CHOICES, "": OTHERS, "Any other feedback?": TEXTS}
    below = [["", "Response", "Why?", "Open-Ended Response"]]
    path = saved(tmp_path / "survey.csv", columns, below_header=below)
    with pytest.raises(OnsiError, match=r'--text 3 +"Were you satisfied\?: Why\?".*\n  --text 4 ') as error:
        open_reviews(path)
    assert "--text 2" not in str(error.value)
    check(path, provider=False, date=False, rating=False, text="4")


@pytest.mark.parametrize("names", [("pros", "cons"), ("review", "comment"), ("Positive_Review", "Negative_Review")])
def test_two_plausible_texts_stop(tmp_path, names):
    with pytest.raises(OnsiError, match=rf'(?s)--text 1 +"{names[0]}".*--text 2 +"{names[1]}"'):
        open_reviews(saved(tmp_path / "two.csv", dict(zip(names, [TEXTS, OTHERS], strict=True))))


@pytest.mark.parametrize("cells", [URLS, REPLIES, CHOICES, TICKED, PEOPLE])
def test_what_is_not_a_review(tmp_path, cells):
    with pytest.raises(OnsiError, match=r"No column .* looks like reviews"):
        open_reviews(saved(tmp_path / "none.csv", {"x1": STARS, "x2": cells}))


@pytest.mark.parametrize("cells", [["ok"] * 12, [str(n) for n in ROWS], URLS, REPLIES, ["None"] * 12, ["a, b; c"] * 12])
@pytest.mark.parametrize("others", [{}, {"provider": PLACES, "features": "Food and drink|Value for money"}])
def test_a_column_called_text_always_works(tmp_path, cells, others):
    path = saved(tmp_path / "plain.csv", {"text": cells} | others)
    assert open_reviews(path).table()["text"].to_pylist() == cells


@pytest.mark.parametrize(
    "above",
    [
        [["Customer reviews"], []],
        [["Reviews", "", "", ""]],
        [["Exported by", "admin"], ["Exported on", "2024-05-01"], ["Rows", "12"]],
        [["What was said", "", "About the visit", ""]],
        [["sep=,"]],
    ],
)
@pytest.mark.parametrize("name", ["review", "wiI7pd"])
def test_header_below_a_title(tmp_path, above, name):
    check(saved(tmp_path / "t.csv", {name: TEXTS, "hospital": PLACES, "stars": STARS, "date": STAMPS}, above))


def test_no_header(tmp_path):
    path = tmp_path / "bare.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(zip(DAYS, TEXTS, strict=True))
    check(path, provider=False, rating=False)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(zip(TEXTS))
    check(path, provider=False, rating=False, date=False)


@pytest.mark.parametrize("first", [["Good", "", ""], ["Good", "n/a", "unknown"], ["Good", "tbc", ""]])
def test_an_incomplete_first_review_is_no_header(tmp_path, first):
    path = saved(tmp_path / "t.csv", {"text": TEXTS, "stars": STARS, "date": STAMPS}, below_header=[first])
    assert open_reviews(path).table()["text"].to_pylist() == ["Good", *TEXTS]


def test_a_survey_with_a_row_per_question(tmp_path):
    columns = {"Respondent ID": sorted(IDS[:6] * 2), "FFT question": ["What was good?", "How could we improve?"] * 6}
    table = open_reviews(saved(tmp_path / "t.csv", columns | {"FFT answer": TEXTS})).table()
    assert (table.column_names[:4], table["text"].to_pylist()) == (["row", "text", "id", "question"], TEXTS)


@pytest.mark.parametrize("homes", [["GB", "US"] * 6, ["Leeds, UK", "Austin, Texas"] * 6, PEOPLE])
def test_the_reviewer_is_not_the_provider(tmp_path, homes):
    path = saved(tmp_path / "t.csv", {"name": PEOPLE, "location": homes, "title": TITLES, "review": TEXTS})
    check(path, provider=False, date=False, rating=False)


def test_labels_get_no_role(tmp_path):
    path = saved(tmp_path / "t.csv", {"wiI7pd": TEXTS, "features": ["Waiting Time", "Staff Attitude"] * 6})
    check(path, provider=False, date=False, rating=False)


def test_two_plausible_providers_are_left_open(tmp_path, caplog):
    caplog.set_level("INFO", "onsi")
    path = saved(tmp_path / "t.csv", {"text": TEXTS, "airline": PLACES, "lounge": ["North", "South"] * 6})
    check(path, provider=False, date=False, rating=False)
    assert '"airline", "lounge"; choose with --provider' in caplog.text


def records(**columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def by_place(rows):
    return [
        {"name": PLACES[at], "rating": AVERAGES[at], "description": OTHERS[at], "reviews_data": rows[at : at + 6]}
        for at in (0, 6)
    ]


def labelled(values):
    return [{"label": value} for value in values]


FLAT = records(text=TEXTS, provider=PLACES, date=STAMPS, rating=STARS)
NESTED = records(name=PEOPLE, text=TEXTS, stars=STARS, time=UNIX, photos=[[{"caption": TEXTS[0]}]] * 12)
DOCUMENTS = {
    "list": FLAT,
    "wrapped": {"status": "ok", "links": [{"href": URLS[0]}], "data": {"reviews": FLAT}},
    "by place": by_place(NESTED),
    "by id": dict(zip(IDS, FLAT, strict=True)),
    "columns": {name: {str(n): row[name] for n, row in enumerate(FLAT)} for name in FLAT[0]},
    "lists": {name: [row[name] for row in FLAT] for name in FLAT[0]},
    "split": {"columns": list(FLAT[0]), "data": [list(row.values()) for row in FLAT]},
    "with comments": [row | {"comments": [{"text": "Same here, I agree"}]} for row in FLAT],
    "google business": {
        "reviews": records(
            reviewer=[{"displayName": name} for name in PEOPLE],
            starRating=[["ONE", "TWO", "THREE", "FOUR", "FIVE"][stars - 1] for stars in STARS],
            comment=TEXTS,
            createTime=STAMPS,
            updateTime=LATER,
            reviewReply=[{"comment": reply} for reply in REPLIES],
            business=[{"name": name} for name in PLACES],
        )
    },
    "itunes feed": {
        "feed": {
            "entry": records(
                **{"im:rating": labelled(map(str, STARS))},
                title=labelled(TITLES),
                content=[{"label": text, "attributes": {"type": "text"}} for text in TEXTS],
                updated=labelled(STAMPS),
                app=labelled(PLACES),
            )
        }
    },
}


@pytest.mark.parametrize("shape", DOCUMENTS)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_of_any_shape(tmp_path, shape, indent):
    path = tmp_path / "export.json"
    path.write_text(json.dumps(DOCUMENTS[shape], indent=indent))
    check(path)


@pytest.mark.parametrize("name", ["export.jsonl", "export.json"])
@pytest.mark.parametrize("lines", [FLAT, by_place(NESTED)])
def test_json_lines(tmp_path, name, lines):
    (tmp_path / name).write_text("\n".join(map(json.dumps, lines)))
    check(tmp_path / name)
