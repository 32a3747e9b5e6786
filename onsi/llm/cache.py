"""The replies that were already paid for: checked labels under a hash of what was asked, for this user's eyes alone."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from hashlib import sha256
from typing import Any

from platformdirs import user_cache_path

from onsi.core.errors import OnsiError
from onsi.llm.model import LanguageModel


class Cache:
    """The replies of one model to these instructions. Each model has a file, which several runs may share."""

    def __init__(self, model: LanguageModel, instructions: str) -> None:
        name = _digest(model.url.rstrip("/"), model.name).hex()[:16]
        self.path = user_cache_path("onsi") / "replies" / f"{name}.sqlite"
        self._instructions = _digest(instructions).hex()

    def get(self, items: Sequence[str]) -> dict[str, Any]:
        """Only the items that have a reply. None stands for one that was of no use."""
        if not self.path.exists():
            return {}
        with self._opened() as database:
            return {
                item: json.loads(reply)
                for item in items
                for (reply,) in database.execute("SELECT reply FROM replies WHERE asked = ?", [self._key(item)])
            }

    def put(self, replies: Mapping[str, object]) -> None:
        with self._opened() as database:
            rows = [(self._key(item), json.dumps(reply)) for item, reply in replies.items()]
            database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?)", rows)

    def _key(self, item: str) -> bytes:
        return _digest(self._instructions, item)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            # Only when it is new: closing the file would drop the locks that SQLite holds on it for other threads.
            if not self.path.exists():
                self.path.touch(0o600)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS replies (asked BLOB PRIMARY KEY, reply TEXT)")
                yield database
        except (OSError, sqlite3.Error, ValueError) as error:
            raise OnsiError(
                f"Replies cannot be kept in {self.path} ({getattr(error, 'strerror', error)}); delete that file, or "
                "make its folder writable."
            ) from error


def _digest(*parts: str) -> bytes:
    return sha256(json.dumps(parts).encode()).digest()
