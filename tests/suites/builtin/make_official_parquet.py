"""Writes the Parquet files beside this one: a made-up row each, with the columns of the official downloads."""

import pathlib

import pyarrow as pa
import pyarrow.parquet as pq

ROWS = {
    "mmlu": {"question": " Why? ", "subject": "anatomy", "choices": ["w", "x", "y", "z"], "answer": 2},
    "arc": {"id": "x", "question": "Why?", "choices": {"text": ["x", "y"], "label": ["1", "2"]}, "answerKey": "2"},
}
for name, row in ROWS.items():
    path = pathlib.Path(__file__).with_name(f"{name}.parquet")
    pq.write_table(pa.Table.from_pylist([row]), path, write_statistics=False, store_schema=False)
