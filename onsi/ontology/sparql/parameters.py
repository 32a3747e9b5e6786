"""Give a query's variables values that act as if they were written in, without writing them in."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from pyoxigraph import Literal, NamedNode, Variable

_FUNCTION = "urn:onsi:parameter:"
_TOKEN = re.compile(
    r"""(?sx) \"{3}(?:\\.|[^\\])*?\"{3} | '{3}(?:\\.|[^\\])*?'{3} | "(?:\\.|[^\\"])*+" | '(?:\\.|[^\\'])*+'
    | <[^<>"{}\s]*+> | \#[^\r\n]*+ | \\. | (?i:(?<![\w?$:])AS)\s++[?$]\w+
    | (?i:\bBOUND)\s*\(\s*[?$](?P<bound>\w+)\s*\) | [?$](?P<variable>\w+) | (?P<opening>[({]) | (?P<closing>[)}])"""
)


def with_calls(query: str, names: Collection[str]) -> str:
    """In expressions, each parameter becomes a call that returns its value.

    Oxigraph plans a query before it substitutes. It takes a variable that no pattern binds for one without a value,
    and so compares it by spelling, where 2 is not 2.0.
    """
    brackets: list[str] = []

    def replace(token: re.Match[str]) -> str:
        if token["opening"]:
            brackets.append(token[0])
        elif token["closing"]:
            del brackets[-1:]
        elif token["bound"] in names:
            return "(true)"
        elif token["variable"] in names and brackets[-1:] == ["("]:
            return f" <{_FUNCTION}{token['variable']}>()"
        return token[0]

    return _TOKEN.sub(replace, query)


def bindings(values: Mapping[str, Literal]) -> dict[str, Any]:
    """The arguments of `Store.query` that give the variables, and those calls, their values."""

    def constant(value: Literal) -> Callable[[], Literal]:
        return lambda: value

    return {
        "substitutions": {Variable(name): value for name, value in values.items()},
        "custom_functions": {NamedNode(_FUNCTION + name): constant(value) for name, value in values.items()},
    }
