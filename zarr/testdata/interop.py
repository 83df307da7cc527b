"""Checks package zarr against zarr-python and xarray.

    interop.py write FILE.zip    writes the stores that the Go tests read
    interop.py check FOLDER      reads the stores that the Go tests wrote

Beside each array NAME lies NAME.npy, with the elements that it should have.
"""

# mypy takes the folder of the Go package for the module zarr.
# mypy: disable-error-code="attr-defined"

import sys
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numcodecs
import numpy as np
import xarray as xr

import zarr
from zarr import codecs

# An array's name, its elements, and the keywords of zarr.create_array.
Case = tuple[str, Any, dict[str, Any]]

NUMBERS = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
GRID = (np.arange(7 * 5 * 3).reshape(7, 5, 3) * 37 % 101).astype("i2")
WORDS = ["", "a", "naïve", "日本語", "x y\n", "longer than the others"]


def types() -> Iterator[Case]:
    times = np.array(["2024-02-29T12:00", "NaT", "1969-12-31T23:59"], "M8[m]")
    records = np.array([(1, 2.5, b"ab"), (-3, np.nan, b""), (5, 0, b"xyz")], [("n", "<i2"), ("x", "<f8"), ("s", "S3")])
    samples = {np.dtype(code).name: (GRID[:, :, 0] % 7 * (1 + 2j if code[0] == "c" else 1)).astype(code) for code in NUMBERS}
    samples |= {
        "unicode": np.array(WORDS),
        "bytes": np.array([b"", b"a\xff", b"abc"]),
        "string": np.array(WORDS, "T"),
        "datetime-ns": times.astype("M8[ns]"),
        "datetime-D": times.astype("M8[D]"),
        "datetime-10s": times.astype("M8[10s]"),
        "timedelta": times - times[0],
        "records": records,
    }
    for version in (2, 3):
        for name, data in samples.items():
            yield f"v{version}-{name}", data, {"zarr_format": version, "chunks": (2,) * data.ndim}
        yield f"v{version}-scalar", np.array(2.5), {"zarr_format": version}
        yield f"v{version}-empty", np.zeros((0, 3)), {"zarr_format": version, "chunks": (2, 2)}
    yield "v2-big-endian", GRID.astype(">f8"), {"zarr_format": 2}
    yield "v2-big-unicode", np.array(WORDS, ">U30"), {"zarr_format": 2}
    yield "v3-big-endian", GRID.astype("c8"), {"serializer": codecs.BytesCodec(endian="big")}
    strings = np.array([w * n for n in (1, 2, 400) for w in WORDS], "T").reshape(6, 3)
    yield "v3-string-shards", strings, {"chunks": (2, 1), "shards": (4, 2), "fill_value": "a"}
    yield "v3-string-transposed", strings, {"chunks": (4, 2), "filters": [codecs.TransposeCodec(order=(1, 0))]}
    yield "v2-string-fortran", strings, {"zarr_format": 2, "chunks": (4, 2), "order": "F", "compressors": numcodecs.Blosc()}


def fills() -> Iterator[Case]:
    values: dict[str, Any] = {
        "nan": np.float32("nan"), "infinity": np.float64("-inf"), "half": np.float16(0.1), "minus-zero": np.float64(-0.0),
        "largest": np.uint64(2**64 - 1), "least": np.int64(-(2**63)), "true": np.True_, "complex": np.complex64(complex(1.5, np.inf)),
        "unicode": np.str_("né"), "bytes": np.bytes_(b"ab"), "nat": np.datetime64("NaT", "s"), "day": np.datetime64("2001-02-03"),
    }  # fmt: skip
    for version in (2, 3):
        for name, fill in values.items():
            data = np.full(7, fill)
            data[3] = np.array(1).astype(data.dtype)  # the other chunks are not stored
            yield f"v{version}-fill-{name}", data, {"zarr_format": version, "chunks": (3,), "fill_value": fill}
    yield "v2-fill-none", GRID, {"zarr_format": 2, "fill_value": None}


