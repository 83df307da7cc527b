package np_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/fft"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
)

func ExampleWithErrState() {
	s := np.NewScope(np.WithErrState("divide", "invalid"))
	defer s.Release()
	x := s.Use(np.FromSlice([]float64{4, 1, 0}))
	fmt.Println(np.Try(func() { np.Sqrt(x.Lazy().Sub(1)).Sum().Eval() }))
	fmt.Println(np.Log(x, np.WithErrCall(func(err error) { fmt.Println(err) })))
	// Output:
	// invalid value encountered in sqrt
	// divide by zero encountered in log
	// [1.38629436 0.               -inf]
}

// reported returns the messages of the errors in f, which computes with arrays of the scope.
func reported(f func(s *np.Scope), kinds ...string) (messages []string) {
	s := np.NewScope(np.WithErrState(kinds...), np.WithErrCall(func(err error) { messages = append(messages, err.Error()) }))
	defer s.Release()
	f(s)
	return messages
}

func TestErrorsAreNamedAfterTheOperation(t *testing.T) {
	got := reported(func(s *np.Scope) {
		x := s.Use(np.Wrap([]float64{1e308, 1e308}))
		np.ReduceAt(np.OpAdd, x, []int{0})
		np.NewArray([]float64{1, 1e300}, np.WithDType(dtype.Float32), np.WithScope(s))
		fft.RFFT(x)
		fft.RFFT(x.Add(math.Inf(1)).Index(np.To(1))) // explained by the operand
		if _, err := linalg.Det(np.Diag(x)); err != nil {
			t.Error(err)
		}
		np.Poly(x)
	}, "over")
	var want []string
	for _, name := range []string{"reduceat", "cast", "rfft", "det"} {
		want = append(want, "overflow encountered in "+name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneBadElementIsFoundAnywhere(t *testing.T) {
	native := cpu.Active
	defer func() { cpu.Active = native }()
	for _, cpu.Active = range []cpu.Level{native, cpu.Portable} {
		for _, n := range []int{3, 7, 8, 33, 1000, 300_000} {
			for _, at := range []int{-1, 0, n / 2, n - 2} {
				data := slices.Repeat([]float64{2}, n)
				var want []string
				if at >= 0 {
					data[at], data[at+1] = 1e308, 1e308
					want = []string{"invalid value encountered in sqrt", "overflow encountered in reduce", "overflow encountered in cast", "overflow encountered in matmul"}
				}
				got := reported(func(s *np.Scope) {
					x := s.Use(np.Wrap(data))
					np.Sqrt(np.Subtract(3, x.Lazy())).Mul(2).Sum().Eval()
					x.Sum()
					x.AsType(dtype.Float32)
					x.MatMul(x)
					np.Divide(1, x.Sub(2), np.WithWhere(x.NotEqual(2)))
				}, "divide", "over", "invalid")
				if !slices.Equal(got, want) {
					t.Errorf("%v, element %d of %d: got %q, want %q", cpu.Active, at, n, got, want)
				}
			}
		}
	}
}

func TestCheckingChangesNoBits(t *testing.T) {
	x := np.Linspace(-3, 900, 4001)
	formula := func(x *np.Array) *np.Array {
		return np.Log(x.Lazy()).Pow(3).Add(np.Exp(x.Lazy())).Div(x.Lazy().FloorDiv(2)).AsType(dtype.Float32).Eval()
	}
	got := reported(func(s *np.Scope) {
		if !np.ArrayEqual(formula(s.Use(x)), formula(x), np.WithEqualNaN(true)) {
			t.Error("the checked results differ")
		}
	}, "all")
	want := []string{"invalid value encountered in log", "overflow encountered in exp", "divide by zero encountered in divide", "overflow encountered in cast"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALazyOperationKeepsItsErrState(t *testing.T) {
	x := np.FromSlice([]float64{-1, math.NaN()}).Lazy()
	if err := np.Try(func() { np.Sqrt(x, np.WithErrState("invalid")).Add(1).Eval() }); !errors.Is(err, np.ErrFloatingPoint) {
		t.Errorf("got %v", err)
	}
	if err := np.Try(func() { np.Sqrt(x).Add(1, np.WithErrState("all")).Eval() }); err != nil {
		t.Errorf("a NaN that was only passed on: %v", err)
	}
	if err := np.Try(func() { np.Sqrt(x, np.WithErrState("nan")) }); !errors.Is(err, np.ErrValue) {
		t.Errorf("an unknown kind: %v", err)
	}
}
