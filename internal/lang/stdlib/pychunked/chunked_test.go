package pychunked_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/script"
)

const prelude = `
import copy, math, warnings
import numpy as np
from numjit import chunked
from scipy import special
a = np.sin(np.arange(48.0).reshape(6, 8))
plain = {"x": a, "n": (a * 100).astype("i2"), "c": (a + 1j * a[::-1]).reshape(2, 3, 8)}
lazy = {name: chunked.from_array(plain[name], chunks) for name, chunks in {"x": (2, 3), "n": (4, 5), "c": (1, 2, 3)}.items()}
x, n, c = lazy.values()
large = np.broadcast_to(x, (10**6, 6, 8))
raises = np.testing.assert_raises_regex
`

func run(t *testing.T, source string, vars map[string]any, opts ...script.Option) error {
	_, err := fault.Must(script.Compile("test.py", prelude+source)).Run(t.Context(), vars, opts...)
	return err
}

func folder(t *testing.T) script.Option {
	root := fault.Must(os.OpenRoot(t.TempDir()))
	t.Cleanup(func() { fault.Check(root.Close()) })
	return script.WithRoot(root)
}

func TestChunkedArraysAgreeWithOrdinaryOnes(t *testing.T) {
	const compare = `
def value(line, arrays):
    try:
        return chunked._computed(eval(line, globals() | arrays))
    except Exception as e:
        return e
def same(got, want):
    if isinstance(want, Exception):
        assert isinstance(got, type(want)), (got, want)
    elif isinstance(want, (tuple, list)):
        assert type(got) is type(want), got
        for pair in zip(got, want, strict=True):
            same(*pair)
    elif isinstance(want, str):
        assert got == want, got
    else:
        np.testing.assert_allclose(got, want, rtol=1e-6, atol=1e-12, strict=True)
warnings.simplefilter("error")
for line in lines.splitlines():
    if line and not line.startswith("#"):
        want = value(line, plain)
        assert not isinstance(want, (NameError, SyntaxError, AttributeError, Warning)), (line, want)
        try:
            same(value(line, lazy), want)
        except Exception as e:
            print(line, repr(e))
`
	var failures strings.Builder
	lines := string(fault.Must(os.ReadFile("testdata/agree.txt")))
	if err := run(t, compare, map[string]any{"lines": lines}, script.WithOutput(&failures)); err != nil || failures.Len() > 0 {
		t.Error(err, "\n", failures.String())
	}
}

func TestWhatHasNoChunkedFormSaysSo(t *testing.T) {
	for source := range strings.FieldsSeq(`np.sort(x) np.median(x) np.fft.fft(x) np.linalg.svd(x) np.add.accumulate(x) np.subtract.reduce(x)
		x[x>0] x[[1,2]] x[np.True_] np.where(x) np.einsum("ii",x[:,:6]) np.histogram(x,"auto") x.astype(object) x.cumsum() x.reshape(-1,order="F")
		np.asarray(large) np.array([large,large]) large.tolist() np.zeros(large.shape[1:]).__setitem__(...,large) np.vectorize(abs)(large)`) {
		if err := run(t, source, nil); err == nil || !strings.Contains(err.Error(), "chunked form") {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestScripts(t *testing.T) {
	for name, source := range map[string]string{
		"operands are taken as they were": `
b = np.ones(8)
y = x + b
b[:] = 5
z = y
z += 1
assert (y.compute() == a + 1).all() and (z.compute() == a + 1 + 1).all()
raises(TypeError, "cannot be written to", x.__setitem__, 0, 1)`,
		"saving and opening": `
chunked.to_zarr([x * 2, n.sum(0)], ["x.zarr", "n.zarr"], compressor="gzip")
x.to_zarr("sharded.zarr", chunks=(1, 4), shards=(2, 8))
np.save("a.npy", a)
assert np.array_equal(chunked.open("x.zarr") - chunked.open("a.npy"), chunked.open("sharded.zarr"))
assert chunked.open("n.zarr").tolist() == plain["n"].sum(0).tolist()
raises(FileExistsError, "overwritten", x.to_zarr, "n.zarr")
x.to_zarr("n.zarr", overwrite=True)
raises(FileNotFoundError, "", chunked.open, "absent.zarr")`,
		"memory": `
raises(MemoryError, "save it to Zarr", large.compute, memory="10MB")
raises(MemoryError, "give at least", x.compute, memory=1000)
assert "peak memory" in large.sum().plan(memory="64MB") and "1000000" in repr(large)`,
		"a stencil": `
def smooth(b):
    return b + np.roll(b, 1, 0) + np.roll(b, -1, 1)
assert np.array_equal(x.map_blocks(smooth, halo=1, mode="wrap"), smooth(a))
raises(ZeroDivisionError, "", x.map_blocks(lambda b: 1 / 0).compute)
raises(ValueError, "keep the shape", x.map_blocks(np.sum).compute)
raises(RuntimeError, "compute that first", x.map_blocks(lambda b: b + float(x.sum())).compute)
assert x.map_blocks(np.add, n).compute()[5, 7] == a[5, 7] + plain["n"][5, 7]`,
	} {
		if err := run(t, source, nil, folder(t)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestScriptsKeepToTheirGrantsAndLimits(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, call := range []string{"chunked.open(p + '.zarr')", "chunked.open(p + '.npy')", "x.to_zarr(p)"} {
		if err := run(t, "p = 'a'\n"+call, nil); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s with no folder: %v", call, err)
		}
		if err := run(t, "p = '../a'\n"+call, nil, folder(t)); err == nil || !strings.Contains(err.Error(), "escapes") {
			t.Errorf("%s outside the folder: %v", call, err)
		}
	}
	limit := script.WithMemoryLimit(100e6)
	if err := run(t, "large.compute(memory='1GB')", nil, limit); !errors.Is(err, np.ErrMemory) {
		t.Errorf("past the limit: %v", err)
	}
	const mapped = "m = np.memmap('m', 'f8', 'w+', shape=(400_000, 6, 8))\nassert (m * x)[-1].sum() == 0"
	if err := run(t, mapped, nil, limit, folder(t)); err != nil {
		t.Errorf("a mapped operand that is larger than the limit: %v", err)
	}
}

func TestAHostGivesAChunkedArray(t *testing.T) {
	got, err := script.Eval(t.Context(), "int((u * u).sum())", map[string]any{"u": chunked.FromArray(np.Arange(4)).Rechunk(3)})
	if got != 14 {
		t.Error(got, err)
	}
}
