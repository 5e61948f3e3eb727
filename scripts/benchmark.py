"""Time kwja and its peers in turn on the same text, as whole processes, and print the median ratios.

    python scripts/benchmark.py TEXT --ginza GINZA_VENV/bin/python

TEXT has one document a line. The peers are in scripts/peers.py. Needs the `train` extra, and Linux for peak memory.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

PEERS = str(Path(__file__).with_name("peers.py"))
KWJA = [sys.executable, "-m", "kwja"]
SHORT = "太郎は京都大学に行った。彼は図書館で本を借りた。"
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
WARM_REQUESTS = 100


def run(commands: list[list[str]], environment: dict[str, str] | None = None) -> tuple[float, float]:
    """Run commands side by side. Gives the seconds until all have ended, and the largest process's peak MB."""
    start = time.perf_counter()
    processes = [
        subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | (environment or {}))
        for command in commands
    ]
    waits = [os.wait4(process.pid, 0) for process in processes]
    if any(status for _, status, _ in waits):
        sys.exit(f"failed: {commands[0]}")
    return time.perf_counter() - start, max(usage.ru_maxrss for _, _, usage in waits) / 1024


def warm_request(command: list[str], documents: list[str]) -> float:
    """The mean milliseconds from sending a document and EOD to reading EOD."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        seconds = []
        for document in [SHORT, *documents]:
            start = time.perf_counter()
            print(document, "EOD", sep="\n", file=process.stdin, flush=True)
            while process.stdout.readline() not in ("EOD\n", ""):
                pass
            seconds.append(time.perf_counter() - start)
    return 1000 * sum(seconds[1:]) / len(documents)


def measure_once(documents: list[str], ginza: str, folder: Path) -> dict[str, float]:
    cores = len(os.sched_getaffinity(0))

    def write(name: str, lines: list[str]) -> str:
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return str(folder / name)

    def rate(lines: list[str], seconds: float) -> float:
        return sum(max(line.count("。"), 1) for line in lines) / seconds

    def ours(*options: str, lines: list[str] = documents) -> tuple[float, float]:
        seconds, memory = run([[*KWJA, "--documents", "line", "--filename", write("ours", lines), *options]])
        return rate(lines, seconds), memory

    def theirs(python: str, peer: str, lines: list[str]) -> tuple[float, float]:
        commands = [[python, PEERS, peer, write(f"{peer}{core}", lines[core::cores])] for core in range(cores)]
        seconds, memory = run(commands, ONE_THREAD)
        return rate(lines, seconds), memory

    figures = {}
    figures["ginza"], figures["ginza MB"] = theirs(ginza, "ginza", documents)
    figures["base"], figures["base MB"] = ours()
    figures["base, one process"], _ = ours("--jobs", "1")
    figures["tiny"], figures["tiny MB"] = ours("--model-size", "tiny")
    figures["char"], _ = ours("--tasks", "char")
    figures["typo,char,word"], _ = ours("--tasks", "typo,char,word")
    figures["large"], figures["large MB"] = ours("--model-size", "large", lines=documents[: len(documents) // 4])
    # The baseline is slow, so it gets little text and its start-up is left out.
    few = write("few", documents[:16])
    seconds = float(subprocess.run([sys.executable, PEERS, "baseline", few], capture_output=True, check=True).stdout)
    figures["baseline"] = rate(documents[:16], seconds)
    figures["ginza short s"], _ = run([[ginza, PEERS, "ginza", write("short", [SHORT])]], ONE_THREAD)
    figures["short s"], _ = run([[*KWJA, "--text", SHORT]])
    figures["help s"], _ = run([[*KWJA, "--help"]])
    figures["ginza warm ms"] = warm_request([ginza, PEERS, "ginza-stdin"], documents[:WARM_REQUESTS])
    figures["warm ms"] = warm_request(KWJA, documents[:WARM_REQUESTS])
    return figures


RATIOS = [
    *[("base", "ginza"), ("base", "baseline"), ("large", "baseline"), ("tiny", "ginza"), ("char", "ginza")],
    *[("base", "base, one process"), ("base", "typo,char,word"), ("short s", "ginza short s")],
    *[("help s", "ginza short s"), ("warm ms", "ginza warm ms"), ("base MB", "ginza MB")],
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", type=Path)
    parser.add_argument("--ginza", required=True, help="a Python with ginza and ja-ginza installed")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    documents = [line for line in arguments.text.read_text(encoding="utf-8").splitlines() if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        rounds = [measure_once(documents, arguments.ginza, Path(folder)) for _ in range(arguments.rounds)]
    print("Medians; sentences a second where no unit is given.")
    for name in rounds[0]:
        print(f"{name:40} {median(figures[name] for figures in rounds):9.2f}")
    for above, below in RATIOS:
        print(f"{f'{above} / {below}':40} {median(figures[above] / figures[below] for figures in rounds):9.2f}")


if __name__ == "__main__":
    main()
