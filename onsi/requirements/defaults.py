"""The defaults of `onsi filter`. Importing this loads no library."""

SOCIAL_REQUIREMENTS = {
    "privacy": [],
    "security": ["hackers", "fraud"],
    "safety": ["harassment", "danger"],
    "freedom of expression": ["censorship", "free speech"],
    "fairness": ["discrimination", "bias"],
    "accessibility": ["disability", "blindness", "dyslexia"],
    "transparency": ["misleading", "undisclosed"],
    "well-being": ["mental health", "addiction"],
}
EMBEDDING_SHARE = 0.8
THRESHOLD = 0.32
