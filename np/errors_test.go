package np_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func TestErrorsHaveAKindAndNameTheCause(t *testing.T) {
	a := np.Arange(6).Reshape(2, 3)
	canceled, cancel := context.WithCancel(context.Background())
	cancel()
	large := np.BroadcastTo(1.0, []int{1 << 40})
	for _, test := range []struct {
		kind  error
		cause string
		f     func()
	}{
		{np.ErrShape, "add: operands could not be broadcast together with shapes (2, 3) (2,)", func() { a.Lazy().Add([]int{1, 2}) }},
		{np.ErrShape, "size 6 into shape (4, -1)", func() { a.Reshape(4, -1) }},
		{np.ErrShape, "too big", func() { np.Zeros(dtype.Float64, 1<<40, 1<<40) }},
		{np.ErrShape, "is 64", func() { np.Zeros(dtype.Bool, make([]int, 65)...) }},
		{np.ErrAxis, "axis 2", func() { a.Sum(np.Axis(2)) }},
		{np.ErrIndex, "index 3 is out of bounds for axis 1", func() { a.Index(0, []int{1, 3}) }},
		{np.ErrIndex, "boolean index", func() { a.Index([]bool{true}) }},
		{np.ErrType, "bitwise_and", func() { a.And(0.5) }},
		{np.ErrType, "nil", func() { a.Add((*np.Array)(nil)) }},
		{np.ErrCast, "same_kind", func() { a.Div(2, np.Out(a)) }},
		{np.ErrOverflow, "300", func() { a.AsType(dtype.Uint8).Add(300) }},
		{np.ErrOption, "'ddof'", func() { a.Sum(np.WithDDof(1)) }},
		{np.ErrValue, "negative", func() { np.Power(2, np.Arange(300_000, -2, -1)) }},
		{np.ErrValue, "outside", func() { np.AsStrided(a, np.WithShape(7), np.WithStrides(8)) }},
		{np.ErrValue, "outside", func() { np.AsStrided(a, np.WithShape(5), np.WithStrides(1<<62)) }},
		{np.ErrReadOnly, "read-only", func() { large.Set(0, 0) }},
		{np.ErrReadOnly, "lazy", func() { a.Lazy().Set(0, 0) }},
		{np.ErrMemory, "8796093022208 bytes", func() { large.Add(1) }},
		{context.Canceled, "canceled", func() { large.Sum(np.WithContext(canceled)) }},
		{context.Canceled, "canceled", func() { large.Reshape(-1, 16).Max(np.Axis(0), np.WithContext(canceled)) }},
	} {
		err := np.Try(test.f)
		if !errors.Is(err, test.kind) || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("got %v, want %v that says %q", err, test.kind, test.cause)
		}
	}
	expect(t, a, "[[0 1 2]\n [3 4 5]]")
}

func TestFailedSetWritesNothing(t *testing.T) {
	a, indices := np.Zeros(dtype.Int8, 3), make([]int, 5000)
	indices[4999] = 3
	if err := np.Try(func() { a.Set(1, indices) }); !errors.Is(err, np.ErrIndex) {
		t.Errorf("got %v", err)
	}
	expect(t, a, "[0 0 0]")
}

func TestMemoryLimit(t *testing.T) {
	np.SetMemoryLimit(200 << 20)
	defer np.SetMemoryLimit(0)
	var kept []*np.Array
	err := np.Try(func() {
		for range 10 {
			kept = append(kept, np.Zeros(dtype.Uint8, 64<<20))
		}
	})
	if !errors.Is(err, np.ErrMemory) || len(kept) == 0 || len(kept) > 3 {
		t.Errorf("got %v after %d arrays", err, len(kept))
	}
}

func TestCatchLeavesOtherPanicsAlone(t *testing.T) {
	defer func() {
		if r := recover(); r != "other" {
			t.Errorf("recovered %v", r)
		}
	}()
	t.Error(np.Try(func() { panic("other") }))
}
