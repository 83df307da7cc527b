package np_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/testing/testkit"
	"github.com/numjit/numjit/np"
)

func ExampleScope() {
	weights := np.Wrap([]float64{1, 2, 3, 4}, 2, 2)
	score := func(features []float64) *np.Array {
		s := np.NewScope()
		defer s.Release()

		x := s.Use(np.Wrap(features, -1, 2)) // what is computed from x takes its memory from s
		return s.Keep(x.MatMul(weights).Add(1).Sum(np.Axis(1)))
	}
	fmt.Println(score([]float64{1, 0, 0, 1}))
	// Output: [5. 9.]
}

func ExampleEvalAll() {
	position, speed := np.Wrap([]float64{1, 2}), np.Wrap([]float64{10, 20})
	np.EvalAll([]*np.Array{position.Lazy().Add(speed), speed.Lazy().Sub(position)}, np.Out(position, speed))
	fmt.Println(position, speed)
	// Output: [11. 22.] [ 9. 18.]
}

func scrubbed(t *testing.T) {
	core.SetScrubbing(true)
	t.Cleanup(func() { core.SetScrubbing(false) })
}

func isReleased(a *np.Array) bool { return errors.Is(np.Try(func() { a.Sum().Eval() }), np.ErrValue) }

func TestReleaseEndsEveryArrayOfTheScope(t *testing.T) {
	scrubbed(t)
	for _, n := range []int{1, 12, 5000} {
		given, s := counting(n), np.NewScope()
		x := s.Use(given)
		y := given.Add(x)
		all := map[string]*np.Array{
			"the view": x, "a result": y, "its view": y.Index(np.Whole.Step(-1)), "a total": y.Sum(), "a product": np.Dot(given, y),
			"a choice": given.Index(y.Greater(-1)), "a join": np.Concatenate([]*np.Array{given, y}), "a new array": np.Arange(n, np.WithScope(s)),
			"a call with a context": np.Negative(y, np.WithContext(t.Context())), "an expression": given.Lazy().Add(y), "its value": y.Lazy().Neg().Eval(),
			"a lazy array in use": s.Use(given.Lazy().Add(1)).Eval(),
		}
		s.Release()
		s.Release()
		for name, a := range all {
			if !isReleased(a) {
				t.Errorf("%s of %d is still in use", name, n)
			}
		}
		if !np.ArrayEqual(given, counting(n)) {
			t.Error("the array given to Use has changed")
		}
		for _, use := range []func(){func() { s.Use(given) }, func() { s.Keep(given) }, func() { np.Arange(3, np.WithScope(s)) }, func() { np.Data[float64](y) }} {
			if err := np.Try(use); !errors.Is(err, np.ErrValue) {
				t.Errorf("a released scope gives %v", err)
			}
		}
	}
}

func TestWhatLeavesAScopeOutlivesIt(t *testing.T) {
	scrubbed(t)
	given, s := counting(1000), np.NewScope()
	x := s.Use(given)
	kept, handed, described, borrowed := x.Add(0), x.Add(0), x.Add(0), x.Add(0)
	earlier := kept.Index(np.Whole)
	s.Keep(kept.Index(np.From(5)))
	slice, _ := np.Data[float64](handed)
	described.Interface().Release()
	inner := np.NewScope()
	through, _ := np.Data[float64](inner.Use(borrowed))
	inner.Release()
	lazy, bytes := s.Keep(x.Lazy().Add(0)), x.Index(np.Whole.Step(-1)).ToBytes()
	s.Release()
	for i, a := range []*np.Array{kept, earlier, handed, np.Wrap(slice), described, borrowed, np.Wrap(through), lazy, np.Flip(np.FromBuffer(bytes))} {
		if !np.ArrayEqual(a, given) {
			t.Errorf("array %d has changed", i)
		}
	}
}

