"""What the notebooks share: a working folder, Spark with Colonnade, and the command line."""

import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import matplotlib.style
from pyspark.sql import DataFrame, SparkSession

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
EXTENSIONS = ["io.colonnade.connector.ColonnadeExtensions", "io.colonnade.jobs.AnalysisExtensions"]


def start(name: str, zone: str = "UTC") -> SparkSession:
    """Empties data/notebooks/<name>, moves there, and opens its `store` as the catalog `wc`."""
    folder = ROOT / "data" / "notebooks" / name
    folder.mkdir(parents=True, exist_ok=True)
    # The folder itself stays, since a Spark that is already running has it as its own.
    for entry in folder.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink()
    os.chdir(folder)
    matplotlib.style.use(HERE / "plots.mplstyle")
    _launch("--help")  # Builds the jar if it is missing or out of date.
    spark = session()
    spark.conf.set("spark.sql.session.timeZone", zone)
    spark.conf.set("spark.sql.catalog.wc", "io.colonnade.connector.ColonnadeCatalog")
    spark.conf.set("spark.sql.catalog.wc.path", str(folder / "store"))
    return spark


def session() -> SparkSession:
    """Local Spark, in UTC, with the jar that was built last: the connector and the analyses."""
    jars = (ROOT / "jobs" / "target").glob("colonnade-jobs-*[0-9T].jar")
    jar = max(jars, key=lambda path: path.stat().st_mtime)
    logging = f"-Dlog4j2.configurationFile={(HERE / 'log4j2.properties').as_uri()}"
    return (
        SparkSession.builder.master("local[*]")
        .config("spark.jars", jar.as_uri())
        .config("spark.sql.extensions", ",".join(EXTENSIONS))
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.execution.arrow.pyspark.enabled", True)
        .config("spark.sql.shuffle.partitions", 8)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.memory", "2g")
        .config("spark.driver.extraJavaOptions", logging)
        .config("spark.ui.enabled", False)
        .config("spark.ui.showConsoleProgress", False)
        .getOrCreate()
    )


def colonnade(arguments: str) -> None:
    """Runs bin/colonnade, and prints its report with paths relative to the working folder."""
    report = _launch(*shlex.split(arguments))
    print(report.replace(f"{Path.cwd()}/", "").replace("file:", ""), end="")


def _launch(*arguments: str) -> str:
    command = [str(ROOT / "bin" / "colonnade"), *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(result.stderr.strip())
    return result.stdout


@dataclass(frozen=True)
class Scan:
    """What one run of a query did."""

    rows: int
    plan: str
    bytes_read: int


def measure(query: DataFrame) -> Scan:
    """Runs a query that has one scan and no shuffle, and reads what the Spark UI would show."""
    rows = len(query.collect())
    scan = query._jdf.queryExecution().executedPlan().collectLeaves().head()
    plan, _, _ = scan.scan().description().partition(", asOf")
    return Scan(rows, plan, scan.metrics().apply("bytesRead").value())
