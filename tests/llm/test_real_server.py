"""The protocol, against `transformers serve`. So small a model says nothing about accuracy."""

import os
import shutil
import socket
import subprocess
import time

import pytest

import onsi
from onsi.llm.service import Service

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
pytestmark = pytest.mark.skipif(not shutil.which("transformers"), reason="needs `transformers serve` on the PATH")


@pytest.fixture
def url():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = ["transformers", "serve", MODEL, "--host", "127.0.0.1", "--port", str(port), "--dtype", "float32"]
    with subprocess.Popen(command, env=os.environ | {"OMP_NUM_THREADS": "1"}) as server:
        try:
            while not listens(port):
                if server.poll() is not None:
                    pytest.skip("`transformers serve` lacks its extra or the model")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_real_server(url, ontology, caplog):
    model = onsi.LanguageModel(MODEL, url, share=1)
    assert "Paris" in Service(model).reply("Answer in one word.", "What is the capital of France?")
    mentions = onsi.tag(ontology, ["The food was cold"], llm=model)
    assert ("lookup" in set(mentions.source)) == ("no usable reply for 1 of 1" in caplog.text)
    with pytest.raises(onsi.OnsiError, match="check --llm"):
        onsi.tag(ontology, ["The food was cold"], llm=onsi.LanguageModel("unknown", url, share=1))
