"""Time each task combination, format and interface on one sentence, 10,000 short documents and one long document.

    python scripts/time_interfaces.py TEXT [--model-size tiny]

TEXT is any prose with 10,000 sentences or more. Needs the `serve` extra.
"""

import argparse
import http.client
import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LONG = 50_000  # characters
CLIENTS = 32
API = """import sys, kwja
for document in kwja.Analyzer(model_size=sys.argv[1]).pipe(open(sys.argv[2], encoding="utf-8")):
    sys.stdout.write(document.to_knp())"""


def serve(kwja: list[str], options: list[str], documents: list[str]) -> None:
    with subprocess.Popen([*kwja, "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True) as server:
        port = int(server.stderr.readline().rpartition(":")[2])

        def client(share: list[str]) -> None:
            connection = http.client.HTTPConnection("127.0.0.1", port)
            for text in share:
                body = json.dumps({"text": text}, ensure_ascii=False).encode()
                connection.request("POST", "/analyze", body, {"Content-Type": "application/json"})
                reply = connection.getresponse()
                if not reply.read() or reply.status != 200:
                    raise RuntimeError(f"the server answered {reply.status}")

        try:
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(client, [documents[index::CLIENTS] for index in range(CLIENTS)]))
        finally:
            server.terminate()


def time_all(documents: list[str], size: str, folder: Path) -> dict[str, float]:
    kwja, options = [sys.executable, "-m", "kwja"], ["--model-size", size]
    text, seconds = folder / "text", {}
    text.write_text("\n".join(documents), encoding="utf-8")
    (folder / "given.jsonl").write_text("\n".join(json.dumps({"text": each}) for each in documents))

    def timed(name: str, command: list, stdin: Path = text) -> None:
        with stdin.open("rb") as source, (folder / name).open("wb") as output:
            start = time.perf_counter()
            subprocess.run(command, stdin=source, stdout=output, check=True)
            seconds[name] = time.perf_counter() - start

    by_line = [*options, "--documents", "line"]
    for tasks in ("typo", "char", "typo,char", "char,seq2seq", "char,word", "typo,char,word"):
        timed(tasks, [*kwja, *by_line, "--filename", text, "--tasks", tasks])
    for name, source in (("knp", "char,word"), ("jumanpp", "char,seq2seq")):
        timed(
            f"{name} in, word",
            [*kwja, *options, "--filename", folder / source, "--input-format", name, "--tasks", "word"],
        )
    as_jsonl = ["--input-format", "jsonl", "--output-format", "jsonl"]
    timed("standard input, jsonl in and out", [*kwja, *options, *as_jsonl], folder / "given.jsonl")
    timed("annotate, html", [*kwja, "annotate", text, "--output", folder / "job", *by_line, "--output-format", "html"])
    timed("Python", [sys.executable, "-c", API, size, text])
    start = time.perf_counter()
    serve(kwja, options, documents)
    return seconds | {f"server, {CLIENTS} clients": time.perf_counter() - start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", type=Path)
    parser.add_argument("--model-size", default="base")
    arguments = parser.parse_args()
    sentences = re.findall(r"[^。\s][^。\n]*。", arguments.text.read_text(encoding="utf-8"))
    short = [sentence for sentence in sentences if len(sentence) <= 40][:10_000]
    print(f"Seconds, whole process. The {len(short)} short documents have {sum(map(len, short))} characters.")
    columns = []
    for documents in (short[:1], short, ["".join(sentences)[:LONG]]):
        with tempfile.TemporaryDirectory() as folder:
            columns.append(time_all(documents, arguments.model_size, Path(folder)))
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name]:.1f} |" for column in columns))


if __name__ == "__main__":
    main()
