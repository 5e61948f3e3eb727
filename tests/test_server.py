"""The server, on loopback."""

import json
import re
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import psutil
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
                client.process = process
                yield client
        finally:
            process.kill()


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


def test_an_unknown_key_is_refused(client):
    reply = client.post("/analyze", json={"text": TEXT, "output_format": "jsonl"})
    assert reply.status_code == 422
    assert "output_format" in reply.json()["detail"]


@pytest.mark.parametrize("name", ["knp", "jsonl"])
def test_a_request_of_several_sections(client, analyzer, name):
    text = (" " * 64_000 + "\n").join([TEXT] * 3)
    reply = client.post("/analyze", json={"text": text, "format": name})
    assert without_numbers(reply.text) == without_numbers(analyzer(text).write(name))


def workers(client):
    children = psutil.Process(client.process.pid).children()
    return [child for child in children if "resource_tracker" not in " ".join(child.cmdline())]


def send(client, text):
    """Without waiting for the reply."""
    body = json.dumps({"text": text}, ensure_ascii=False).encode()
    connection = socket.create_connection((client.base_url.host, client.base_url.port), timeout=120)
    head = f"POST /analyze HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
    connection.sendall(head.encode() + body)
    return connection


def wait_until_busy(worker):
    idle = worker.cpu_times().user
    while worker.cpu_times().user < idle + 0.05:
        time.sleep(0.01)


def test_a_killed_worker_is_replaced():
    with serving("--jobs", "1", "--tasks", "char") as client:
        (worker,) = workers(client)
        with send(client, TEXT * 1000) as connection:
            wait_until_busy(worker)
            worker.kill()
            assert connection.recv(12) == b"HTTP/1.1 200"
        (worker,) = workers(client)
        worker.kill()
        worker.wait(60)
        assert client.get("/health").status_code == 503
        assert client.post("/analyze", json={"text": TEXT}).status_code == 200
        assert client.get("/health").status_code == 200


def test_gone_clients_and_sigterm_drop_their_work():
    endless = TEXT * 80_000  # minutes of work
    with serving("--jobs", "1", "--model-size", "tiny", "--max-bytes", "9000000", "--queue-size", "1") as client:
        (worker,) = workers(client)
        for _ in range(3):  # as many as there is room for
            with send(client, endless):
                wait_until_busy(worker)
        assert client.post("/analyze", json={"text": TEXT}, timeout=60).status_code == 200
        with send(client, endless) as connection:
            wait_until_busy(worker)
            client.process.terminate()
            assert connection.recv(12) == b"HTTP/1.1 503"
        assert "Traceback" not in client.process.communicate(timeout=30)[1]  # a worker would hold the pipe open


def test_a_full_queue_answers_503():
    with serving("--queue-size", "1", "--jobs", "1") as client, ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: client.post("/analyze", json={"text": TEXT * 40}), range(12)))
    assert {reply.status_code for reply in replies} == {200, 503}
