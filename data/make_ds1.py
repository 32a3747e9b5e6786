"""Write ds1.csv, a synthetic sample of hospital reviews, from the clauses in ds1_clauses.toml."""

import csv
import random
import re
import tomllib
from datetime import date, timedelta
from pathlib import Path

HERE = Path(__file__).parent
CLAUSES = tomllib.loads((HERE / "ds1_clauses.toml").read_text(encoding="utf-8"))
FEATURES = ["Cost", "Medicare", "Staff", "Infrastructure", "Time"]
POPULARITY = [0.17, 0.26, 0.25, 0.16, 0.16]
STARS_AT_STAKE = dict(zip(FEATURES, [0.5, 1.2, 0.9, 0.35, 0.6], strict=True))
# Reviews, then the chance that an opinion of each feature is good.
HOSPITALS = {
    "Alderwick General": (230, [0.50, 0.80, 0.74, 0.55, 0.50]),
    "Brackenmere Clinic": (130, [0.15, 0.92, 0.88, 0.93, 0.80]),
    "Corvane Medical Centre": (190, [0.72, 0.90, 0.90, 0.82, 0.78]),
    "Dunhollow Infirmary": (160, [0.85, 0.62, 0.60, 0.18, 0.45]),
    "Elmsworth Community Hospital": (120, [0.78, 0.66, 0.93, 0.50, 0.65]),
    "Fennridge Hospital": (170, [0.22, 0.42, 0.30, 0.45, 0.42]),
    "Glenmarrow Institute": (150, [0.30, 0.94, 0.45, 0.80, 0.55]),
    "Harrowmead Hospital": (140, [0.45, 0.70, 0.72, 0.68, 0.88]),
    "Ivelford Royal": (150, [0.35, 0.76, 0.66, 0.88, 0.48]),
    "Juniper Quay Hospital": (60, [0.55, 0.52, 0.70, 0.35, 0.60]),
}
FIRST_DAY, DAYS = date(2024, 1, 1), 731
QUEUES_GROW = date(2025, 4, 1)


def clause(rng: random.Random, subject: str, mood: str) -> str:
    pattern = rng.choice(CLAUSES[subject][mood])
    return " ".join(re.sub(r"\{(.*?)\}", lambda options: rng.choice(options[1].split("|")), pattern).split())


def opinions(rng: random.Random, hospital: str, day: date) -> dict[str, bool]:
    """Which features one reviewer speaks of, and whether they liked each."""
    chances = dict(zip(FEATURES, HOSPITALS[hospital][1], strict=True))
    if day >= QUEUES_GROW:
        chances["Time"] *= 0.3
    count = rng.choices([0, 1, 2, 3, 4, 6], [6, 24, 32, 22, 11, 5])[0]
    return {feature: rng.random() < chances[feature] for feature in rng.choices(FEATURES, POPULARITY, k=count)}


def rating(rng: random.Random, liked: dict[str, bool]) -> int:
    stars = 3.3 + sum(STARS_AT_STAKE[feature] * (0.8 if good else -1.1) for feature, good in liked.items())
    return min(5, max(1, round(rng.gauss(stars, 0.5) if liked else rng.gauss(3.9, 1.5))))


def sentences(rng: random.Random, liked: dict[str, bool]) -> list[str]:
    written: list[str] = []
    open_mood = None
    for feature, good in liked.items():
        for _ in range(rng.choices([1, 2], [4, 1])[0]):
            said = clause(rng, feature, "good" if good else "bad")
            if open_mood is not None and rng.random() < 0.55:
                joints = [" and ", ", and ", ", "] if good == open_mood else [" but ", ", but ", ", although "]
                written[-1] += rng.choice(joints) + said
                open_mood = None
            else:
                written.append(said)
                open_mood = good
    return written


def review(rng: random.Random, liked: dict[str, bool], stars: int) -> str:
    written = sentences(rng, liked)
    if not written or (stars != 3 and rng.random() < 0.25):
        written.insert(rng.choice([0, len(written)]), clause(rng, "general", "good" if stars >= 3 else "bad"))
    if rng.random() < 0.15:
        written.insert(0, clause(rng, "general", "neutral"))
    text = " ".join(sentence[0].upper() + sentence[1:] + rng.choices(".!", [12, 1])[0] for sentence in written)
    return text.lower().rstrip(".") if rng.random() < 0.06 else text


def rows(seed: int = 1) -> list[tuple[str, str, int, str, str]]:
    rng = random.Random(seed)
    made = []
    for hospital, (count, _) in HOSPITALS.items():
        for _ in range(count):
            day = FIRST_DAY + timedelta(rng.randrange(DAYS))
            liked = opinions(rng, hospital, day)
            stars = rating(rng, liked)
            labels = "|".join(feature for feature in FEATURES if feature in liked)
            made.append((review(rng, liked, stars), hospital, stars, day.isoformat(), labels))
    return sorted(made, key=lambda row: row[3])


if __name__ == "__main__":
    with (HERE / "ds1.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("review", "hospital", "rating", "date", "features"), *rows()])