def compressors() -> Iterator[Case]:
    # Blosc splits only long blocks, and leaves a last one and a part of eight elements as they are.
    wave = np.arange(2501) % 50 * 3
    for name in ("lz4", "lz4hc", "zstd", "zlib", "blosclz"):
        for number, shuffle in enumerate(("noshuffle", "shuffle", "bitshuffle")):
            v3 = codecs.BloscCodec(cname=name, shuffle=shuffle)
            yield f"v3-blosc-{name}-{shuffle}", wave[:2048].astype("f4"), {"compressors": v3}
            v2 = numcodecs.Blosc(name, 5, number, blocksize=4096)
            yield f"v2-blosc-{name}-{shuffle}", wave.astype("f8"), {"zarr_format": 2, "compressors": v2}
    for code in ("u1", "i2", "S3", "c16", "S24", "S300"):
        for number in (1, 2):
            yield f"v2-blosc-{code}-{number}", wave[: 24 if code == "S300" else 1024].astype(code), {
                "zarr_format": 2, "compressors": numcodecs.Blosc("lz4", 5, number)}  # fmt: skip
    far = np.random.default_rng(1).integers(0, 256, 300, "u1")
    far = np.concatenate([np.zeros(100, "u1"), far, np.zeros(9000, "u1"), far] * 3)
    yield "v2-blosc-far-match", far, {"zarr_format": 2, "compressors": numcodecs.Blosc("blosclz", 9, 0)}
    yield "v2-blosc-copied", GRID, {"zarr_format": 2, "compressors": numcodecs.Blosc("lz4", 0)}
    for id_ in ("zstd", "gzip", "zlib", "bz2", "lz4"):
        yield f"v2-{id_}", GRID, {"zarr_format": 2, "compressors": numcodecs.get_codec({"id": id_})}
    filters = {
        "delta": numcodecs.Delta("<i2"), "shuffle": numcodecs.Shuffle(2), "crc32": numcodecs.CRC32(),
        "adler32": numcodecs.Adler32(), "crc32c": numcodecs.CRC32C(),
    }  # fmt: skip
    for name, codec in filters.items():
        yield f"v2-filter-{name}", GRID, {"zarr_format": 2, "filters": [codec]}
    yield "v2-filter-bitround", GRID.astype("f4"), {"zarr_format": 2, "filters": [numcodecs.BitRound(10)]}
    chains: dict[str, Any] = {
        "none": None, "zstd": codecs.ZstdCodec(level=9, checksum=True), "gzip": codecs.GzipCodec(), "crc32c": codecs.Crc32cCodec(),
        "zlib": [{"name": "numcodecs.zlib", "configuration": {"level": 4}}],
        "chain": [codecs.Crc32cCodec(), codecs.GzipCodec(), codecs.ZstdCodec(), codecs.Crc32cCodec()],
    }  # fmt: skip
    for name, chain in chains.items():
        yield f"v3-{name}", GRID, {"compressors": chain, "chunks": (4, 5, 2)}


def layouts() -> Iterator[Case]:
    holes = GRID.copy()
    holes[:4, :2] = holes[4:, 4:] = 0
    chunks, turn = {"chunks": (4, 3, 2)}, codecs.TransposeCodec(order=(2, 0, 1))
    yield "v2-fortran", holes, chunks | {"zarr_format": 2, "order": "F", "compressors": None}
    yield "v2-slashes", holes, chunks | {"zarr_format": 2, "chunk_key_encoding": {"name": "v2", "separator": "/"}}
    yield "v3-dots", holes, chunks | {"chunk_key_encoding": {"name": "default", "separator": "."}}
    yield "v3-old-keys", holes, chunks | {"chunk_key_encoding": {"name": "v2", "separator": "."}}
    yield "v3-transposed", holes, chunks | {"filters": [turn]}
    yield "v3-transposed-twice", holes, chunks | {"filters": [turn, codecs.TransposeCodec(order=(1, 0, 2))], "compressors": None}
    yield "v3-shards", holes, {"chunks": (2, 2, 3), "shards": (4, 4, 3)}
    yield "v3-shards-transposed", holes, {"chunks": (2, 2, 3), "shards": (4, 4, 3), "filters": [turn], "compressors": None}
    inner = codecs.ShardingCodec(chunk_shape=(1, 2, 3), codecs=[codecs.BytesCodec(), codecs.GzipCodec()])
    shards = {
        "index-first": codecs.ShardingCodec(chunk_shape=(2, 2, 3), index_location="start"),
        "bare-index": codecs.ShardingCodec(chunk_shape=(2, 2, 3), index_codecs=[codecs.BytesCodec(endian="big")]),
        "nested": codecs.ShardingCodec(chunk_shape=(2, 2, 3), codecs=[inner]),
    }
    for name, codec in shards.items():
        yield f"v3-shards-{name}", holes, {"chunks": (4, 4, 3), "serializer": codec, "compressors": None}
    yield "v3-shards-compressed", holes, {"chunks": (4, 4, 3), "serializer": shards["index-first"]}


