"""A check as tasks for any scheduler. All functions, arguments and results can be pickled.

    job = plan("s3://bucket/logs/")
    surveys = pool.map(survey, job.parts)          # reads the large files, in parts
    outputs = pool.map(run_all, merge(job, surveys))  # where run_all is list(run(task))
    closing = finish(job, [records.pop() for records in outputs])

The records are those of `utf8scan.check`. A task writes nothing and depends only on its argument,
so it can be run again.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, TypeAlias, Unpack

from . import _files, _parts
from ._check import Flags
from ._files import File, Paths
from ._native import Check, RangeSummary
from ._record import Record, Total, describe, failure
from ._scan import check_files, drive_files

__all__ = ["Part", "Plan", "Survey", "Task", "finish", "merge", "plan", "run", "survey"]

SPLIT_SIZE = 256 << 20
_OPEN_COST = 256 << 10
"""What a file counts for in a pack beyond its size, so that no task has too many."""


@dataclass(frozen=True)
class Pack:
    """Files that are read whole."""

    flags: Mapping[str, object]
    files: list[File]


@dataclass(frozen=True)
class Part:
    """A byte range or some row groups of the large file with this `number`."""

    flags: Mapping[str, object]
    number: int
    file: File
    piece: _parts.Bytes | _parts.RowGroups
    is_first_faulty: bool = False

    @property
    def key(self) -> tuple[int, int]:
        return self.number, self.piece.span.start


@dataclass(frozen=True)
class Known:
    """Records that planning and merging have found, with their summary last."""

    records: list[Record]


Task: TypeAlias = Pack | Part | Known


@dataclass(frozen=True)
class Plan:
    """All the work of a check. Each of its `parts` needs a `survey`."""

    names: list[str]
    """What fails if there is nothing to check."""
    parts: list[Part]
    packs: list[Pack]
    known: Known


@dataclass(frozen=True)
class Survey:
    """What a part holds, in a few hundred bytes, or why it could not be read."""

    key: tuple[int, int]
    summary: RangeSummary | bool = False
    error: str | None = None


def plan(
    paths: Paths,
    all: bool = False,
    split_size: int = SPLIT_SIZE,
    storage_options: Mapping[str, Any] | None = None,
    min_tasks: int = 1,
    **flags: Unpack[Flags],
) -> Plan:
    """Lists `paths`, cuts the files of more than `split_size` bytes, and packs the others.

    Packs are made smaller where that gives `min_tasks`. Local paths are made absolute, and must be
    the same on every worker. The other arguments are those of `utf8scan.check`.
    """
    if split_size < 1 or min_tasks < 1:
        raise ValueError("split_size and min_tasks must be positive")
    options = {"all": all} | {
        name: list(value) if isinstance(value, Iterator) else value for name, value in flags.items()
    }
    check, total = Check(**options), Total()
    names = [
        name if _files.is_url(name) or not name else os.path.join(os.getcwd(), name)
        for name in _files.names(paths)
    ]
    files: list[File] = []
    records: list[Record] = []
    lone = Check(**options | {"threads": 1})
    for name in names:
        if _files.is_url(name):
            files += _files.list_url(check, name, storage_options)
            continue
        for output in drive_files(lone.walk(name), [], 1, total):
            if isinstance(output, str):
                files.append(_files.measure(output, is_named=output == name))
            elif isinstance(output, Record):
                records.append(output)

    large = {number: file for number, file in enumerate(files) if file.size > split_size}
    with ThreadPoolExecutor(32) as pool:
        cuts = pool.map(lambda file: _parts.cut(lone, file, split_size), large.values())
        parts = [
            Part(options, number, file, piece)
            for (number, file), pieces in zip(large.items(), cuts, strict=True)
            for piece in pieces
        ]
    is_cut = {part.number for part in parts}
    whole = [file for number, file in enumerate(files) if number not in is_cut]
    costs = [file.size + _OPEN_COST for file in whole]
    limit = min(max(split_size, 16 * _OPEN_COST), sum(costs) // min_tasks)
    packs = [Pack(options, whole[span.start : span.stop]) for span in _parts.batches(costs, limit)]
    return Plan(names if check.needs_text else [], parts, packs, Known([*records, total.summary()]))


def survey(part: Part) -> Survey:
    """Reads a part for the first time. Only one with a finding is read again."""
    try:
        summary = part.piece.survey(Check(**part.flags), part.file)
        part.file.verify()
    except Exception as error:
        return Survey(part.key, error=describe(error))
    return Survey(part.key, summary)


def merge(plan: Plan, surveys: Iterable[Survey]) -> list[Task]:
    """The tasks to `run`, given a survey of each part, in any order and any number of times."""
    by_key = {survey.key: survey for survey in surveys}
    if missing := [part for part in plan.parts if part.key not in by_key]:
        raise ValueError(f"a part of {missing[0].file.name} has no survey")
    *records, summary = plan.known.records
    tasks: list[Task] = [*plan.packs]
    total = Total([summary])
    for _, group in groupby(plan.parts, lambda part: part.number):
        parts = list(group)
        file = parts[0].file
        if isinstance(parts[0].piece, _parts.RowGroups):
            records += map(total.count, parts[0].piece.skipped)
        faulty, error = _faulty_parts(parts, by_key)
        tasks += faulty[:1] if Check(**parts[0].flags).wanted == "first" else faulty
        if error is not None:
            records.append(total.count(failure(file.name, error)))
        if faulty or error is None:
            total.judge(file.size)
    return [*tasks, Known([*records, total.summary()])]


def _faulty_parts(
    parts: list[Part], surveys: Mapping[tuple[int, int], Survey]
) -> tuple[list[Part], str | None]:
    """The parts of one file that have findings, up to the first error, and that error."""
    faulty: list[Part] = []
    before = None
    for part in parts:
        found = surveys[part.key]
        if found.error is not None:
            return faulty, found.error
        piece, summary = part.piece, found.summary
        if isinstance(piece, _parts.Bytes) and isinstance(summary, RangeSummary):
            piece = replace(piece, before=before or piece.before)
            before, summary = piece.before.merge(summary), summary.is_faulty
        if summary:
            faulty.append(replace(part, piece=piece, is_first_faulty=not faulty))
    return faulty, None


def run(task: Task) -> Iterator[Record]:
    """Yields the records of a task, and last a summary of it, which is for `finish`."""
    if isinstance(task, Known):
        yield from task.records
        return
    check, total = Check(**task.flags), Total()
    if isinstance(task, Pack):
        yield from check_files(check, task.files, total)
    else:
        try:
            for finding in task.piece.findings(check, task.file):
                total.counts["invalid"] = int(task.is_first_faulty)
                yield total.count(finding)
            task.file.verify()
        except Exception as error:
            yield total.count(failure(task.file.name, describe(error)))
    yield total.summary()


def finish(plan: Plan, summaries: Iterable[Record]) -> list[Record]:
    """The last records of the check, given the summary of each task once."""
    return Total(summaries).close(plan.names)
