package npio_test

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func TestModesOfAMap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.npy")
	m := must(npio.MapNPY(path, np.WithMode("w+"), np.WithShape(2, 2), np.WithDType(dtype.Int16), np.WithOrder("F")))
	m.Array().Set(7, 0, 1)
	check(t, m.Flush())
	check(t, m.Close())
	for i, mode := range []string{"r+", "c", "r"} {
		m = must(npio.MapNPY(path, np.WithMode(mode)))
		if err := np.Try(func() { m.Array().Set(i+1, 1, 1) }); (err != nil) != (mode == "r") {
			t.Errorf("writing in mode %s: %v", mode, err)
		}
		check(t, m.Close())
	}
	checkSame(t, must(npio.Load(path)), np.NewArray([][]int16{{0, 7}, {0, 1}}))
	m = must(npio.Map(path, np.WithOffset(128), np.WithDType(dtype.Int16)))
	checkSame(t, m.Array(), np.NewArray([]int16{0, 0, 7, 1}))
	check(t, m.Close())
}

func TestLostFileIsAnError(t *testing.T) {
	for _, n := range []int{3, 600} { // the larger one takes threads
		for _, loss := range []string{"close", "truncate"} {
			if loss == "truncate" && runtime.GOOS == "windows" {
				continue // which refuses to truncate a mapped file
			}
			if loss == "truncate" && runtime.GOARCH == "arm64" && testing.Short() {
				continue // under qemu a bus error has no address, and Go takes it for a nil pointer
			}
			path := filepath.Join(t.TempDir(), "a.bin")
			m := must(npio.Map(path, np.WithMode("w+"), np.WithShape(n, n), np.WithDType(dtype.Float64)))
			a := m.Array()
			if loss == "close" {
				check(t, m.Close())
			} else {
				check(t, os.Truncate(path, 0))
			}
			for name, use := range uses(a) {
				if err := np.Try(use); err == nil || !strings.Contains(err.Error(), "closed or truncated") {
					t.Errorf("%s of %d rows after %s: %v", name, n, loss, err)
				}
			}
			check(t, m.Close())
		}
	}
}

func uses(a *np.Array) map[string]func() {
	return map[string]func(){
		"ufunc":   func() { a.Add(1) },
		"fused":   func() { a.Lazy().Mul(a.T()).Sum().Eval() },
		"item":    func() { np.Item[float64](a, 1, 1) },
		"values":  func() { np.Values[float64](a) },
		"set":     func() { a.Set(1, 0) },
		"fancy":   func() { a.Index([]int{1, 0}) },
		"copy":    func() { a.Copy() },
		"print":   func() { _ = a.String() },
		"sort":    func() { np.Sort(a) },
		"argsort": func() { np.ArgSort(a) },
		"matmul":  func() { a.MatMul(a) },
		"inverse": func() { must(linalg.Inv(a)) },
		"save":    func() { must(0, npio.Write(io.Discard, a)) },
		"savetxt": func() { must(0, npio.WriteTxt(io.Discard, a)) },
		"savez":   func() { must(0, npio.WriteNPZ(io.Discard, map[string]*np.Array{"a": a})) },
	}
}

func TestFusedReductionOfAMapNeedsNoHeap(t *testing.T) {
	const n = 8 << 20
	m := must(npio.MapNPY(filepath.Join(t.TempDir(), "a.npy"), np.WithMode("w+"), np.WithShape(n)))
	defer func() { check(t, m.Close()) }()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	sum := np.Item[float64](m.Array().Lazy().Add(2).Pow(2).Sum())
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; sum != 4*n || used > 2<<20 {
		t.Errorf("the sum is %v, and took %d bytes", sum, used)
	}
}
