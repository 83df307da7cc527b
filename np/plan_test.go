package np_test

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/np"
)

func counting(shape ...int) *np.Array {
	return np.Arange(np.Zeros(dtype.Bool, shape...).Size()).AsType(dtype.Float64).Reshape(shape...)
}

// plansFor returns how many plans f works out.
func plansFor(f func()) int {
	before := kernel.Prepared()
	f()
	return kernel.Prepared() - before
}

func TestPlansAreReused(t *testing.T) {
	for name, job := range map[string]func(a *np.Array){
		"call":      func(a *np.Array) { a.Add(a.T()) },
		"in place":  func(a *np.Array) { a.Mul(2, np.Out(a)) },
		"overlap":   func(a *np.Array) { a.Set(a.Index(np.Whole, np.To(-1)), np.Whole, np.From(1)) },
		"stencil":   func(a *np.Array) { x := a.Lazy().Mul(3); x.Index(np.From(1)).Sub(x.Index(np.To(-1))).Eval() },
		"reduction": func(a *np.Array) { a.Std(np.Axis(0)) },
		"scan":      func(a *np.Array) { a.CumSum(np.Axis(1)) },
		"search":    func(a *np.Array) { a.ArgMax(np.Axis(1)) },
		"at":        func(a *np.Array) { np.At(np.OpAdd, a, []int{0, 0, 1}, 1) },
	} {
		first, second := counting(30, 30), counting(30, 30)
		kernel.Forget()
		if plansFor(func() { job(first) }) == 0 {
			t.Errorf("%s: needs no plan", name)
		}
		if n := plansFor(func() { job(second) }); n > 0 {
			t.Errorf("%s: planned %d times for other arrays of the same layout", name, n)
		}
	}
}

func TestFlatPlansServeManyLengths(t *testing.T) {
	whole := counting(2048)
	kernel.Forget()
	plans := plansFor(func() {
		for n := 512; n < 1024; n++ {
			x, odd := whole.Index(np.To(n)), whole.Index(np.Span(1, 2*n).Step(2))
			if got := np.Item[int](x.Add(odd).Index(-1).AsType(dtype.Int64)); got != 3*n-2 {
				t.Fatalf("the last of %d sums is %d", n, got)
			}
			if got := np.Item[float64](x.Lazy().Sub(x.Lazy().Max()).Sum()); got != float64(-n*(n-1)/2) {
				t.Fatalf("the sum of %d is %v", n, got)
			}
		}
	})
	if plans > 4 {
		t.Errorf("made %d plans", plans)
	}
}

// A plan that is found for other work than its own gives wrong numbers. So work that differs
// only a little must give what it gives when nothing is cached.
func TestSignaturesTellWorkApart(t *testing.T) {
	const cases = 4000
	run := func(seed uint64) []float64 {
		r := rand.New(rand.NewPCG(seed, 11))
		memory := counting(6, 6).AsType([]dtype.DType{dtype.Float64, dtype.Int32}[r.IntN(2)])
		n, square := 1+r.IntN(4), r.IntN(2) == 0
		span := func() np.Slice { start := r.IntN(3); return np.Span(start, start+n) }
		turn := func(a *np.Array) *np.Array {
			return []*np.Array{a, a, a.T(), np.Flip(a), np.BroadcastTo(a.Index(np.To(1)), a.Shape())}[r.IntN(5)]
		}
		view := func() *np.Array {
			if square {
				return memory.Index(span(), span())
			}
			return []*np.Array{memory, memory.T()}[r.IntN(2)].Index(r.IntN(2), span())
		}
		x, out := turn(view()), view()
		if r.IntN(2) == 0 {
			x = x.Lazy()
		}
		switch r.IntN(5) {
		case 0:
			x = turn(x.Add(view()))
		case 1:
			x = x.Pow(r.IntN(4)).FloorDiv(1 + r.IntN(3))
		case 2:
			x = x.Sub(np.Reduce([]np.Op{np.OpAdd, np.OpMaximum, np.OpSubtract}[r.IntN(3)], x, np.Axis(r.IntN(x.NDim())), np.KeepDims()))
		case 3:
			x = x.Mul(2).Index(np.Span(n/2*r.IntN(2), n).Step(n))
		}
		if r.IntN(2) == 0 {
			return np.Values[float64](x.Add(view()))
		}
		x.Add(turn(view()), np.Out(out))
		return np.Values[float64](memory)
	}
	want := make([][]float64, cases)
	for seed := range want {
		kernel.ForgetPlans()
		want[seed] = run(uint64(seed))
	}
	for seed := range want {
		if got := run(uint64(seed)); !slices.Equal(got, want[seed]) {
			t.Fatalf("case %d gives %v after others, and %v alone", seed, got, want[seed])
		}
	}
}

func TestLazyOperandChangesLayout(t *testing.T) {
	for name, change := range map[string]func(a *np.Array){
		"resize":    func(a *np.Array) { a.ResizeInPlace(2) },
		"reshape":   func(a *np.Array) { a.ResizeInPlace(2, 3) },
		"unmarshal": func(a *np.Array) { _ = json.Unmarshal([]byte("[7.0, 8.0]"), a) },
	} {
		a := counting(6).Copy()
		marked, first, second := a.Lazy(), a.Lazy().Add(1).Index(np.Whole.Step(-1)), counting(6).Lazy().Mul(a)
		change(a)
		for i, use := range []func(){
			func() { first.Eval() }, func() { second.Sum().Eval() }, func() { marked.Add(1).Eval() }, func() { marked.Index(5) }, func() { marked.Eval() },
		} {
			if err := np.Try(use); !errors.Is(err, np.ErrValue) {
				t.Errorf("%s, use %d: %v", name, i, err)
			}
		}
	}
}

