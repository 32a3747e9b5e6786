"""Put many items to a model: in batches, a few at once, each only once, and never without saying so first."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from typing import Any, Self

from onsi.core.wording import printable
from onsi.llm.model import LanguageModel

# With the instructions and the reply, a request fits the 4,096 tokens that local servers allow by default.
BATCH_ITEMS, BATCH_CHARACTERS = 20, 4000
# A longer review is not sent. Few are, and one would cost as much as a hundred short ones.
LONGEST_REVIEW = 8000
AT_ONCE = 4
_CHARACTERS_PER_TOKEN = 4
_SECONDS_BETWEEN_REPORTS = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    """`noun` is what an item is called. `checked` gives what may be kept of the reply to an item, or None.

    `carrying` says what the items hold of the reviews, unless they are rows.
    """

    noun: str
    instructions: str
    checked: Callable[[str, object], object]
    carrying: str = ""


class Inquiry:
    """One task, for up to `total` items, which may come in several rounds. Its block ends with an account."""

    def __init__(self, model: LanguageModel, task: Task, total: int, dry_run: bool = False) -> None:
        from onsi.llm.cache import Cache

        self._model, self._task, self._total, self._dry_run = model, task, total, dry_run
        self._cache = Cache(model, task.instructions)
        self._replies: dict[str, Any] = {}
        self._reported: float | None = None

    def ask(self, items: Sequence[str]) -> list[Any]:
        """The checked reply to each item, or None. Whatever comes from a review must be masked already."""
        self._replies |= self._cache.get(items)
        batches = list(_batches([item for item in dict.fromkeys(items) if item not in self._replies]))
        if batches and self._reported is None:
            self._announce(batches)
        if batches and not self._dry_run:
            self._cache.put({})  # Nothing is paid for that could not be kept.
            for replies in self._sent(batches):
                self._cache.put(replies)
                self._replies |= replies
                self._show_progress()
        return [self._replies.get(item) for item in items]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure:
            return
        done, unusable = self._counted(len(self._replies)), list(self._replies.values()).count(None)
        if self._reported is None:
            log.info("Nothing to send%s.", f": the replies for {done} are kept from earlier" if self._replies else "")
        elif not self._dry_run:
            log.info("The model read %s.", done)
        if unusable:
            message = "The model gave no usable reply for %s of %s, so those are left to OnSI. To ask again, delete %s."
            log.warning(message, f"{unusable:,}", done, self._cache.path)

    def _announce(self, batches: list[list[str]]) -> None:
        """Later rounds are taken to be like this one."""
        kept = len(self._replies)
        characters = sum(len(self._task.instructions) + len(self._request(batch)) for batch in batches)
        tokens = characters / sum(map(len, batches)) * (self._total - kept) / _CHARACTERS_PER_TOKEN
        # As a warning, this also shows in a program that has set up no logging.
        log.warning(
            "%s up to %s (%sabout %s tokens) to %s at %s.%s",
            "Would send" if self._dry_run else "Sending",
            self._counted(self._total - kept),
            self._task.carrying and f"{self._task.carrying}; ",
            f"{round(tokens, -2):,.0f}",
            self._model.name,
            self._model.host,
            f" The replies for {kept:,} more are kept from earlier." if kept else "",
        )
        self._reported = time.monotonic()

    def _show_progress(self) -> None:
        if time.monotonic() > (self._reported or 0) + _SECONDS_BETWEEN_REPORTS:
            log.info("%s of %s done.", f"{len(self._replies):,}", self._counted(self._total))
            self._reported = time.monotonic()

    def _sent(self, batches: list[list[str]]) -> Iterator[dict[str, object]]:
        from onsi.llm.service import Service

        def replies_to(batch: list[str]) -> dict[str, object]:
            said = _json_in(service.reply(self._task.instructions, self._request(batch)))
            return {item: self._task.checked(item, said.get(str(number))) for number, item in enumerate(batch, 1)}

        # Unlike an executor, this pool does not make Ctrl-C wait for the requests under way.
        with closing(Service(self._model)) as service, ThreadPool(AT_ONCE) as pool:
            # The first goes alone, so that a wrong address or key costs one request.
            yield replies_to(batches[0])
            yield from pool.imap_unordered(replies_to, batches[1:])

    def _request(self, batch: list[str]) -> str:
        return "\n\n".join(f"{self._task.noun.capitalize()} {number}\n{item}" for number, item in enumerate(batch, 1))

    def _counted(self, count: int) -> str:
        return f"{count:,} {self._task.noun}{'s' * (count != 1)}"


def as_text(text: str) -> str:
    """On one line and in quotation marks, so that it cannot pass for a part of the request."""
    return json.dumps(" ".join(printable(text).split()), ensure_ascii=False)


def _batches(items: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for item in items:
        if batch and (len(batch) == BATCH_ITEMS or sum(map(len, batch)) + len(item) > BATCH_CHARACTERS):
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


def _json_in(reply: str) -> dict[str, object]:
    """The object in a reply, without the thoughts, words or code fence that models put around it."""
    reply = reply.rpartition("</think>")[2]
    try:
        return dict(json.JSONDecoder().raw_decode(reply, reply.index("{"))[0])
    except (ValueError, RecursionError):
        return {}
