"""Writing a job's files so that each appears whole or not at all, and a long document need not start again."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

from kwja.errors import KwjaError
from kwja.formats.output import Writer
from kwja.formats.records import Record
from kwja.jobs import work

STATE = ".kwja"
_SECTIONS_A_CHECKPOINT = 8


class _Checkpoint(NamedTuple):
    document: int = -1
    section: int = 0  # the last that is written
    sentences: int = 0
    sizes: tuple[int, ...] = (0, 0)  # of the output and the failures


class Shard:
    def __init__(self, folder: Path, number: int, writer: Writer) -> None:
        self._folder, self._writer = folder, writer
        self._paths = (folder / f"part-{number:06d}.{writer.suffix}", folder / STATE / f"failures-{number:06d}")
        self._partials = [_partial(folder, path) for path in self._paths]
        self._checkpoint_path = folder / STATE / f"checkpoint-{number:06d}"
        self._is_done = self._paths[0].exists()
        self._start = self._read_checkpoint()

    def lacks(self, record: Record) -> bool:
        return not self._is_done and (record.number, record.origin.index) > self._start[:2]

    def write(self, results: Iterable[work.Result]) -> None:
        try:
            with self._partials[0].open("ab") as output, self._partials[1].open("ab") as failures:
                for file, size in zip((output, failures), self._start.sizes, strict=True):
                    file.truncate(size)
                self._append(results, output, failures)
                has_failures = _sync(failures)
                _sync(output)
            if has_failures:  # before the shard is in place, which is what says that it is done
                self._partials[1].replace(self._paths[1])
            self._partials[0].replace(self._paths[0])
            self._checkpoint_path.unlink(missing_ok=True)
        finally:
            for path in () if self._checkpoint_path.exists() else self._partials:
                path.unlink(missing_ok=True)

    def _append(self, results: Iterable[work.Result], output: IO[bytes], failures: IO[bytes]) -> None:
        writer, assemble = self._writer, work.Assembler(self._writer, self._start.sentences)
        output.write(b"" if self._start.document >= 0 else writer.head.encode())
        for result in map(assemble, results):
            number, origin = result.record.number, result.record.origin
            if result.is_passing:
                raise KwjaError(
                    f"{origin.source}, line {origin.line}: {result.error}. "
                    "Finished work is kept: run the same command to resume, with fewer --jobs if memory ran out"
                )
            output.write((result.text + "EOD\n" * (writer.ends_with_eod and result.ends_document)).encode())
            for line, cause in result.problems:
                failure = {"file": origin.source, "line": line, "document": number, "cause": cause}
                failures.write(f"{json.dumps(failure)}\n".encode())
            if not (writer.needs_whole or origin.is_last or (origin.index + 1) % _SECTIONS_A_CHECKPOINT):
                checkpoint = _Checkpoint(number, origin.index, assemble.sentences, (_sync(output), _sync(failures)))
                write_file(self._folder, self._checkpoint_path, [json.dumps(checkpoint)])
        output.write(writer.tail.encode())

    def _read_checkpoint(self) -> _Checkpoint:
        try:
            checkpoint = _Checkpoint(*json.loads(self._checkpoint_path.read_bytes()))
            if all(path.stat().st_size >= size for path, size in zip(self._partials, checkpoint.sizes, strict=True)):
                return checkpoint
        except (FileNotFoundError, ValueError, TypeError):
            pass
        self._checkpoint_path.unlink(missing_ok=True)
        return _Checkpoint()


def write_file(folder: Path, path: Path, pieces: Iterable[str]) -> None:
    partial = _partial(folder, path)
    try:
        with partial.open("wb") as file:
            file.writelines(piece.encode() for piece in pieces)
            _sync(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _partial(folder: Path, path: Path) -> Path:
    return folder / STATE / f"partial-{path.name}"


def _sync(file: IO[bytes]) -> int:
    """Gives its size."""
    file.flush()
    os.fsync(file.fileno())
    return os.fstat(file.fileno()).st_size
