"""The unit of work: records in, written documents out. It runs the same here, in a worker process or on a cluster."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from kwja.errors import InputError, ModelError
from kwja.formats import output
from kwja.formats.records import Record, parse
from kwja.options import InputFormat, Options, OutputFormat
from kwja.pipeline import Pipeline


@dataclass(frozen=True)
class Job:
    options: Options
    input_format: InputFormat = InputFormat.RAW
    output_format: OutputFormat | None = None
    fingerprint: str = ""  # of the pipeline that a worker on another machine must have

    @property
    def writer(self) -> output.Writer:
        return output.writer(self.output_format, self.options)


class Result(NamedTuple):
    record: Record  # without its content
    text: str
    error: str = ""
    has_typos: bool = False


_loading = threading.Lock()
_cached_pipeline = lru_cache(maxsize=2)(lambda options, fingerprint: Pipeline(options))


def pipeline_for(job: Job) -> Pipeline:
    """Loaded once a process. A forked worker inherits it."""
    with _loading:
        pipeline: Pipeline = _cached_pipeline(job.options, job.fingerprint)
    if job.fingerprint and job.fingerprint != pipeline.fingerprint:
        raise ModelError("a worker has another version of kwja, of a model or of the user dictionary than this machine")
    return pipeline


def run(job: Job, records: Sequence[Record], threads: int = 1) -> list[Result]:
    """A result for each record. One that fails takes no other with it."""
    pipeline, write = pipeline_for(job), job.writer.write
    try:
        documents = {
            index: parse(record, job.input_format) for index, record in enumerate(records) if not record.is_empty
        }
        pipeline(list(documents.values()), [records[index].number for index in documents], threads)
        texts = {index: write(document) for index, document in documents.items()}
        corrected = {index for index, document in documents.items() if document.edits}
        return [
            Result(replace(record, content=""), texts.get(index, ""), has_typos=index in corrected)
            for index, record in enumerate(records)
        ]
    except Exception as error:
        if len(records) > 1:
            return [result for record in records for result in run(job, [record], threads)]
        cause = str(error) if isinstance(error, InputError) else f"a fault in kwja, please report it: {error!r}"
        return [Result(replace(records[0], content=""), "", " ".join(cause.split())[:500])]
