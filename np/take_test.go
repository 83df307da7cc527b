package np_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// Indices of type uint64 are converted first, so they are the reference.
func TestIndicesOfEveryWidth(t *testing.T) {
	const length = 100
	tables := []*np.Array{np.Flip(np.Arange(length)), np.Arange(length).AsType(dtype.Object)}
	for _, width := range []int{1, 2, 3, 4, 5, 8, 16, 40} {
		tables = append(tables, np.Arange(length*width).Mul(7).AsType(dtype.Uint8).Reshape(length, width))
	}
	tables = append(tables, np.Arange(3*length).Reshape(3, length).T())
	for _, dt := range []dtype.DType{dtype.Int8, dtype.Int16, dtype.Int32, dtype.Int64, dtype.Uint8, dtype.Uint16, dtype.Uint32} {
		plain := np.Remainder(np.Arange(50_000).Mul(37), length).Reshape(2, -1)
		indices, outside := plain.AsType(dt), plain.Add(1).AsType(dt)
		if dt.Kind() == 'i' {
			indices, outside = np.Where(np.Remainder(plain, 3), plain, plain.Sub(length)).AsType(dt), plain.Sub(length+1).AsType(dt)
		}
		for _, table := range tables {
			want := np.Take(table, plain.AsType(dtype.Uint64), np.Axis(0))
			if !np.ArrayEqual(table.Index(indices), want) || !np.ArrayEqual(np.Take(table, indices, np.Axis(0)), want) {
				t.Errorf("%v indices into %v %v give other entries", dt, table.DType(), table.Shape())
			}
			if err := np.Try(func() { table.Index(outside) }); !errors.Is(err, np.ErrIndex) {
				t.Errorf("%v indices outside %v %v give %v", dt, table.DType(), table.Shape(), err)
			}
		}
	}
}

func TestNarrowIndicesAreNotWidened(t *testing.T) {
	const n = 1 << 20
	table, indices := np.Arange(256).AsType(dtype.Uint8), np.Arange(n).AsType(dtype.Uint8)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	table.Index(indices)
	np.Take(table, indices)
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 4*n {
		t.Errorf("two look-ups of %d bytes allocate %d", n, bytes)
	}
}
