package np_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func wantDeepEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestNewArrayCopiesAndAsArrayDoesNot(t *testing.T) {
	a := np.FromSlice([]int32{1, 2, 3, 4}, 2, -1)
	if np.AsArray(a) != a || np.SharesMemory(np.NewArray(a), a) || np.SharesMemory(np.AsArray(a, np.WithCopy(true)), a) {
		t.Error("wrong choice between a copy and the array itself")
	}
	wantDeepEqual(t, np.NewArray(a.T()).Strides(), []int{4, 8})
	wantDeepEqual(t, np.NewArray([][]int8{{1, 2}, {3, 4}}, np.WithOrder("F")).Strides(), []int{1, 2})
	wantDeepEqual(t, np.AsArray(a, np.WithNDMin(4)).Shape(), []int{1, 1, 2, 2})
	mixed := np.NewArray([]any{a.Lazy().Mul(0.5).Index(0), a.Index(np.Whole, 1), []any{np.Scalar(int8(7)), true}})
	repeated := np.NewArray([]*np.Array{a.Index(0)}, np.WithDType(dtype.Subarray(dtype.Int8, 3)))
	wantDeepEqual(t, np.Values[int](repeated), []int{1, 1, 1, 2, 2, 2})
	wantDeepEqual(t, np.Values[[2]float64](mixed), [][2]float64{{0.5, 1}, {2, 4}, {7, 1}})
}

func TestWrapAndDataAlias(t *testing.T) {
	points := [][3]float32{{1, 2, 3}, {4, 5, 6}}
	a := np.Wrap(points)
	a.Set(0, np.Whole, 1)
	flat, _ := np.Data[float32](a)
	rows, _ := np.Data[[3]float32](a)
	flat[0], rows[1][2] = -1, -6
	wantDeepEqual(t, points, [][3]float32{{-1, 0, 3}, {4, 0, -6}})
	wantDeepEqual(t, np.Wrap([]int(nil), 0, 3).Shape(), []int{0, 3})

	for name, other := range map[string]*np.Array{
		"transposed": a.T(), "lazy": a.Lazy(), "read-only": np.BroadcastTo(a, a.Shape()),
		"other type": a.View(dtype.Int32), "swapped": a.View(dtype.MustParse(">f4")),
		"unaligned": np.FromBuffer(make([]byte, 64), np.WithDType(dtype.Float32), np.WithOffset(1), np.WithCount(2)),
	} {
		if _, ok := np.Data[float32](other); ok {
			t.Errorf("Data aliased an array that is %s", name)
		}
	}
}

type tick struct {
	At     int64   `np:"ts,M8[ms]"`
	Symbol [3]byte `np:"sym,S3"`
	Quote  struct{ Bid, Ask float32 }
	Sizes  [2]uint16
}

func TestStructsAliasRecords(t *testing.T) {
	ticks := []tick{{At: 1000, Symbol: [3]byte{'a', 'b'}, Sizes: [2]uint16{1, 2}}, {At: 2000}}
	a := np.Wrap(ticks)
	a.Field("Quote").Set([]float64{1.5, 2.5}, "Ask")
	wantDeepEqual(t, ticks[1].Quote.Ask, float32(2.5))
	wantDeepEqual(t, np.Values[tick](a.Index(np.Whole.Step(-1))), []tick{ticks[1], ticks[0]})
	wantDeepEqual(t, np.Values[tick](a.AsType(a.DType().NewByteOrder('>'))), ticks)
	if same, ok := np.Data[tick](a); !ok || &same[0] != &ticks[0] {
		t.Error("Data did not return the wrapped structs")
	}

	type summary struct {
		Sym string
		TS  time.Time
	}
	wantDeepEqual(t, np.Item[summary](a, 0), summary{"ab", time.Unix(1, 0).UTC()})
}

func TestStructsWithPointersAreCopied(t *testing.T) {
	type event struct {
		Name string
		At   time.Time
		Took time.Duration
		Tags [2]string
	}
	events := []event{
		{"start", time.Date(2024, 2, 29, 1, 2, 3, 4, time.UTC), time.Second, [2]string{"a", ""}},
		{"größer", time.Time{}, -1, [2]string{"", "bcd"}},
	}
	a := np.FromSlice(events)
	runtime.GC()
	wantDeepEqual(t, a.DType().String(), "[('Name', '<U6'), ('At', '<M8[ns]'), ('Took', '<m8[ns]'), ('Tags', '<U3', (2,))]")
	wantDeepEqual(t, np.Values[event](a), events)
}

