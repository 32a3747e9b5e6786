"""The requirements that `filter` looks for by default, and the wording by which it places one. Model-written."""

SOCIAL_REQUIREMENTS = {
    "privacy": [],
    "security": ["hackers", "fraud"],
    "safety": ["harassment", "danger"],
    "freedom of expression": ["censorship", "free speech"],
    "fairness": ["discrimination", "bias"],
    "accessibility": ["disability", "dyslexia"],
    "transparency": ["misleading", "undisclosed"],
    "well-being": ["mental health", "addiction"],
}

# A requirement in these says what reviews say of it; the same of `ANY_SUBJECT` says what the templates alone do.
TEMPLATES = (
    "{}",
    "{} concerns",
    "this is a {} issue",
    "they do not respect my {}",
    "I am worried about {}",
    "lack of {}",
)
ANY_SUBJECT = ("quality", "price", "design", "speed", "it", "something")
