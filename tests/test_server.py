"""The server, on loopback."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from conftest import COMMAND, TEXT, run

from kwja.options import OutputFormat


@contextmanager
def serving(*options):
    with subprocess.Popen([*COMMAND, "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def client():
    with serving() as client:
        yield client


def without_numbers(text):
    return re.sub(r"([0-9a-f]{12})-\d+", r"\1", text)


@pytest.mark.parametrize("name", [name for name in OutputFormat if name != "suggestions"])
def test_every_interface_gives_the_same_analysis(client, analyzer, tmp_path, name):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    run("annotate", tmp_path / "a.txt", "--output", tmp_path / "out", "--output-format", name)
    outputs = [
        run("--text", TEXT, "--output-format", name)[0],
        analyzer(TEXT).write(name),
        client.post("/analyze", json={"text": TEXT, "format": name}).text,
        next((tmp_path / "out").glob("part-*")).read_text(encoding="utf-8"),
    ]
    assert len(set(map(without_numbers, outputs))) == 1
    assert "図書" in outputs[0]


def test_32_clients_each_get_their_own_reply(client, analyzer, texts):
    requests = [
        (f"{number}番目の話。{texts[number % len(texts)]}", ("knp", "jsonl")[number % 2]) for number in range(128)
    ]
    with ThreadPoolExecutor(32) as pool:
        replies = list(
            pool.map(lambda pair: client.post("/analyze", json={"text": pair[0], "format": pair[1]}), requests)
        )
    for (text, name), reply in zip(requests, replies, strict=True):
        assert without_numbers(reply.text) == without_numbers(analyzer(text).write(name))


def test_routes_and_refusals(client):
    assert client.get("/health").json()["status"] == "ok"
    assert "/analyze" in client.get("/openapi.json").json()["paths"]
    assert client.post("/analyze", json={"text": "a" * 400_000}).status_code == 413
    assert client.post("/analyze", content=iter([b"{}"])).status_code == 411
    for body in ('{"text": 1}', '{"text": "a", "format": "xml"}', '{"text": "\\ud800"}', "{"):
        assert client.post("/analyze", content=body, headers={"Content-Type": "application/json"}).status_code == 422


def test_a_full_queue_answers_503():
    with serving("--queue-size", "1", "--jobs", "1") as client, ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: client.post("/analyze", json={"text": TEXT * 40}), range(12)))
    assert {reply.status_code for reply in replies} == {200, 503}
