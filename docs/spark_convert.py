"""Reduces JSONL logs to compact rollout records, on the executors that hold them.

spark-submit spark_convert.py INPUT OUTPUT [flags for convert]
"""

import os
import shlex
import sys

from pyspark import SparkContext

source, target, *flags = sys.argv[1:]
command = shlex.join(["reward-audit", "convert", "--allow-empty", *flags])

with SparkContext(appName="reward-audit convert") as spark:
    lines = spark.textFile(source, minPartitions=spark.defaultParallelism)
    # By default pipe() gives the command no environment, and ignores its exit code.
    compact = lines.pipe(command, env={"PATH": os.environ["PATH"]}, checkCode=True)
    compact.saveAsTextFile(target)
