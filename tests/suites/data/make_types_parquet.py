"""Writes types.parquet beside this file. Made with pyarrow 27.0.0."""

import datetime
import decimal
import pathlib

import pyarrow as pa
import pyarrow.parquet as pq

message = pa.struct([("role", pa.string()), ("turns", pa.list_(pa.int8()))])
table = pa.table(
    {
        "text": pa.array(["café", None], pa.large_string()),
        "label": pa.array(["no", "yes"]).dictionary_encode(),
        "flag": pa.array([True, False]),
        "small": pa.array([-3, None], pa.int16()),
        "huge": pa.array([7, 2**63], pa.uint64()),
        "half": pa.array([0.5, -2.0]).cast(pa.float16()),
        "single": pa.array([0.25, 1.5], pa.float32()),
        "messages": pa.array([[{"role": "user", "turns": [1, None]}, None], []], pa.list_(message)),
        "pair": pa.array([[1, 2], [3, 4]], pa.list_(pa.int32(), 2)),
        "targets": pa.array([[("z", 1), ("a", 0)], None], pa.map_(pa.string(), pa.int64())),
        "day": pa.array([datetime.date(2024, 2, 29), None]),
        "price": pa.array([decimal.Decimal("1.50"), None], pa.decimal128(5, 2)),
        "bytes": pa.array([b"plain", b"\xff\x00"]),
        "nothing": pa.nulls(2),
    }
)
path = pathlib.Path(__file__).with_name("types.parquet")
pq.write_table(table, path, row_group_size=1, write_statistics=False)
