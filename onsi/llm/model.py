"""Which language model to ask, where, and how much."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

from onsi.core.errors import OnsiError


@dataclass(frozen=True)
class LanguageModel:
    """A model behind an OpenAI-compatible chat API at `url`, by default OPENAI_BASE_URL. The key is OPENAI_API_KEY.

    `tag` sends at most `share` of the rows, and no command sends more than `limit` rows or questions.
    """

    name: str
    url: str = field(default_factory=lambda: os.environ.get("OPENAI_BASE_URL", ""))
    share: float = 0.35
    limit: int = 5000

    def __post_init__(self) -> None:
        if not (find_spec("openai") and find_spec("platformdirs")):
            raise OnsiError("--llm needs a client that is not installed; in OnSI's folder, run `pip install '.[llm]'`.")
        if not self.name.strip() or not self.name.isprintable():
            raise OnsiError("--llm takes the name of a model; give one that your service offers.")
        if not 0 <= self.share <= 1:
            raise OnsiError("--llm-share is a share of the rows; give a number from 0 to 1, such as 0.35.")
        if self.limit < 1:
            raise OnsiError("--llm-limit is the most rows to send; give at least 1.")
        if not self.url:
            raise OnsiError("--llm has no default host; give the service's address with --llm-url or OPENAI_BASE_URL.")
        # The address is not repeated here, since a mistyped one may hold the key.
        if not _is_plain_address(self.url):
            raise OnsiError(
                "The model's address is not usable; give one such as http://localhost:11434/v1, and put any key in "
                "OPENAI_API_KEY."
            )

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc


def check_dry_run(llm: LanguageModel | None, dry_run: bool) -> None:
    if dry_run and not llm:
        raise OnsiError("--dry-run says what --llm would send; name a model, or leave it out.")


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = parts.hostname and parts.hostname.encode("idna") and parts.port != 0
    except ValueError:
        return False
    is_one_word = url.isprintable() and " " not in url
    return bool(has_host and is_one_word and parts.scheme in ("http", "https") and not set("@?#") & set(url))
