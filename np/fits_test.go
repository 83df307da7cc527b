package np_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func TestAValueThatFitsConvertsAndAnotherFails(t *testing.T) {
	type wide struct{ Qty int64 }
	type narrow struct{ Qty uint16 }
	type tagged struct {
		Qty int64 `np:"qty,i4"`
	}
	days := func(n int) *np.Array { return np.AsType([]int{n, math.MinInt64}, dtype.MustParse("m8[D]")) }
	if np.Item[uint32](np.Arange(4).ArgMax()) != 3 || np.Item[int8](np.Scalar(uint64(127))) != 127 || np.Item[float32](np.Scalar(0.1)) != 0.1 ||
		!slices.Equal(np.Values[uint8](np.NewArray([]int{0, 255}).Lazy().Add(0)), []uint8{0, 255}) ||
		!math.IsInf(float64(np.Values[float32](np.NewArray([]float64{math.Inf(1), math.NaN()}))[0]), 1) ||
		np.Values[narrow](np.FromSlice([]wide{{65535}}))[0].Qty != 65535 || np.Values[time.Duration](days(2))[0] != 48*time.Hour ||
		np.Values[[2]byte](np.AsType([]string{"ab"}, dtype.Bytes(9)))[0] != [2]byte{'a', 'b'} {
		t.Error("a value that fits has changed")
	}
	for value, convert := range map[string]func(){
		"1099511627781":       func() { np.Item[int32](np.Scalar(int64(1)<<40 + 5)) },
		"-1":                  func() { np.Item[uint64](np.Scalar(int8(-1))) },
		"9223372036854775808": func() { np.Values[int](np.NewArray([]uint64{1, 1 << 63})) },
		"300":                 func() { np.Values[[]int8](np.NewArray([][]int{{1, 300}})) },
		"-129":                func() { _ = slices.Collect(np.Flat[int8](np.AsType([]int{0, -129}, dtype.MustParse(">i2")))) },
		"65536":               func() { np.Values[narrow](np.FromSlice([]wide{{65536}})) },
		"3000000000":          func() { np.FromSlice([]tagged{{3_000_000_000}}) },
		"1e+300":              func() { np.Values[float32](np.NewArray([]float64{1, 1e300})) },
		"1e+39":               func() { np.Item[complex64](np.Scalar(complex(0, 1e39))) },
		"datetime64 units":    func() { np.Values[time.Duration](days(200_000)) },
		"abc":                 func() { np.Values[[2]byte](np.AsType([]string{"abc"}, dtype.Bytes(3))) },
	} {
		if err := np.Try(convert); !errors.Is(err, np.ErrOverflow) || !strings.Contains(err.Error(), value) {
			t.Errorf("%s: got %v", value, err)
		}
	}
}

func TestSharesMemoryGivesUpAfterMaxWork(t *testing.T) {
	x := np.Zeros(dtype.Int8, 192163377)
	a := np.AsStrided(x, np.WithShape(1049, 1049, 1049), np.WithStrides(36674, 61119, 85569))
	b := np.AsStrided(x.Index(np.From(64023025)), np.WithShape(1049, 1049, 1), np.WithStrides(12223, 12224, 1))
	if err := np.Try(func() { np.SharesMemory(a, b, np.WithMaxWork(1000)) }); err == nil || !strings.Contains(err.Error(), "max_work") {
		t.Errorf("got %v", err)
	}
	if np.SharesMemory(x.Index(np.Whole.Step(2)), x.Index(np.From(1).Step(2)), np.WithMaxWork(1)) {
		t.Error("even and odd elements share memory")
	}
}
