"""Put many items to a model: in batches, a few at once, each only once, and never without saying so first."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from typing import Any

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
    """`noun` is what an item is called. `checked` gives what may be kept of the reply to an item, or None."""

    noun: str
    instructions: str
    checked: Callable[[str, object], object]


def ask(model: LanguageModel, task: Task, items: Sequence[str], dry_run: bool = False) -> list[Any]:
    """The checked reply to each item, or None. Whatever comes from a review must be masked already."""
    from onsi.llm.cache import Cache

    cache, distinct = Cache(model, task.instructions), list(dict.fromkeys(items))
    replies = cache.get(distinct)
    batches = list(_batches([item for item in distinct if item not in replies]))
    _announce(model, task, batches, len(replies), dry_run)
    if dry_run:
        return [None] * len(items)
    if batches:
        cache.put({})  # Nothing is paid for that could not be kept.
        reported = time.monotonic()
        for answered in _replies(model, task, batches):
            cache.put(answered)
            replies |= answered
            if time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS or len(replies) == len(distinct):
                log.info("%s of %s done.", f"{len(replies):,}", _counted(len(distinct), task.noun))
                reported = time.monotonic()
    if unusable := sum(reply is None for reply in replies.values()):
        message = "The model gave no usable reply for %s of %s, which it leaves as they were. To ask again, delete %s."
        log.warning(message, f"{unusable:,}", _counted(len(distinct), task.noun), cache.path)
    return [replies[item] for item in items]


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


def _request(task: Task, batch: list[str]) -> str:
    return "\n\n".join(f"{task.noun.capitalize()} {number}\n{item}" for number, item in enumerate(batch, 1))


def _announce(model: LanguageModel, task: Task, batches: list[list[str]], kept: int, dry_run: bool) -> None:
    earlier = f" Replies for {_counted(kept, task.noun)} are kept from earlier." if kept else ""
    if not batches:
        log.info("Nothing to send to %s.%s", model.host, earlier)
        return
    tokens = sum(len(task.instructions) + len(_request(task, batch)) for batch in batches) / _CHARACTERS_PER_TOKEN
    sent = f"{_counted(sum(map(len, batches)), task.noun)} (about {round(tokens, -2):,.0f} tokens)"
    # As a warning, this also shows in a program that has set up no logging.
    log.warning("%s %s to %s at %s.%s", "Would send" if dry_run else "Sending", sent, model.name, model.host, earlier)


def _replies(model: LanguageModel, task: Task, batches: list[list[str]]) -> Iterator[dict[str, object]]:
    from onsi.llm.service import Service

    def answered(batch: list[str]) -> dict[str, object]:
        said = _json_in(service.reply(task.instructions, _request(task, batch)))
        return {item: task.checked(item, said.get(str(number))) for number, item in enumerate(batch, 1)}

    # Unlike an executor, this pool does not make Ctrl-C wait for the requests under way.
    with closing(Service(model)) as service, ThreadPool(AT_ONCE) as pool:
        # The first goes alone, so that a wrong address or key costs one request.
        yield answered(batches[0])
        yield from pool.imap_unordered(answered, batches[1:])


def _json_in(reply: str) -> dict[str, object]:
    """The object in a reply, without the thoughts, words or code fence that models put around it."""
    reply = reply.rpartition("</think>")[2]
    try:
        return dict(json.JSONDecoder().raw_decode(reply, reply.index("{"))[0])
    except (ValueError, RecursionError):
        return {}


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
