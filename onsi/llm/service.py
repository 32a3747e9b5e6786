"""One request to a chat API, and each way in which it can fail."""

import json
import os
from urllib.parse import urlsplit

import openai

from onsi.core.errors import OnsiError
from onsi.core.wording import quoted
from onsi.llm.model import LanguageModel

# The client tries again after a timeout, a lost connection, 408, 409, 429 or 5xx, and waits as Retry-After says.
RETRIES = 4
# What OpenAI, Azure and llama.cpp call a request that fails because of the text in it. Other requests may succeed.
_ABOUT_THE_TEXT = ("context_length_exceeded", "content_filter", "invalid_prompt", "exceed_context_size_error")
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Service:
    """Safe to share between threads."""

    def __init__(self, model: LanguageModel) -> None:
        self._model, self._key = model, os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise OnsiError("OPENAI_API_KEY has characters that no key has; set it again.")
        # Reviews go only to the host that was named: not where it redirects, nor through a proxy to this machine.
        is_local = urlsplit(model.url).hostname in _THIS_MACHINE
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local)
        # The client insists on a key, which a local server ignores.
        key = self._key or "none"
        self._client = openai.OpenAI(base_url=model.url, api_key=key, max_retries=RETRIES, http_client=http)
        self._temperature: float | openai.Omit = 0

    def close(self) -> None:
        self._client.close()

    def reply(self, instructions: str, text: str) -> str:
        """Empty if the reply was cut off, or the service declined this text."""
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self._model.name,
                messages=[{"role": "system", "content": instructions}, {"role": "user", "content": text}],
                temperature=self._temperature,
            )
        except openai.APIStatusError as error:
            if error.param == "temperature" and self._temperature == 0:  # Reasoning models take only their own.
                self._temperature = openai.omit
                return self.reply(instructions, text)
            if error.code in _ABOUT_THE_TEXT or error.type in _ABOUT_THE_TEXT:
                return ""
            # The library's errors are left out of the traceback, since a service may repeat the key in them.
            raise OnsiError(self._refusal(error)) from None
        except openai.APIConnectionError:
            raise OnsiError(f"{self._model.host} does not answer; check that it is running, and --llm-url.") from None
        return self._content(response.text)

    def _content(self, body: str) -> str:
        try:
            choices = json.loads(body)["choices"]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise OnsiError(
                f"{self._model.host} did not reply as a chat API does; check --llm-url, which mostly ends in /v1."
            ) from None
        match choices:
            case [{"finish_reason": "length" | "content_filter"}, *_]:
                return ""
            case [{"message": {"content": str(content)}}, *_]:
                return content
        return ""

    def _refusal(self, error: openai.APIStatusError) -> str:
        host, name, status = self._model.host, quoted(self._model.name), error.status_code
        if status in (401, 403):
            return f"{host} refused access to {name}; set OPENAI_API_KEY to a key that may use it."
        if status in (404, 405):
            return f"{host} has no model {name} at that address; check --llm, and --llm-url, which mostly ends in /v1."
        if status < 400:
            return f"{host} redirects to another address; give that one as --llm-url if you trust it."
        said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or status)
        said = quoted(said.replace(self._key, "[key]") if self._key else said, 160)
        if status == 429 or status >= 500:
            return f"{host} is busy, failing or out of credit ({said}); run the same command later to resume."
        return f"{host} refused the request for {name} ({said}); check --llm and the service's settings."
