"""A corpus job: files in, ordered shards out. It can be killed at any point and run again."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from kwja.errors import InputError, KwjaError
from kwja.formats.files import open_file
from kwja.formats.records import Reader
from kwja.jobs import stream, work
from kwja.jobs.shards import STATE, Shard, write_file
from kwja.options import Device
from kwja.pipeline import shared_pipeline

FORMAT_VERSION = 2
_JOB, _FAILURES = "job.json", "failures.jsonl"
logger = logging.getLogger("kwja")


def list_inputs(inputs: Sequence[Path], folder: Path) -> list[Path]:
    """Files in the order given, and those in a folder by name. Hidden files and jobs' folders are left out."""
    paths = []
    seen = {folder.resolve()}
    for path in inputs:
        if path.is_dir():
            paths += [each for each in _walk(path, seen.copy()) if folder.resolve() != each.parent.resolve()]
        elif path.is_file():
            paths.append(path)
        else:
            cause = "not a regular file, so a job could not resume" if path.exists() else "No such file or directory"
            raise InputError(f"{path}: {cause}")
    if not paths:
        raise InputError(f"no files in {', '.join(map(str, inputs))}")
    return paths


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Follows links, and enters each folder once. Of a job's own folder it gives the shards."""
    seen.add(folder.resolve())
    try:
        for path in sorted(folder.glob("part-*") if _is_job(folder) else folder.iterdir()):
            if path.name.startswith("."):
                continue
            if path.is_file():
                yield path
            elif path.is_dir():
                yield from () if path.resolve() in seen or _is_job(path) else _walk(path, seen)
            elif path.is_symlink() and not path.exists():
                raise InputError(f"{path}: the link leads nowhere")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error


def _is_job(folder: Path) -> bool:
    return (folder / _JOB).is_file() and ((folder / STATE).is_dir() or (folder / _FAILURES).is_file())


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
    """Gives the number of documents that failed or lost a line. `on_progress` gets the bytes of input done."""
    if executor:  # this machine need not have the workers' device
        fingerprint = shared_pipeline(replace(job.options, device=Device.CPU)).fingerprint
        runtime = executor.submit(work.runtime, job.options.device).result()
        job = replace(job, fingerprint=fingerprint, runtime=runtime)
    else:
        fingerprint, runtime = work.pipeline_for(job).fingerprint, work.runtime(job.options.device)
    description = _describe(job, reader, paths, shard_size) | {"model": fingerprint, "runtime": dict(runtime)}
    shard = lru_cache(maxsize=1)(lambda number: Shard(folder, number, job.writer))

    def results() -> Iterator[work.Result]:
        records = (record for record in reader.files(paths) if shard(record.number // shard_size).lacks(record))
        for batch in stream.analyse(job, records, workers, executor):
            yield from batch
            on_progress(batch[-1].record.progress)

    try:
        (folder / STATE).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / STATE / "lock", timeout=1):
            if _may_write(folder, description):
                for number, group in groupby(results(), key=lambda result: result.record.number // shard_size):
                    Shard(folder, number, job.writer).write(group)
                failures = (path.read_text("utf-8") for path in sorted((folder / STATE).glob("failures-*")))
                write_file(folder, folder / _FAILURES, failures)
            with (folder / _FAILURES).open("rb") as file:
                return len({json.loads(line)["document"] for line in file})
    except Timeout as error:
        raise KwjaError(f"another job is writing {folder}") from error
    except OSError as error:
        raise KwjaError(
            f"can't write to {folder}: {error.strerror}. Finished shards are kept: run the same command to resume"
        ) from error


def _describe(job: work.Job, reader: Reader, paths: list[Path], shard_size: int) -> dict[str, Any]:
    options = {name: value for name, value in asdict(job.options).items() if name not in ("models", "user_dict")}
    options["tasks"] = options.pop("stages")  # as the user names them
    options |= {"format": reader.format, "documents": reader.documents, "encoding": reader.encoding}
    options |= {"output_format": job.output_format, "shard_size": shard_size}
    inputs = []
    for path in paths:
        with open_file(path) as file:
            inputs.append([path.name, hashlib.file_digest(file, "sha256").hexdigest()])
    description = {"format_version": FORMAT_VERSION, "options": options, "inputs": inputs}
    result: dict[str, Any] = json.loads(json.dumps(description))
    return result


def _may_write(folder: Path, description: dict[str, Any]) -> bool:
    """Raises unless the folder is new or holds this job. One that kwja 3.0.0 has finished is left as it is."""
    if not (folder / _JOB).exists():
        if any(path.name != STATE for path in folder.iterdir()):
            raise KwjaError(f"{folder} holds other files: give an empty or new folder as --output")
        write_file(folder, folder / _JOB, [json.dumps(description, indent=1) + "\n"])
        return True
    try:
        earlier = json.loads((folder / _JOB).read_bytes())
        version = earlier["format_version"]
        changed = _changes(earlier, description) if version in (1, FORMAT_VERSION) else []
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise KwjaError(f"{folder / _JOB} is damaged: give a new folder as --output") from error
    if version != FORMAT_VERSION and not (version == 1 and (folder / _FAILURES).exists()):
        maker = "kwja 3.0.0, whose analysis differs" if version == 1 else "a newer kwja"
        raise KwjaError(f"{folder} was started by {maker}: finish it with that, or give a new folder as --output")
    if changed:
        raise KwjaError(
            f"{folder} was started with {' and '.join(changed)}: restore them, or give a new folder as --output"
        )
    if version == 1:
        logger.warning("%s was finished by kwja 3.0.0, with its models and dictionary, and is left as it is", folder)
    return bool(version == FORMAT_VERSION)


def _changes(earlier: dict[str, Any], now: dict[str, Any]) -> list[str]:
    changed = []
    if names := [name for name, value in earlier["options"].items() if now["options"].get(name) != value]:
        changed.append(f"other options ({', '.join(names)})")
    if earlier["inputs"] != now["inputs"]:
        changed.append("other input files")
    if earlier["format_version"] > 1:
        if earlier["model"] != now["model"]:
            changed.append("another model, user dictionary or kwja version")
        changed += [f"{name} {was}" for name, was in earlier["runtime"].items() if now["runtime"].get(name) != was]
    return changed
