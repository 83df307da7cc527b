package np_test

import (
	"math"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func expect(t *testing.T, got *np.Array, want string) {
	t.Helper()
	if text := got.String(); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestLazyReadsItsInputsAtEval(t *testing.T) {
	a, exponent := np.Arange(3.0), np.Scalar(2.0)
	x := a.Lazy().Pow(exponent)
	expect(t, x.Eval(), "[0. 1. 4.]")
	a.Set(5, 0)
	exponent.Set(3)
	expect(t, x.Eval(), "[125.   1.   8.]")
}

func TestSharedNodeIsComputedOnce(t *testing.T) {
	e := np.Exp(np.Arange(6.0).Reshape(2, 3).Lazy())
	for name, x := range map[string]*np.Array{
		"in one kernel":   e.Mul(e).Add(e),
		"across kernels":  e.Div(e.Sum(np.Axis(1), np.KeepDims())),
		"under two views": e.Index(0).Sub(e.Index(1)),
		"broadcast":       e.Add(np.Ones(dtype.Float64, 4, 2, 3)),
	} {
		if n := strings.Count(x.Explain(), "exp("); n != 1 {
			t.Errorf("%s: computed %d times", name, n)
		}
	}
}

func TestEvalRunsSeveralTogether(t *testing.T) {
	a := np.Arange(4)
	x := a.Lazy().Mul(2)
	results := np.Eval(x, x.Add(1), x.Sub(x.Sum()), x.Max(), a, x)
	for i, want := range []string{"[0 2 4 6]", "[1 3 5 7]", "[-12 -10  -8  -6]", "6", "[0 1 2 3]", "[0 2 4 6]"} {
		expect(t, results[i], want)
		if results[i].IsLazy() {
			t.Errorf("result %d is still lazy", i)
		}
	}
}

func TestOversizedGraphsAreSplit(t *testing.T) {
	deep := np.Zeros(dtype.Int64, 3).Lazy()
	for i := range 50_000 {
		deep = deep.Add(i % 3)
	}
	expect(t, deep.Eval(), "[49999 49999 49999]")

	// Walked as a tree, this graph would have 2^60 nodes.
	stencil := np.Ones(dtype.Int64, 62).Lazy()
	for range 60 {
		stencil = stencil.Index(np.From(1)).Add(stencil.Index(np.To(-1)))
	}
	expect(t, stencil.Eval(), "[1152921504606846976 1152921504606846976]")

	var many []*np.Array
	for i := range 100 {
		many = append(many, np.Arange(2).Lazy().Mod(7+i).Add(i))
	}
	expect(t, np.Eval(many...)[99], "[ 99 100]")
}

func TestOutputMayOverlapInputs(t *testing.T) {
	a := np.Arange(6)
	a.Index(np.From(1)).Add(a.Index(np.To(-1)), np.Out(a.Index(np.From(1))))
	expect(t, a, "[0 1 3 5 7 9]")
	a.Lazy().Index(np.Whole.Step(-1)).Sub(a.Index(5)).Eval(np.Out(a))
	expect(t, a, "[ 0 -2 -4 -6 -8 -9]")

	x, y := np.NewArray([]int{7, 9}), np.NewArray([]int{2, 5})
	np.DivMod(x, y, np.Out(y, x))
	expect(t, np.Stack([]*np.Array{y, x}), "[[3 1]\n [1 4]]")

	order := np.NewArray([]int{2, 0, 1})
	order.Set([]int{7, 8, 9}, order)
	expect(t, order, "[8 9 7]")
}

func TestLazyOperandsAreNeverStale(t *testing.T) {
	x := np.Ones(dtype.Float64, 4)
	for _, zero := range []float64{0, math.Copysign(0, -1), 0} {
		if got := np.Item[float64](x.Lazy().Mul(zero).Eval(), 0); math.Signbit(got) != math.Signbit(zero) {
			t.Errorf("1 * %v gave %v", zero, got)
		}
	}
	x.ResizeInPlace(2, 3)
	if got := x.Lazy().Mul(2).Eval().String(); got != "[[2. 2. 2.]\n [2. 0. 0.]]" {
		t.Errorf("after a resize, got %s", got)
	}
}