func TestScopesNest(t *testing.T) {
	scrubbed(t)
	want := counting(1000).Mul(2)
	for _, within := range []bool{false, true} {
		outer := np.NewScope()
		var enclosing np.Option
		if within {
			enclosing = np.WithScope(outer)
		}
		x, inner, forgotten := outer.Use(counting(1000)).Add(0), np.NewScope(enclosing), np.NewScope(enclosing)
		mixed, chosen, left := x.Add(inner.Use(x)), np.Add(inner.Use(x), x, np.WithScope(outer)), forgotten.Use(want).Add(0)
		kept := inner.Keep(mixed.Add(0))
		inner.Release()
		if !isReleased(mixed) || !np.ArrayEqual(kept, want) || !np.ArrayEqual(chosen, want) || !np.ArrayEqual(x.Add(x), want) {
			t.Errorf("within %v: the inner scope has released the wrong arrays", within)
		}
		outer.Release()
		if !isReleased(chosen) || isReleased(kept) != within || isReleased(left) != within {
			t.Errorf("within %v: the outer scope has released the wrong arrays", within)
		}
	}
}

func TestScopeLimitsAndContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	outer := np.NewScope(np.WithMemoryLimit(1<<20), np.WithContext(ctx))
	defer outer.Release()
	big := counting(40_000)
	for range 10 { // what an inner scope releases is free again
		inner := np.NewScope(np.WithScope(outer))
		inner.Use(big).Add(1).Add(1)
		inner.Release()
	}
	x := np.NewScope(np.WithScope(outer)).Use(big)
	if err := np.Try(func() { x.Add(1).Add(1).Add(1).Add(1) }); !errors.Is(err, np.ErrMemory) {
		t.Errorf("past the limit: %v", err)
	}
	cancel()
	if err := np.Try(func() { x.Index(np.To(2)).Add(1, np.WithContext(t.Context())) }); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancellation: %v", err)
	}
}

func TestFailedCallsLeaveTheLimitWhole(t *testing.T) {
	outer := np.NewScope(np.WithMemoryLimit(1 << 20))
	defer outer.Release()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 20 {
		inner := np.NewScope(np.WithScope(outer))
		square := inner.Use(counting(100, 100)).Lazy().Add(1)
		if err := np.Try(func() { square.Sub(square.T()).Eval(np.WithContext(ctx)) }); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		inner.Release()
	}
}

func TestWarmScopeAllocatesNoArrayData(t *testing.T) {
	if testkit.Race {
		t.Skip("the race detector makes sync.Pool drop what it is given")
	}
	x, y := counting(200, 200), counting(200, 200)
	for name, job := range map[string]func(x *np.Array){
		"eager":     func(x *np.Array) { x.Mul(2).Add(y).Mul(x).Sub(1) },
		"lazy":      func(x *np.Array) { x.Lazy().Mul(2).Add(y).Sub(x.Lazy().Mul(y).T()).Eval() },
		"zeros":     func(x *np.Array) { np.ZerosLike(x) },
		"product":   func(x *np.Array) { x.MatMul(y) },
		"selection": func(x *np.Array) { x.Index(x.Greater(5)) },
		"median":    func(x *np.Array) { np.Median(x, np.Axis(0)) },
	} {
		bytes := allocated(func() {
			s := np.NewScope()
			defer s.Release()
			job(s.Use(x))
		})
		if bytes > x.NBytes()/20 {
			t.Errorf("%s allocates %d bytes", name, bytes)
		}
	}
}

func TestZerosInAScopeAreZero(t *testing.T) {
	scrubbed(t)
	for _, n := range []int{3, 1000, 3 << 20} {
		for range 2 {
			s := np.NewScope()
			if np.CountNonzero(np.Full([]int{n}, nil, np.WithScope(s), np.WithDType(dtype.Int64))).String() != "0" {
				t.Errorf("%d zeros hold old memory", n)
			}
			s.Release()
		}
	}
}

func TestGoroutinesShareScopes(t *testing.T) {
	scrubbed(t)
	shared := np.NewScope()
	defer shared.Release()
	var group sync.WaitGroup
	for id := range 8 {
		group.Go(func() {
			want := np.Values[float64](counting(300).Add(id))
			for range 100 {
				own := np.NewScope(np.WithScope(shared))
				kept := own.Keep(own.Use(shared.Use(counting(300)).Add(id)).Add(1).Sub(1))
				own.Release()
				if !slices.Equal(np.Values[float64](kept), want) {
					t.Error("a result holds another's data")
					return
				}
			}
		})
	}
	group.Wait()
}
