"""Writes the files of this folder with pyarrow. Given files that TestWriteForPyArrow wrote, it checks those instead."""

import datetime
import decimal
import sys
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import feather


def kinds() -> Any:
    """Returns a table with each kind of column, and a null in the third row of most."""
    noon = datetime.datetime(2020, 2, 29, 12, 0, 1, 500000, datetime.UTC)
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(24, dtype="i2").reshape(4, 2, 3))
    return pa.table(
        {
            "bool": [True, False, None, True],
            "int8": pa.array([-128, 0, 5, 127], pa.int8()),
            "uint32": pa.array([0, 1, None, 2**32 - 1], pa.uint32()),
            "uint64": pa.array([0, 1, 2, 2**64 - 1], pa.uint64()),
            "half": pa.array(np.array([0.5, -2, 0, 65504], "f2"), mask=np.array([0, 0, 1, 0], bool)),
            "double": [1.5, float("nan"), None, -0.0],
            "text": ["", "naïve 日本", None, "a,b"],
            "category": pa.array(["x", "yy", None, "x"]).dictionary_encode(),
            "bytes": [b"\xff", b"", b"a\0b", b"z"],
            "fixed": pa.array([b"a\0", b"bc", b"de", b"\0\0"], pa.binary(2)),
            "date": [noon.date(), datetime.date(1, 1, 1), None, datetime.date(9999, 12, 31)],
            "stamp": pa.array([noon, noon, None, datetime.datetime(1969, 12, 31, tzinfo=datetime.UTC)], pa.timestamp("us", "Asia/Tokyo")),
            "took": pa.array([1, -2, None, 4], pa.duration("s")),
            "clock": pa.array([0, 1500, None, 86399999], pa.time32("ms")),
            "money": pa.array([decimal.Decimal(x) if x else None for x in ("-0.10", "1.25", "", "1" + "0" * 20)], pa.decimal128(30, 2)),
            "nothing": pa.nulls(4),
            "vector": pa.array([[1, 2], [3, None], None, [7, 8]], pa.list_(pa.float32())),
            "tensor": tensors,
            "point": pa.array([{"x": 1, "y": 0.5}, {"x": 2, "y": None}, None, {"x": 4, "y": 2.0}]),
        }
    )


def series() -> Any:
    """Returns columns that are long enough for several pages and runs. The test computes the same."""
    i = np.arange(700)
    return pa.table(
        {
            "small": pa.array((i * i % 1000 - 500).astype("i4"), mask=i % 7 == 3),
            "large": i.astype("i8") ** 6 * (-1) ** i,
            "real": i / 8,
            "flag": i // 50 % 3 == 0,
            "word": pa.array([f"key{k // 3}" for k in i], mask=i // 100 == 2),
            "tail": [f"{k % 5}" for k in i],
        }
    )


def write() -> None:
    table = kinds()
    feather.write_feather(table, "kinds.feather", compression="lz4", chunksize=3)
    pq.write_table(table, "kinds.parquet", row_group_size=2, write_statistics=False)
    with pa.ipc.new_stream("kinds.arrows", table.schema) as stream:
        stream.write_table(table)
    table = series()
    views = table.set_column(4, "word", table["word"].cast(pa.string_view())).set_column(5, "tail", table["tail"].cast(pa.large_string()))
    feather.write_feather(views, "series.arrow", compression="zstd", chunksize=300)
    small: dict[str, Any] = {"data_page_size": 600, "write_batch_size": 100, "row_group_size": 400, "store_schema": False}
    codecs = {"small": "gzip", "large": "brotli", "real": "zstd", "flag": "none", "word": "lz4", "tail": "snappy"}
    pq.write_table(table, "dictionary.parquet", compression=codecs, dictionary_pagesize_limit=900, write_page_checksum=True, **small)
    delta = "DELTA_BINARY_PACKED"
    encodings = {"small": delta, "large": delta, "real": "BYTE_STREAM_SPLIT", "word": "DELTA_BYTE_ARRAY", "tail": "DELTA_LENGTH_BYTE_ARRAY"}
    pq.write_table(table, "delta.parquet", data_page_version="2.0", use_dictionary=False, column_encoding=encodings, **small)
    old = {
        "when": pa.array([datetime.datetime(9999, 12, 31, tzinfo=datetime.UTC), None], pa.timestamp("us")),
        "price": pa.array([decimal.Decimal("-1.5"), None], pa.decimal128(5, 1)),
        "ragged": [[1], [2, 3]],
    }
    pq.write_table(pa.table(old), "spark.parquet", use_deprecated_int96_timestamps=True, store_decimal_as_integer=True, store_schema=False)
    took = pa.array([5, None], pa.duration("ms"))
    inside = pa.array([[{"took": 5}], None], pa.list_(pa.struct([("took", took.type)])))
    pq.write_table(pa.table({"coded": took.dictionary_encode(), "steps": inside}), "durations.parquet")


def check(path: str) -> None:
    table = pq.read_table(path) if path.endswith(".parquet") else feather.read_table(path)
    table.validate(full=True)
    for name, want in zip(kinds().flatten().column_names, kinds().flatten().to_pydict().values(), strict=True):
        got = table[name].to_pylist()
        if name == "stamp":
            want = [x and x.astimezone(datetime.UTC).replace(tzinfo=None) for x in want]
        elif name == "money":
            want = [x and float(x) for x in want]
        elif name == "vector":
            want[2] = [None, None]
        elif name == "clock":
            got = [x if x is None else (datetime.datetime.fromtimestamp(0, datetime.UTC) + x).time() for x in got]
        assert repr(got) == repr(want), (path, name, got, want)
    assert table["tensor"].type.shape == [2, 3], path


if __name__ == "__main__":
    for name in sys.argv[1:]:
        check(name)
    if len(sys.argv) == 1:
        write()
