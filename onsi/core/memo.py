"""Remember what a function gave for each word."""

from collections.abc import Callable
from typing import Any


class Memo(dict[Any, Any]):
    """A function's results as a dict, which is faster than `lru_cache`. It empties itself rather than grow for ever."""

    LIMIT = 400_000

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> Any:
        if len(self) >= self.LIMIT:
            self.clear()
        value = self[key] = self.function(key)
        return value