def dataset() -> Any:
    heat = np.arange(24.0).reshape(4, 3, 2)
    heat[1, 1] = np.nan
    return xr.Dataset(
        {"heat": (("time", "city", "level"), heat, {"units": "K", "range": [0, 1.5]})},
        {"time": np.arange("2024-02-27", "2024-03-02", dtype="M8[D]").astype("M8[ns]"), "city": np.array(["Oslo", "Łódź", "Rio"], object)},
        {"title": "Heat <&>", "version": 2},
    )


def save_expected(path: Path, data: Any) -> None:
    np.save(path, np.array(data.tolist()) if data.dtype.kind == "T" else data)


def write(target: Path) -> None:
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        top = Path(name)
        for case, data, keywords in [*types(), *fills(), *compressors(), *layouts()]:
            keywords = {"chunks": data.shape} | keywords
            zarr.create_array(top / "arrays" / case, shape=data.shape, dtype=data.dtype, **keywords)[...] = data
            save_expected(top / "arrays" / f"{case}.npy", data)
        for version in (2, 3):
            dataset().to_zarr(top / f"xarray-v{version}", zarr_format=version, consolidated=True, encoding={"heat": {"chunks": (3, 2, 2)}})
            tree = zarr.create_group(top / f"tree-v{version}", zarr_format=version, attributes={"nan": np.nan, "big": 2**63, "NaN": "NaN"})
            tree.create_group("a/b", attributes={"depth": 2}).create_array("x", data=GRID)
            tree.create_array("y", data=GRID[0])
            zarr.consolidate_metadata(top / f"tree-v{version}")
        for path in sorted(top.rglob("*")):
            if path.is_file():  # without its time, so that the archive changes only with its content
                archive.writestr(zipfile.ZipInfo(path.relative_to(top).as_posix()), path.read_bytes(), zipfile.ZIP_DEFLATED)


def check_array(expected: Path) -> None:
    got, want = np.asarray(zarr.open_array(expected.with_suffix(""), mode="r")[...]), np.load(expected)
    if got.dtype.kind == "T":
        assert got.tolist() == want.tolist(), (got, want)
        return
    got, want = (x.astype(x.dtype.newbyteorder("=")) for x in (got, want))
    assert (got.dtype, got.shape, got.tobytes()) == (want.dtype, want.shape, want.tobytes()), (got, want)


def check(top: Path) -> None:
    arrays, failures = sorted(top.glob("arrays/*.npy")), 0
    for expected in arrays:
        try:
            check_array(expected)
        except (AssertionError, ValueError, TypeError, RuntimeError) as error:
            failures += 1
            print(f"{expected.stem}: {error!r}")
    for version in (2, 3):
        for consolidated in (False, True):
            xr.testing.assert_identical(xr.open_zarr(top / f"xarray-v{version}", consolidated=consolidated, chunks=None), dataset())
            tree = zarr.open_group(top / f"tree-v{version}", mode="r", use_consolidated=consolidated)
            assert sorted(name for name, _ in tree.members(max_depth=None)) == ["a", "a/b", "a/b/x", "a/b/z", "y"]
            assert tree["a/b"].attrs["depth"] == 3 and np.isnan(tree.attrs["nan"]) and tree.attrs["big"] == 2**63
            assert tree["a/b/z"][...].tolist() == [1, 2, 3]
    print(f"checked {len(arrays)} arrays")
    sys.exit(failures > 0)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # of data types and codecs that the specification has yet to take in
    {"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