func TestRecordCastsAndComparison(t *testing.T) {
	a := np.NewArray([]np.Tuple{{1, []int{1, 2, 3}}, {2, 7}}, np.WithDType(dtype.MustParse("i1,(3,)>i2")))
	wantDeepEqual(t, a.AsType(dtype.MustParse("U2,(2,4)f4")).Index(0).String(), "('1', [[1.0, 2.0, 3.0, 0.0], [1.0, 2.0, 3.0, 0.0]])")
	wantDeepEqual(t, np.Values[bool](a.Equal(a.AsType(dtype.MustParse("f8,(3,)i8")).Index(1))), []bool{false, true})

	// Writing through a view of some fields leaves the others alone.
	b := np.NewArray([]np.Tuple{{1, 2, 3}, {4, 5, 6}}, np.WithDType(dtype.MustParse("i1,i1,i1")))
	ends := b.Fields("f0", "f2")
	ends.Set(ends.Index(np.Whole.Step(-1)))
	wantDeepEqual(t, b.ToBytes(), []byte{4, 2, 6, 1, 5, 3})
}

func TestByteSwap(t *testing.T) {
	a := np.NewArray([]np.Tuple{{1, 2 + 3i, "xy", "z"}}, np.WithDType(dtype.MustParse("i2,c8,U2,S2")))
	wantDeepEqual(t, a.ByteSwap().View(a.DType().NewByteOrder('S')).ToList(), a.ToList())
}

func TestItem(t *testing.T) {
	a := np.FromSlice([]int16{1, 2, 3, 4, 5, 6}, 2, 3).T()
	wantDeepEqual(t, []any{np.Item[int](a, 2, -2), np.Item[float32](a, 1), np.Item[any](a, -1), np.Item[int8](a.Lazy().Sum())},
		[]any{3, float32(4), 6, int8(21)})
}

func TestConversionErrors(t *testing.T) {
	a := np.Zeros(dtype.Float64, 2, 3)
	records := np.Zeros(dtype.MustParse("i4,i4"), 1)
	for i, c := range []struct {
		kind error
		call func()
	}{
		{np.ErrShape, func() { np.NewArray([][]int{{1}, {}}) }},
		{np.ErrOverflow, func() { np.NewArray([]int{256}, np.WithDType(dtype.Uint8)) }},
		{np.ErrValue, func() { np.AsArray(a, np.WithDType(dtype.Int8), np.WithCopy(false)) }},
		{np.ErrType, func() { np.NewArray([]*np.Array{nil}) }},
		{np.ErrShape, func() { np.Scalar([]int{1}) }},
		{np.ErrShape, func() { np.Wrap([]int{1, 2, 3}, 2, 2) }},
		{np.ErrShape, func() { np.FromSlice([]int{1, 2, 3}, 4) }},
		{np.ErrType, func() { np.Wrap([][]int{{1}}) }},
		{np.ErrType, func() { np.Wrap([]struct{ At time.Time }{{}}) }},
		{np.ErrCast, func() { np.Values[int](a) }},
		{np.ErrCast, func() { np.Values[*int](a) }},
		{np.ErrCast, func() { np.Values[string](a) }},
		{np.ErrCast, func() { np.Item[int](a, 0) }},
		{np.ErrShape, func() { np.Values[[2]float64](a) }},
		{np.ErrValue, func() { np.Values[struct{ X int }](records) }},
		{np.ErrIndex, func() { np.Item[float64](a, 6) }},
		{np.ErrValue, func() { np.Item[float64](a) }},
		{np.ErrValue, func() { a.T().View(dtype.Int8) }},
		{np.ErrValue, func() { a.Field("x") }},
		{np.ErrType, func() { records.Equal(1) }},
		{np.ErrValue, func() { np.FromBuffer([]byte{1, 2, 3}) }},
		{np.ErrReadOnly, func() { np.FromBuffer(np.Bytes("12345678")).Set(0) }},
		{np.ErrValue, func() { np.FromIter(slices.Values([]int{1}), np.WithCount(2)) }},
		{np.ErrValue, func() { np.FromInterface(&np.Interface{TypeStr: "<f8", Shape: []int{1}}) }},
	} {
		if err := np.Try(c.call); !errors.Is(err, c.kind) {
			t.Errorf("case %d: got %v, want %v", i, err, c.kind)
		}
	}
}

