import os
import subprocess
import sys
import unittest
from pathlib import Path

import pyspark
import reconcile
import reconcile.spark
from pyspark.sql import SparkSession

ENVIRONMENT = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "localhost"}
ROWS = [
    (0, b"Clara parked her scooter."),
    (1, None),
    (2, b"caf\xe9"),
    (3, b""),
    (4, b"a\0b"),
    (5, "🙂 Tom fed his cat.".encode()),
]


def start(master):
    builder = SparkSession.builder.master(master).config("spark.ui.enabled", "false")
    return (
        builder.config("spark.executor.memory", "512m")
        .config("spark.sql.execution.arrow.maxRecordsPerBatch", 2)
        .getOrCreate()
    )


def check_rows(test, spark):
    frame = (
        spark.createDataFrame(ROWS, "id int, raw binary").selectExpr("id", "cast(raw as string) text").repartition(2)
    )
    rows = reconcile.spark.resolve(frame, "text").drop("text").orderBy("id").collect()
    test.assertEqual([row.error is None for row in rows], [True, False, False, True, False, True])
    test.assertEqual([row.entities is None for row in rows], [False, True, True, False, True, False])
    for i in (0, 3, 5):
        expected = reconcile.Resolver().resolve(ROWS[i][1].decode()).entities
        found = [reconcile.Entity(e.id, e.name, [reconcile.Mention(*m) for m in e.mentions]) for e in rows[i].entities]
        test.assertEqual(found, expected)
    test.assertEqual(rows[5].entities[0].mentions[1].start, 10)


class Spark(unittest.TestCase):
    def test_two_local_threads(self):
        os.environ.update(ENVIRONMENT)
        with start("local[2]") as spark:
            check_rows(self, spark)
            frame = spark.createDataFrame([("a", 1)], "text string, error int")
            self.assertRaisesRegex(reconcile.Error, "no string column", reconcile.spark.resolve, frame, "error")
            self.assertRaisesRegex(reconcile.Error, "already a column", reconcile.spark.resolve, frame)
            names = ["a.b", "id", "id", "the.text"]
            odd = reconcile.spark.resolve(spark.createDataFrame([(1, 2, 3, "Tom fed his cat.")], names), "the.text")
            self.assertEqual(odd.columns, [*names, "entities", "error"])
            self.assertEqual((odd.first()[:3], odd.first().entities[0].name), ((1, 2, 3), "Tom"))
            page = spark.createDataFrame([("<b>Tom</b> fed his cat.",)], ["text"])
            row = reconcile.spark.resolve(page, format="html", resolved_column="new", edits_column="edits").first()
            self.assertEqual((row.new, row.edits[0].start), ("<b>Tom</b> fed Tom's cat.", 15))
            his = reconcile.spark.resolve(page, format="html", explain=True).first().entities[0].mentions[1]
            self.assertEqual((his.antecedent.start, his.antecedent.end, his.because[0]), (3, 6, "ranker"))
            speech = spark.createDataFrame([('"It is here," Ruth said.',)], ["text"])
            row = reconcile.spark.resolve(speech, quotations_column="quotations").first()
            speaker = row.entities[row.quotations[0].speaker]
            self.assertEqual((speaker.name, speaker.type, speaker.aliases), ("Ruth", "person", ["Ruth"]))

    def test_separate_executor_processes(self):
        home = {"SPARK_HOME": str(Path(pyspark.__file__).parent), "SPARK_SCALA_VERSION": "2.13"}
        result = subprocess.run(
            [sys.executable, "-B", __file__],
            env=os.environ | ENVIRONMENT | home,
            capture_output=True,
            text=True,
            timeout=400,
        )
        self.assertEqual(result.returncode, 0, result.stderr[-3000:])


if __name__ == "__main__":
    with start("local-cluster[2,1,1024]") as cluster:
        check_rows(unittest.TestCase(), cluster)
