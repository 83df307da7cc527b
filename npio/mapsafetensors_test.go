package npio_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func TestSmallFloatsInSafetensors(t *testing.T) {
	path, tensors := filepath.Join(t.TempDir(), "w.safetensors"), map[string]*np.Array{"empty": np.Zeros(dtype.BFloat16, 0, 3)}
	for _, dt := range []dtype.DType{dtype.BFloat16, dtype.Float8E4M3FN, dtype.Float8E5M2} {
		tensors[dt.Name()] = np.Linspace(-9, 9, 15).AsType(dt).Reshape(3, 5)
	}
	fault.Check(npio.SaveSafetensors(path, tensors))
	widened, stored := fault.Must(npio.OpenSafetensors(path)), fault.Must(npio.OpenSafetensors(path, npio.WithStoredDTypes()))
	mapped := fault.Must(npio.MapSafetensors(path))
	for name, want := range tensors {
		for archive, dt := range map[*npio.Archive]dtype.DType{widened: dtype.Float32, stored: want.DType(), mapped: want.DType()} {
			if got := fault.Must(archive.Load(name)); got.DType() != dt || !np.ArrayEqual(got, want) {
				t.Errorf("%s loads as %#v, want %v", name, got, dt)
			}
		}
	}
	view := fault.Must(mapped.Load("bfloat16"))
	if np.Try(func() { view.Set(0, 0) }) == nil {
		t.Error("a mapped tensor can be written")
	}
	fault.Check(errors.Join(widened.Close(), stored.Close(), mapped.Close(), mapped.Close()))
	if np.Try(func() { view.Sum() }) == nil {
		t.Error("a mapped tensor can be read after Close")
	}
}

func TestNPYKeepsSmallFloats(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "w.npy"), np.Ones(dtype.Record(dtype.Field{Name: "w", Type: dtype.BFloat16}), 2)
	for _, want := range []*np.Array{want, want.Field("w"), want.Field("w").AsType(dtype.BFloat16.NewByteOrder('>'))} {
		fault.Check(npio.Save(path, want))
		if got := fault.Must(npio.Load(path)); got.DType() != want.DType() || !np.ArrayEqual(got, want) {
			t.Errorf("%#v loads as %#v", want, got)
		}
	}
}