func TestInterfaceBothWays(t *testing.T) {
	c := np.Arange(12).Reshape(3, 4)
	fortran := c.Copy(np.WithOrder("F"))
	for i, view := range []struct {
		base, a *np.Array
		offset  uintptr
		strides []int
	}{
		{c, c, 0, nil},
		{c, c.T(), 0, []int{8, 32}},
		{c, c.Index(1), 32, nil},
		{c, c.Index(np.Whole.Step(2), np.From(1)), 8, []int{64, 8}},
		{c, c.Index(np.Whole.Step(-1)), 64, []int{-32, 8}},
		{fortran, fortran.T(), 0, nil},
		{fortran, fortran.Index(np.Whole.Step(-1)), 16, []int{-8, 24}},
	} {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			base, described := view.base.Interface(), view.a.Interface()
			defer base.Release()
			defer described.Release()
			wantDeepEqual(t, []any{uintptr(described.Data) - uintptr(base.Data), described.Strides}, []any{view.offset, view.strides})
			back := np.FromInterface(described)
			wantDeepEqual(t, back.ToList(), view.a.ToList())
			wantDeepEqual(t, np.SharesMemory(back, view.a), true)
		})
	}
	padded := np.Wrap(make([]tick, 2))
	wantDeepEqual(t, np.FromInterface(padded.Interface()).DType(), padded.DType())
	runtime.GC() // an Interface that is never released does no harm
	runtime.GC()
}

func ExampleNewArray() {
	fmt.Println(np.NewArray([][]int{{1, 2}, {3, 4}}, np.WithDType(dtype.Float32)).Repr())
	fmt.Println(np.Try(func() { np.NewArray([]int{300}, np.WithDType(dtype.Uint8)) }))
	// Output:
	// array([[1., 2.],
	//        [3., 4.]], dtype=float32)
	// Python integer 300 out of bounds for uint8
}

func ExampleWrap() {
	type point struct {
		X float32 `np:"x"`
		Y float32 `np:"y"`
	}
	points := []point{{1, 2}, {3, 4}}
	records := np.Wrap(points)
	records.Field("x").Mul(10, np.Out(records.Field("y")))
	fmt.Println(points)
	// Output: [{1 10} {3 30}]
}

func ExampleValues() {
	a := np.FromSlice([]int8{1, 2, 3, 4}, 2, 2)
	fmt.Println(np.Values[float64](a.T()), np.Values[[2]int](a), np.Item[int](a.Sum()))
	// Output: [1 3 2 4] [[1 2] [3 4]] 10
}

func ExampleResultType() {
	pixels := np.Zeros(dtype.Uint8, 4)
	fmt.Println(np.ResultType(pixels, 300), np.ResultType(pixels, np.Scalar(300)))
	fmt.Println(np.ResultType(pixels, 300, np.WithPromotion("value")))
	// Output:
	// uint8 int64
	// uint16
}

func ExampleFromInterface() {
	memory := [6]uint16{0, 1, 2, 3, 4, 5}
	fmt.Println(np.FromInterface(&np.Interface{
		Data: unsafe.Pointer(&memory[5]), TypeStr: "<u2", Shape: []int{3}, Strides: []int{-4},
	}))
	// Output: [5 3 1]
}

func BenchmarkConversions(b *testing.B) {
	s := []float64{1, 2, 3, 4, 5, 6}
	a := np.Wrap(s, 2, 3)
	for name, f := range map[string]func(){
		"Wrap":      func() { np.Wrap(s, 2, 3) },
		"FromSlice": func() { np.FromSlice(s) },
		"Data":      func() { np.Data[float64](a) },
		"Item":      func() { np.Item[float64](a, 1, 2) },
		"Values":    func() { np.Values[float64](a) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f()
			}
		})
	}
}