func TestWindowsAndReinterpretationsStayLazy(t *testing.T) {
	x, weights := counting(20_000), np.Ones(dtype.Float64, 100)
	filter := func(a *np.Array) *np.Array { return np.SlidingWindowView(a, []int{100}).Mul(weights).Sum(np.Axis(-1)) }
	for name, pair := range map[string][2]*np.Array{
		"windows of an operand":    {filter(x.Lazy()), filter(x)},
		"windows of an expression": {filter(x.Lazy().Add(1)), filter(x.Add(1))},
		"bits":                     {x.Lazy().Add(1).View(dtype.Uint64).RightShift(52), x.Add(1).View(dtype.Uint64).RightShift(52)},
		"halves":                   {x.Lazy().Add(1).View(dtype.Uint32), x.Add(1).View(dtype.Uint32)},
	} {
		if lazy := pair[0]; !lazy.IsLazy() || !np.ArrayEqual(lazy, pair[1]) {
			t.Errorf("%s: lazy %v, equal %v", name, lazy.IsLazy(), np.ArrayEqual(lazy, pair[1]))
		} else if bytes := allocated(func() { lazy.Eval() }); bytes > 3*x.NBytes() {
			t.Errorf("%s: allocates %d bytes", name, bytes)
		}
	}
}

func TestLazyCallKeepsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	x := counting(100)
	all := []*np.Array{
		np.Exp(x.Lazy(), np.WithContext(ctx)).Add(1), x.Lazy().Sum(np.WithContext(ctx)), x.Lazy().Std(np.WithContext(ctx)).Mul(x),
	}
	np.Eval(all...)
	cancel()
	for i, a := range all {
		if err := np.Try(func() { a.Eval(np.WithContext(t.Context())) }); !errors.Is(err, context.Canceled) {
			t.Errorf("expression %d: %v", i, err)
		}
	}
	if err := np.Try(func() { np.EvalAll([]*np.Array{x.Lazy().Neg()}, np.WithContext(ctx)) }); !errors.Is(err, context.Canceled) {
		t.Errorf("EvalAll: %v", err)
	}
}

func TestEvalAllReadsBeforeItWrites(t *testing.T) {
	a, b, total, text := counting(2, 3), counting(3).Add(10), np.Zeros(dtype.Float32), np.Zeros(dtype.MustParse("U8"), 3)
	sums := a.Lazy().Sum(np.Axis(0))
	got := np.EvalAll([]*np.Array{a.Lazy().Mul(b), sums, a.Lazy().Sum().Add(b.Lazy().Sum()), b.Lazy().Neg(), b}, np.Out(a, b, total, nil, text))
	if got[0] != a || got[1] != b || got[2] != total || got[4] != text {
		t.Error("the outputs are not returned")
	}
	for i, want := range []string{"[[ 0. 11. 24.]\n [30. 44. 60.]]", "[3. 5. 7.]", "48.0", "[-10. -11. -12.]", "['10.0' '11.0' '12.0']"} {
		if got[i].String() != want {
			t.Errorf("result %d is %v, not %v", i, got[i], want)
		}
	}
	if err := np.Try(func() { np.EvalAll([]*np.Array{sums, sums}, np.Out(a, nil)) }); !errors.Is(err, np.ErrShape) {
		t.Errorf("an output of another shape: %v", err)
	}
}

func TestLazyExponentGivesEagerBits(t *testing.T) {
	x, half := counting(100).Div(7), np.Scalar(0.25)
	if got, want := x.Lazy().Neg().Neg().Pow(half.Lazy().Add(2.75)), x.Pow(3); !np.ArrayEqual(got, want) {
		t.Errorf("%v", got.Sub(want))
	}
}

// The loop that an exponent or a divisor chooses does not take that scalar, whose axes count all the same.
func TestSpecialScalarsKeepTheirAxes(t *testing.T) {
	total := counting(5).AsType(dtype.Int64).Lazy().Sum()
	for _, shape := range [][]int{{}, {1}, {}} {
		two := np.Full(shape, 2)
		if power, half := total.Pow(two).Eval(), total.FloorDiv(two).Eval(); !slices.Equal(power.Shape(), shape) || !slices.Equal(half.Shape(), shape) {
			t.Errorf("a scalar of shape %v gives shapes %v and %v", shape, power.Shape(), half.Shape())
		}
	}
}

func TestUpdateOfOverlappingWindowsReadsFirst(t *testing.T) {
	for _, lazy := range []bool{false, true} {
		x := counting(6)
		windows := np.SlidingWindowView(x, []int{3}, np.WithWriteable(true))
		operand := windows
		if lazy {
			operand = windows.Lazy().Neg().Neg()
		}
		if operand.Add(1, np.Out(windows)); x.String() != "[1. 2. 3. 4. 5. 6.]" {
			t.Errorf("lazy %v: %v", lazy, x)
		}
	}
}

func TestMaximumOfNoWindows(t *testing.T) {
	none := np.SlidingWindowView(counting(3, 2000), []int{100}, np.Axis(1)).Index(np.To(0))
	if got := none.Max(np.Axis(0, 2), np.WithInitial(3)); !np.ArrayEqual(got, np.Full([]int{1901}, 3)) {
		t.Error(got)
	}
}

func TestEvalAllSwaps(t *testing.T) {
	a, b := counting(100), counting(100).Neg()
	if np.EvalAll([]*np.Array{a, b}, np.Out(b, a)); !np.ArrayEqual(b, counting(100)) || !np.ArrayEqual(a, b.Neg()) {
		t.Error(a, b)
	}
}
