"""A corpus job: files in, ordered shards out. It can be killed at any point and run again."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from kwja.errors import InputError, KwjaError
from kwja.formats.files import open_file
from kwja.formats.records import Reader
from kwja.jobs import stream, work

FORMAT_VERSION = 1
_JOB, _FAILURES, _STATE = "job.json", "failures.jsonl", ".kwja"


def list_inputs(inputs: Sequence[Path], folder: Path) -> list[Path]:
    """Files in the order given, and those in a folder by name. Hidden files and the job's own are left out."""
    paths = []
    for path in inputs:
        if path.is_dir():
            found = (
                each
                for each in sorted(path.rglob("*"))
                if each.is_file() and folder.resolve() not in each.resolve().parents
            )
            paths += [each for each in found if not any(part.startswith(".") for part in each.relative_to(path).parts)]
        elif path.is_file():
            paths.append(path)
        else:
            cause = "not a regular file, so a job could not resume" if path.exists() else "No such file or directory"
            raise InputError(f"{path}: {cause}")
    if not paths:
        raise InputError(f"no files in {', '.join(map(str, inputs))}")
    return paths


def annotate(
    job: work.Job,
    reader: Reader,
    paths: list[Path],
    folder: Path,
    shard_size: int,
    workers: int,
    executor: Executor | None = None,
    on_progress: Callable[[int], None] = lambda done: None,
) -> int:
    """Gives the number of documents that failed. `on_progress` gets the bytes of input that are done."""
    fingerprint = work.pipeline_for(job).fingerprint
    job = replace(job, fingerprint=fingerprint) if executor else job
    suffix = job.writer.suffix
    try:
        (folder / _STATE).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _STATE / "lock", timeout=1):
            _check_same_job(folder, _describe(job, fingerprint, reader, paths, shard_size))
            done = {int(path.stem.removeprefix("part-")) for path in folder.glob(f"part-[0-9]*.{suffix}")}
            records = (record for record in reader.files(paths) if record.number // shard_size not in done)
            results = chain.from_iterable(stream.analyse(job, records, workers, executor))
            for shard, group in groupby(results, key=lambda result: result.record.number // shard_size):
                _write(folder, f"part-{shard:06d}.{suffix}", _shard(job, group, folder, shard, on_progress))
            failures = [path.read_text("utf-8") for path in sorted((folder / _STATE).glob("failures-*"))]
            _write(folder, _FAILURES, failures)
            return sum(text.count("\n") for text in failures)
    except Timeout as error:
        raise KwjaError(f"another job is writing {folder}") from error
    except OSError as error:
        raise KwjaError(
            f"can't write to {folder}: {error.strerror}. Finished shards are kept: run the same command to resume"
        ) from error


def _shard(
    job: work.Job, results: Iterable[work.Result], folder: Path, shard: int, on_progress: Callable[[int], None]
) -> Iterator[str]:
    writer, failures = job.writer, []
    yield writer.head
    for record, text, error, _ in results:
        yield from (text, "EOD\n" * (writer.ends_with_eod and bool(text)))
        if error:
            failures.append(
                json.dumps({"file": record.source, "line": record.line, "document": record.number, "cause": error})
                + "\n"
            )
        on_progress(record.progress)
    yield writer.tail
    if failures:  # before the shard is in place, which is what says that it is done
        _write(folder, f"{_STATE}/failures-{shard:06d}", failures)


def _write(folder: Path, name: str, pieces: Iterable[str]) -> None:
    partial = folder / _STATE / f"partial-{Path(name).name}"
    try:
        with partial.open("w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(folder / name)
    finally:
        partial.unlink(missing_ok=True)


def _describe(job: work.Job, fingerprint: str, reader: Reader, paths: list[Path], shard_size: int) -> dict[str, Any]:
    options = {name: value for name, value in asdict(job.options).items() if name not in ("models", "user_dict")}
    options["tasks"] = options.pop("stages")  # as the user names them
    options |= asdict(reader) | {"output_format": job.output_format, "shard_size": shard_size}
    inputs = []
    for path in paths:
        with open_file(path) as file:
            inputs.append([path.name, hashlib.file_digest(file, "sha256").hexdigest()])
    description = {"format_version": FORMAT_VERSION, "options": options, "model": fingerprint, "inputs": inputs}
    result: dict[str, Any] = json.loads(json.dumps(description))
    return result


def _check_same_job(folder: Path, description: dict[str, Any]) -> None:
    if not (folder / _JOB).exists():
        if any(path.name != _STATE for path in folder.iterdir()):
            raise KwjaError(f"{folder} holds other files: give an empty or new folder as --output")
        _write(folder, _JOB, [json.dumps(description, indent=1) + "\n"])
        return
    try:
        earlier = dict(json.loads((folder / _JOB).read_bytes()))
    except (ValueError, TypeError) as error:
        raise KwjaError(f"{folder / _JOB} is damaged: give a new folder as --output") from error
    names = {
        "format_version": "job format",
        "options": "options",
        "model": "model, user dictionary or kwja version",
        "inputs": "input files",
    }
    if changed := [name for key, name in names.items() if earlier.get(key) != description[key]]:
        raise KwjaError(
            f"{folder} was started with other {' and '.join(changed)}: restore them, or give a new folder as --output"
        )
