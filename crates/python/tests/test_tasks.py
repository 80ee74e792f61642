import pickle
import random

import pytest

import utf8scan
from samples import fields, fill, unordered
from utf8scan import tasks


def travel(value):
    return pickle.loads(pickle.dumps(value))


def survey_all(plan):
    """Each survey twice, and in any order."""
    surveys = [travel(tasks.survey(travel(part))) for part in plan.parts] * 2
    random.Random(4).shuffle(surveys)
    return surveys


def run_all(plan, surveys):
    outputs = [travel(list(tasks.run(travel(task)))) for task in tasks.merge(plan, surveys)]
    closing = tasks.finish(plan, [records.pop() for records in outputs])
    return [record for records in outputs for record in records] + closing


@pytest.mark.parametrize("split_size", [7001, 100_000, 1 << 30])
@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"all": True},
        {"each_record": True, "profile": "jsonb"},
        {"raw": True},
        {"text_only": True},
    ],
    ids=str,
)
def test_tasks_give_the_records_of_one_machine(tmp_path, split_size, keywords):
    (fill(tmp_path, with_parquet=True) / "link").symlink_to("clean.txt")
    paths = [tmp_path, tmp_path / "missing"]
    plan = travel(tasks.plan(paths, split_size=split_size, **keywords))
    expected = unordered(fields(utf8scan.check(paths, **keywords)))
    assert unordered(fields(run_all(plan, survey_all(plan)))) == expected


def test_only_plain_files_and_parquet_are_cut(tmp_path):
    plan = tasks.plan(fill(tmp_path, with_parquet=True), split_size=2000)
    cut = {part.file.name.rpartition("/")[2] for part in plan.parts}
    assert cut == {"clean.txt", "cut.log", "late.csv", "wide.txt", "table.parquet"}
    assert sum(part.file.name.endswith("parquet") for part in plan.parts) == 8
    assert [len(pack.files) for pack in plan.packs] == [7]
    assert len(tasks.plan(tmp_path, min_tasks=4).packs) >= 4
    assert len(pickle.dumps(tasks.survey(plan.parts[0]))) < 400
    with pytest.raises(ValueError, match="no survey"):
        tasks.merge(plan, [])


@pytest.mark.parametrize("is_surveyed", [False, True])
def test_a_file_that_changes_after_planning_is_a_failure(tmp_path, is_surveyed):
    (path := tmp_path / "a.txt").write_bytes(b"a" * 5000 + b"\xff")
    plan = tasks.plan(path, split_size=1000)
    surveys = survey_all(plan) if is_surveyed else None
    path.write_bytes(b"a" * 5002)
    failure, summary = run_all(plan, surveys or survey_all(plan))
    assert (failure.message, summary.failed) == ("it changed while it was being read", 1)


def test_planning_nothing_is_no_pass(tmp_path):
    assert run_all(tasks.plan(tmp_path), []) == list(utf8scan.check(tmp_path))
