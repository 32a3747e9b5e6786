"""The sentence encoder, all-MiniLM-L6-v2. Only the commands that learn load it."""

import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from onsi.core.arrays import Floats
from onsi.core.errors import OnsiError
from onsi.core.files import PathLike
from onsi.text.runtime import open_session

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Another revision would give other vectors, and so other ontologies from the same reviews.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_FILE, TOKENIZER_FILE = "onnx/model_quantized.onnx", "tokenizer.json"
DIMENSIONS, MAX_PIECES = 384, 96
PIECES_PER_BATCH = 128

log = logging.getLogger(__name__)


class Encoder:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        from tokenizers import Tokenizer, Truncation

        try:
            self._session = open_session(model)
            specification = Tokenizer.from_file(tokenizer)
            specification.padding, specification.truncation = None, Truncation(max_length=MAX_PIECES)
            self._tokenizer = specification.compile()
        except Exception as error:  # Neither library has one base class for its errors.
            raise OnsiError(
                f"The encoder in {tokenizer.parent} is damaged; copy {MODEL_FILE} and {TOKENIZER_FILE} there again "
                f"from huggingface.co/{REPOSITORY}."
            ) from error

    def encode(self, texts: Sequence[str]) -> Floats:
        """One unit vector per text. The order of the texts does not change the numbers."""
        # The model quantises each batch as a whole, so batches must not depend on the order.
        distinct = sorted(set(texts))
        encodings = self._tokenizer.encode_batch([text[: MAX_PIECES * 20] for text in distinct])
        pieces = [encoding.ids for encoding in encodings]
        order = sorted(range(len(distinct)), key=lambda index: len(pieces[index]))
        batches = []
        for length, group in groupby((pieces[index] for index in order), key=len):
            same_length, size = list(group), PIECES_PER_BATCH // length
            batches += [same_length[start : start + size] for start in range(0, len(same_length), size)]
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            rows = chain.from_iterable(pool.map(self._run, batches))
            vectors: NDArray[Any] = np.fromiter(rows, np.dtype((np.float32, DIMENSIONS)), len(order))
        place = {distinct[index]: position for position, index in enumerate(order)}
        return vectors[[place[text] for text in texts]]

    def _run(self, batch: list[list[int]]) -> Floats:
        ids = np.array(batch, np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(self._session.run(None, inputs)[0].mean(axis=1))


def unit(vectors: Floats) -> Floats:
    """Each row at length 1; a row of zeros stays zero."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def load_encoder(folder: PathLike | None = None) -> Encoder:
    """The encoder in `folder`, or the downloaded one."""
    return _load(None if folder is None else Path(folder))


@cache
def _load(folder: Path | None) -> Encoder:
    if folder is None:
        files = _download(MODEL_FILE), _download(TOKENIZER_FILE)
        try:
            return Encoder(*files)
        except OnsiError:
            log.warning("The downloaded encoder is damaged, so it is fetched again.")
            return Encoder(_download(MODEL_FILE, again=True), _download(TOKENIZER_FILE, again=True))
    model, tokenizer = Path(folder, MODEL_FILE), Path(folder, TOKENIZER_FILE)
    if not (model.is_file() and tokenizer.is_file()):
        raise OnsiError(
            f"{folder} holds no encoder; copy {MODEL_FILE} and {TOKENIZER_FILE} there from "
            f"huggingface.co/{REPOSITORY}, or build with --method classic, which needs none."
        )
    return Encoder(model, tokenizer)


def _download(name: str, again: bool = False) -> Path:
    # The hub's client and its transfer library each read theirs as they load.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_XET_TELEMETRY_ENABLED="false")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not again and isinstance(cached := try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
        return Path(cached)
    if name == MODEL_FILE:
        log.info("Downloading the encoder %s (23 MB). This happens once.", REPOSITORY)
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION, force_download=again))
    except Exception as error:  # The hub client passes on its HTTP library's errors.
        raise OnsiError(
            f"The encoder {REPOSITORY} could not be downloaded from huggingface.co; pass --encoder FOLDER with a "
            "copy of it, or build with --method classic, which needs none."
        ) from error
