import os
import signal
import sys
from pathlib import Path

import pyspark
import pytest
from pyspark.sql import SparkSession

import utf8scan
from samples import fields, fill, unordered
from utf8scan import tasks


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    """Two executors, each in a process of its own."""
    home = str(Path(pyspark.__file__).parent)
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_HOME=home, PYSPARK_PYTHON=sys.executable)
    quick = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.extraJavaOptions", quick)
        .config("spark.executor.extraJavaOptions", quick)
        .config("spark.scheduler.minRegisteredResourcesRatio", "1")
        .config("spark.cores.max", "2")
        .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
        .getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture
def expected(bucket, tmp_path_factory):
    folder = fill(tmp_path_factory.mktemp("tree"), with_parquet=True)
    bucket.put_folder(folder)
    *records, summary = fields(utf8scan.check(folder, each_record=True), folder)
    return unordered([*records, summary | {"bytes": str(summary["bytes"])}])


def scan(spark, bucket):
    frame = utf8scan.spark.check(
        spark, bucket.url, split_size=120_000, storage_options=bucket.options, each_record=True
    )
    assert set(frame.columns) == set(utf8scan.Record.__annotations__)
    rows = [
        utf8scan.Record({name: value for name, value in row.asDict().items() if value is not None})
        for row in frame.collect()
    ]
    return unordered(fields(rows, bucket.url))


def test_two_workers_give_the_records_of_one_machine(spark, bucket, expected):
    assert scan(spark, bucket) == expected


def test_killing_a_worker_changes_nothing(spark, bucket, expected, tmp_path, monkeypatch):
    def run_and_die(task):
        """Ends the executor after the first record of a range, once."""
        from utf8scan.tasks import Part, run

        daemon = Path(f"/proc/{os.getppid()}/stat").read_text()
        executor = int(daemon.rpartition(")")[2].split()[1])
        assert b"CoarseGrainedExecutorBackend" in Path(f"/proc/{executor}/cmdline").read_bytes()
        (tmp_path / f"executor-{executor}").touch()
        for record in run(task):
            yield record
            if isinstance(task, Part) and task.file.name.endswith(".csv") and task.is_first_faulty:
                try:
                    (tmp_path / "killed").mkdir()
                except FileExistsError:
                    continue
                os.kill(executor, signal.SIGKILL)
                os._exit(1)

    monkeypatch.setattr(tasks, "run", run_and_die)
    assert scan(spark, bucket) == expected
    assert (tmp_path / "killed").exists()
    assert len(list(tmp_path.glob("executor-*"))) >= 2
