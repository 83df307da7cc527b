package np_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

type cents int

type money struct{ cents int }

func (m money) Add(n money) money   { return money{m.cents + n.cents} }
func (m money) Compare(n money) int { return m.cents - n.cents }

func objectsOf(values ...any) *np.Array { return np.Wrap(values) }

func TestObjectsFollowPythonsArithmetic(t *testing.T) {
	third := big.NewRat(1, 3)
	for want, got := range map[string]*np.Array{
		"[18446744073709551616 2.0]":       objectsOf(1<<62, .5).Mul(4),
		"[2/3 1.5 (1+1j)]":                 objectsOf(third, 1, 1i).Add(objectsOf(third, .5, true)),
		"[-4 2]":                           np.FloorDivide(objectsOf(-7, cents(5)), 2),
		"[1 -1]":                           np.Remainder(objectsOf(-7, 7), []int{2, -2}),
		"['aa' 'bcbc']":                    objectsOf("a", "bc").Mul(2),
		"[False  True False]":              objectsOf(1, nil, "").Equal(objectsOf(nil)),
		"{6}":                              objectsOf(money{1}, money{2}, money{3}).Sum(),
		"[{1} {2} {3}]":                    np.Sort(objectsOf(money{3}, money{1}, money{2})),
		"[1/3 1 2.5 18446744073709551615]": np.Sort(objectsOf(uint64(math.MaxUint64), 2.5, third, 1)),
		"2/9":                              np.Dot(objectsOf(third, third), objectsOf(third, third)),
		"[1 2 6]":                          objectsOf(1, 2, 3).CumProd(),
		"[0.33333333 2.        ]":          objectsOf(third, "2").AsType(dtype.Float64),
		"[22015.456048527954]":             objectsOf(1.0001).Pow(1e5),
	} {
		if got.String() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

// Each of these moves elements without computing, so objects must land where numbers do.
var moves = map[string]func(a *np.Array) *np.Array{
	"copy":      func(a *np.Array) *np.Array { return a.T().Copy() },
	"take":      func(a *np.Array) *np.Array { return np.Take(a, []int{3, 0, 3}, np.Axis(1)) },
	"few":       func(a *np.Array) *np.Array { return a.Ravel().Index(np.Whole.Step(-2)).Index([]int{2, 0}) },
	"rows":      func(a *np.Array) *np.Array { return a.Index([]int{2, -1}) },
	"mask":      func(a *np.Array) *np.Array { return a.Index(np.Arange(a.Size()).Reshape(a.Shape()...).Greater(9)) },
	"join":      func(a *np.Array) *np.Array { return np.Concatenate([]any{a, a.Index(np.To(1))}) },
	"roll":      func(a *np.Array) *np.Array { return np.Roll(a, 3) },
	"repeat":    func(a *np.Array) *np.Array { return np.Repeat(a, 2, np.Axis(0)) },
	"where":     func(a *np.Array) *np.Array { return np.Where([]bool{true, false, false, true}, a, np.Flip(a)) },
	"overlap":   func(a *np.Array) *np.Array { a.Set(a.Index(np.To(-1)), np.From(1)); return a },
	"scatter":   func(a *np.Array) *np.Array { a.Ravel().Set(a.Ravel().Index(np.To(3)), []int{2, 0, 1}); return a },
	"fill":      func(a *np.Array) *np.Array { a.Set(a.Index(0, 1), []int{1, 3}); return a },
	"resize":    func(a *np.Array) *np.Array { a.ResizeInPlace(5); return a },
	"transpose": func(a *np.Array) *np.Array { b := a.Index(np.To(4)); np.CopyTo(b, b.T()); return a },
}

func TestObjectsMoveLikeNumbers(t *testing.T) {
	for name, move := range moves {
		for _, spelling := range []string{"O", "T", "i1,O"} {
			for _, rows := range []int{4, 20000} { // one thread, and several
				numbers, dt := np.Arange(4*rows).Reshape(rows, 4).Copy(), dtype.MustParse(spelling)
				got := move(numbers.AsType(dt))
				if runtime.GC(); dt.IsRecord() {
					got = got.Field("f1")
				}
				if want := move(numbers); !np.ArrayEqual(got.AsType(dtype.Int64), want) {
					t.Errorf("%s of %d rows of %v: got %v, want %v", name, rows, dt, got, want)
				}
			}
		}
	}
}

func TestStringsShareGoSlices(t *testing.T) {
	words := []string{"pear", "fig\x00", "apple"}
	a := np.Wrap(words)
	a.SortInPlace()
	a.Set(a.Index(0).Add("s"), 0)
	if want := []string{"apples", "fig\x00", "pear"}; a.DType() != dtype.String || !slices.Equal(words, want) {
		t.Errorf("got %q of %v", words, a.DType())
	}
	if data, ok := np.Data[string](a.Index(np.From(1))); !ok || &data[0] != &words[1] {
		t.Error("Data made a copy")
	}
	np.CopyTo(np.Wrap(words[1:]), np.Wrap(words[:2]))
	if !slices.Equal(words, []string{"apples", "apples", "fig\x00"}) {
		t.Errorf("two arrays over one slice gave %q", words)
	}
	if dt := np.NewArray(words).DType(); dt != dtype.Str(6) {
		t.Errorf("NewArray gave %v, where the first release gave <U6", dt)
	}
}

func TestStringsInJSON(t *testing.T) {
	for want, a := range map[string]*np.Array{
		`{"dtype":"StringDType()","shape":[2],"data":["é\u0000",""]}`:           np.Wrap([]string{"é\x00", ""}),
		`{"dtype":"StringDType(na_object=None)","shape":[2],"data":["a",null]}`: np.NewArray([]any{"a", nil}, np.WithDType(dtype.String.WithNA(nil))),
	} {
		back := new(np.Array)
		text, err := json.Marshal(a)
		if err = errors.Join(err, json.Unmarshal(text, back)); err != nil || string(text) != want || back.Repr() != a.Repr() {
			t.Errorf("wrote %s and read %#v: %v", text, back, err)
		}
	}
}

func TestStructsWithObjects(t *testing.T) {
	type row struct {
		ID   int8
		Note any
	}
	rows := []row{{2, []any{"x"}}, {1, nil}}
	if got := np.Values[row](np.Flip(np.FromSlice(rows))); !reflect.DeepEqual(got, []row{rows[1], rows[0]}) {
		t.Errorf("got %v", got)
	}
}

func TestObjectsHaveNoBytes(t *testing.T) {
	for _, spelling := range []string{"O", "T", "i8,O"} {
		dt := dtype.MustParse(spelling)
		a, raw := np.Ones(dt, 2), np.Ones(dtype.Uint8, 2*dt.ItemSize())
		for i, f := range []func(){
			func() { a.View(dtype.Uint8) },
			func() { raw.View(dt) },
			func() { a.GetField(dtype.Int64, dt.ItemSize()-8) },
			func() { a.ToBytes() },
			func() { a.Interface() },
			func() { np.FromBuffer(raw, np.WithDType(dt)) },
			func() { np.FromBuffer(a, np.WithDType(dtype.Uint8)) },
		} {
			if err := np.Try(f); !errors.Is(err, np.ErrType) && !errors.Is(err, np.ErrValue) {
				t.Errorf("call %d on %v: got %v", i, dt, err)
			}
		}
		if _, ok := np.Data[uint64](a); ok {
			t.Errorf("Data gave the bytes of %v", dt)
		}
	}
}

func TestObjectsInScopes(t *testing.T) {
	s := np.NewScope()
	inner := s.Use(np.Arange(3)).Add(1)
	holder := np.Empty(dtype.Object, 1)
	holder.Set(inner, 0)
	lost, kept := s.Use(objectsOf(1, 2)).Add(1), s.Keep(s.Use(objectsOf("a")).Add("b"))
	s.Release()
	reuse := np.NewScope()
	defer reuse.Release()
	reuse.Use(np.Arange(3)).Add(7)
	if got := fmt.Sprint(kept, np.Item[*np.Array](holder, 0)); got != "['ab'] [1 2 3]" {
		t.Errorf("got %s", got)
	}
	if np.Try(func() { lost.ToList() }) == nil {
		t.Error("an array of objects outlived its scope")
	}
}

func TestObjectLoopsKeepToLimits(t *testing.T) {
	s := np.NewScope(np.WithMemoryLimit(1 << 20))
	defer s.Release()
	long := s.Use(np.BroadcastTo(np.Wrap([]string{strings.Repeat("a", 1<<16)}), []int{1 << 10}))
	for i, f := range []func(){
		func() { s.Use(objectsOf(3)).Pow(1 << 40) },
		func() { s.Use(objectsOf("a")).Mul(1 << 30) },
		func() { long.Add("b") },
		func() { s.Use(np.Arange(1 << 17)).AsType(dtype.Object) },
	} {
		if err := np.Try(f); !errors.Is(err, np.ErrMemory) {
			t.Errorf("call %d: got %v", i, err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	timed := np.NewScope(np.WithContext(ctx))
	defer timed.Release()
	m := timed.Use(np.Ones(dtype.Object, 1000, 1000))
	if err := np.Try(func() { m.MatMul(m) }); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestArraysThatHoldThemselves(t *testing.T) {
	slots := make([]any, 1)
	a := np.Wrap(slots).Reshape()
	slots[0] = a
	for i, f := range []func(){func() { a.Repr() }, func() { a.Add(1) }, func() { a.AsType(dtype.Float64) }, func() { a.AsType(dtype.String) }} {
		if err := np.Try(f); err == nil || !strings.Contains(err.Error(), "holds itself") {
			t.Errorf("call %d: got %v", i, err)
		}
	}
}

func ExampleFromFunc() {
	longer := np.FromFunc(func(x []any) any {
		if len(x[1].(string)) > len(x[0].(string)) {
			return x[1]
		}
		return x[0]
	}, 2)
	fmt.Println(np.Reduce(longer, np.Wrap([]string{"fig", "apple", "kiwi", "pear"}, 2, 2), np.Axis(1)))
	// Output: ['apple' 'kiwi']
}

func ExampleWrap_objects() {
	shares := np.Wrap([]any{big.NewRat(1, 3), big.NewRat(1, 6), 1})
	fmt.Println(shares.Sum(), np.Wrap([]any{2, 3}).Pow(70))
	// Output: 3/2 [1180591620717411303424 2503155504993241601315571986085849]
}

func TestMissingStringsAreNotLost(t *testing.T) {
	a := np.NewArray([]any{"b", math.NaN(), "a", math.NaN()}, np.WithDType(dtype.String.WithNA(math.NaN())))
	if values, counts := np.UniqueCounts(a); fmt.Sprint(values, counts) != "['a' 'b' nan] [1 1 2]" {
		t.Errorf("got %v, %v times", values, counts)
	}
	if got := np.Item[int](a.ArgMax()); got != 1 {
		t.Errorf("the maximum is missing, but ArgMax gives %d", got)
	}
	if err := np.Try(func() { np.Values[string](a) }); !errors.Is(err, np.ErrValue) {
		t.Errorf("Values gives %v for a missing string", err)
	}
}

func TestObjectsThatAreBoolsOrZero(t *testing.T) {
	if got := np.BitwiseXor(objectsOf(true, true), objectsOf(true, 2)).ToList(); !reflect.DeepEqual(got, []any{false, 3}) {
		t.Errorf("got %v", got)
	}
	if np.Try(func() { objectsOf(0).Pow(-1) }) == nil {
		t.Error("zero has a reciprocal")
	}
}

func TestValuesOfObjectsKeepTheirFractions(t *testing.T) {
	if got := np.Values[int32](objectsOf(1, 2.0, big.NewInt(3))); !slices.Equal(got, []int32{1, 2, 3}) {
		t.Errorf("got %v", got)
	}
	if err := np.Try(func() { np.Values[int](objectsOf(2, 1.5)) }); !errors.Is(err, np.ErrCast) {
		t.Errorf("got %v for 1.5 as an int", err)
	}
}

func TestTwoWrapsOfOneSliceMayOverlap(t *testing.T) {
	words := []string{"a", "b", "c", "d"}
	np.CopyTo(np.Wrap(words), np.Flip(np.Wrap(words)))
	if !slices.Equal(words, []string{"d", "c", "b", "a"}) {
		t.Errorf("got %v", words)
	}
}

func TestAVectorOfObjectsIsASequenceToJoin(t *testing.T) {
	rows := np.Wrap([]any{np.Arange(2), []int{7}, []any{8, 9}})
	if got := np.Concatenate(rows); got.DType() != dtype.Int64 || got.String() != "[0 1 7 8 9]" {
		t.Errorf("got %#v", got)
	}
	if got := np.Choose([]int{1}, rows); got.DType() != dtype.Object {
		t.Errorf("Choose opened the objects: %#v", got)
	}
	if got := np.VStack(rows.Index(np.Whole.Step(2))); got.String() != "[[0 1]\n [8 9]]" {
		t.Errorf("got %#v", got)
	}
}

func TestObjectsFloorDivideAsPythonsFloats(t *testing.T) {
	x, y := np.Wrap([]any{-1.0, 1.0, 7.5, -6.0, 1.0}), np.Wrap([]any{math.Inf(1), math.Inf(1), -2, 3, 0.1})
	if got := np.FloorDivide(x, y).String(); got != "[-1.0 0.0 -4.0 -2.0 9.0]" {
		t.Errorf("got %s", got)
	}
}

func TestStringsEqualNoNumbersOrBytes(t *testing.T) {
	if words := np.Wrap([]string{"1"}); np.ArrayEqual(words, []int{1}) || np.ArrayEqual(words, words.AsType(dtype.Bytes(1))) || !np.ArrayEqual(words, np.Wrap([]any{"1"})) {
		t.Error("a string equals only a string")
	}
}
