"""The encoder's download, and that nothing else reaches the network."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from onsi.core.errors import OnsiError
from onsi.text import encoder

SAMPLE = Path(__file__).parents[2] / "data" / "ds1.csv"
BUILD_AND_TAG = """
import sys, onsi
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo", "socket.sendto") and print(event))
onsi.tag(onsi.build(sys.argv[1], features="Cost; Staff", where="rating=1"), ["The bill was huge"])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="strace is for Linux")
def test_a_build_with_a_cached_encoder_opens_no_socket_and_leaves_no_identifier(tmp_path):
    """Python's hook cannot see what a compiled library does, so the system calls are traced too."""
    from huggingface_hub.constants import HF_HUB_CACHE

    if not shutil.which("strace"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("strace is not installed")
    encoder.load_encoder()
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    settings = {name: value for name, value in os.environ.items() if not re.search("TELEMETRY|^XDG|^CI$", name)}
    settings |= {"HOME": str(home), "HF_HUB_CACHE": HF_HUB_CACHE}
    command = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=socket",
        "-o",
        trace,
        sys.executable,
        "-c",
        BUILD_AND_TAG,
        SAMPLE,
    ]
    assert subprocess.run(command, env=settings, capture_output=True, text=True, check=True).stdout == ""
    assert "AF_INET" not in trace.read_text()
    assert [path for path in home.rglob("*") if path.is_file() and "onsi" not in path.relative_to(home).parts] == []


def test_a_damaged_download_is_fetched_again(monkeypatch, tmp_path):
    whole = {name: encoder._download(name) for name in (encoder.MODEL_FILE, encoder.TOKENIZER_FILE)}
    (tmp_path / "cut").write_bytes(b"cut short")

    def download(_repository, name, revision, force_download):
        assert revision == encoder.REVISION
        return whole[name] if force_download else tmp_path / "cut"

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: str(tmp_path / "cut"))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert encoder._load.__wrapped__(None).encode(["a word"]).shape == (1, encoder.DIMENSIONS)


def test_a_damaged_copy_names_the_files_to_replace(tmp_path):
    (tmp_path / "onnx").mkdir()
    for name in encoder.MODEL_FILE, encoder.TOKENIZER_FILE:
        (tmp_path / name).write_bytes(b"cut short")
    with pytest.raises(OnsiError, match=r"damaged; copy onnx/\S+ and tokenizer\.json"):
        encoder.load_encoder(tmp_path)
