"""Time kwja, its first release and its peers in turn, as whole processes, and print the median ratios.

    python scripts/benchmark.py NEWS CHAT NOVEL --release VENV/bin/python --ginza VENV/bin/python

NEWS and CHAT have one document a line, and NOVEL is one document. Both kwjas need `large`. The peers are in
scripts/peers.py. Needs the `train` extra, and Linux for peak memory.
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
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1"}  # 3.0.0 leaves it on
WARM_REQUESTS, BASELINE_DOCUMENTS = 30, 6
PIPE = """import sys, kwja
for document in kwja.Analyzer().pipe(open(sys.argv[1], encoding="utf-8"), processes=int(sys.argv[2])):
    sys.stdout.write(document.to_knp())"""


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


def read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def measure_once(arguments: argparse.Namespace, folder: Path) -> dict[str, float]:
    cores, news, figures = len(os.sched_getaffinity(0)), read_lines(arguments.news), {}
    few = news[: len(news) // 4]

    def write(name: str, lines: list[str]) -> str:
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return str(folder / name)

    def record(name: str, lines: list[str], commands: list[list[str]], environment: dict[str, str]) -> None:
        seconds, figures[f"{name} MB"] = run(commands, environment)
        figures[name] = sum(map(len, lines)) / seconds

    def command(name: str, *options: str, lines: list[str] = news, python: str = sys.executable) -> None:
        record(name, lines, [[python, "-m", "kwja", "--filename", write("text", lines), *options]], NO_TELEMETRY)

    by_line = ["--documents", "line"]
    for size, lines in (("base", news), ("tiny", news), ("large", few)):
        command(f"{size}, release", *by_line, "--model-size", size, lines=lines, python=arguments.release)
        command(size, *by_line, "--model-size", size, lines=lines)
    command("base with typo", *by_line, "--tasks", "typo,char,word")
    command("large with typo", *by_line, "--model-size", "large", "--tasks", "typo,char,word", lines=few)
    command("char", *by_line, "--tasks", "char")
    command("one document", lines=news)
    command("novel", lines=read_lines(arguments.novel))
    command("chat", *by_line, lines=read_lines(arguments.chat))
    for name, processes in (("pipe", 1), ("pipe with processes", cores)):
        record(name, news, [[sys.executable, "-c", PIPE, write("text", news), str(processes)]], {})
    ginza = [arguments.ginza, PEERS, "ginza"]
    record("ginza", news, [[*ginza, write(f"share{core}", news[core::cores])] for core in range(cores)], ONE_THREAD)
    # The baseline is slow, so it gets little text and its start-up is left out.
    baseline = [sys.executable, PEERS, "baseline", write("text", news[:BASELINE_DOCUMENTS])]
    figures["baseline"] = sum(map(len, news[:BASELINE_DOCUMENTS])) / float(subprocess.check_output(baseline))
    figures["ginza short s"], _ = run([[*ginza, write("text", [SHORT])]], ONE_THREAD)
    figures["short s"], _ = run([[*KWJA, "--text", SHORT]])
    figures["help s"], _ = run([[*KWJA, "--help"]])
    figures["ginza warm ms"] = warm_request([arguments.ginza, PEERS, "ginza-stdin"], news[:WARM_REQUESTS])
    figures["warm ms"] = warm_request(KWJA, news[:WARM_REQUESTS])
    return figures


RATIOS = [
    *((size, f"{size}, release") for size in ("base", "tiny", "large")),
    *((name, "base") for name in ("one document", "novel", "chat", "pipe", "pipe with processes", "base with typo")),
    ("large with typo", "large"),
    *((name, "ginza") for name in ("base", "tiny", "char")),
    *(("base", "baseline"), ("large", "baseline"), ("short s", "ginza short s")),
    *(("warm ms", "ginza warm ms"), ("base MB", "ginza MB")),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("news", "chat", "novel"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--release", required=True, help="a Python with kwja 3.0.0 installed")
    parser.add_argument("--ginza", required=True, help="a Python with ginza and ja-ginza installed")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rounds = [measure_once(arguments, Path(folder)) for _ in range(arguments.rounds)]
    flags = Path("/proc/cpuinfo").read_text().split()
    print("Vector instructions:", *(flag for flag in ("avx2", "avx_vnni", "avx512f", "avx512_vnni") if flag in flags))
    print("Medians; characters a second where no unit is given.")
    for name in rounds[0]:
        print(f"{name:40} {median(figures[name] for figures in rounds):9.2f}")
    for above, below in RATIOS:
        print(f"{f'{above} / {below}':40} {median(figures[above] / figures[below] for figures in rounds):9.2f}")


if __name__ == "__main__":
    main()
