"""The options that name a language model."""

from typing import Annotated

import typer

from onsi.core.errors import OnsiError
from onsi.llm.model import LanguageModel

Llm = Annotated[str | None, typer.Option(metavar="MODEL", help="Send some masked reviews to this language model.")]
LlmUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Its OpenAI-compatible API; by default $OPENAI_BASE_URL.")
]
LlmShare = Annotated[
    float | None,
    typer.Option(metavar="SHARE", help=f"The share of the rows that it reads; by default {LanguageModel.share}."),
]
LlmLimit = Annotated[
    int | None, typer.Option(metavar="N", help=f"The most rows to send; by default {LanguageModel.limit:,}.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what --llm would send, and stop.")]


def language_model(name: str | None, **options: str | float | None) -> LanguageModel | None:
    typed = {option: value for option, value in options.items() if value is not None}
    if name is None and typed:
        raise OnsiError(f"--llm-{min(typed)} has no effect without a model; name one with --llm.")
    return None if name is None else LanguageModel(name, **typed)  # type: ignore[arg-type]
