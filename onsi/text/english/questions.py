"""What a survey question asks for."""

import re

_COMPLAINTS = re.compile(
    r"\b(improv|(do|done|be|been|it|us|experience) better|differently|dislik|not (good|go well|work)"
    r"|least|wrong|worst|chang(e|ed)\b|suggest|complain|frustrat|missing|cons\b|negative|disappoint|bad\b)"
)
_PRAISE = re.compile(
    r"\b((did|do|does|doing|done|went|go|goes|works?|worked) well|(you|most) (like|love|enjoy)|liked\b|best\b"
    r"|(was|is|were) (good|great)|favou?rite|pros\b|positive|highlight)"
)


def question_lean(question: str) -> int:
    """-1 for a question that asks for complaints, 1 for one that asks for praise, 0 for both or neither."""
    question = question.lower().replace("’", "'").replace("_", " ").replace("n't", " not")
    question = re.sub(r"\b(you )?(like|enjoy)(d|ed)? (the )?least|not (you )?(like|enjoy)", "dislike", question)
    return bool(_PRAISE.search(question)) - bool(_COMPLAINTS.search(question))
