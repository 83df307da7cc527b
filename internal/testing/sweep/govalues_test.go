//go:build unix

package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"iter"
	"math"
	"math/big"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing/iotest"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/ma"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
	"github.com/numjit/numjit/random"
	"github.com/numjit/numjit/script"
	"github.com/numjit/numjit/zarr"
)

// constants returns arguments that no call can change.
func constants(values ...any) (args []arg) {
	for _, v := range values {
		args = append(args, arg{fmt.Sprintf("%T(%.60s)", v, fmt.Sprint(v)), func() any { return v }})
	}
	return args
}

func zeros[T any]() []arg {
	name := reflect.TypeFor[T]().String()
	return []arg{
		{name + "{}", func() any { return *new(T) }},
		{"new(" + name + ")", func() any { return new(T) }},
		{"(*" + name + ")(nil)", func() any { return (*T)(nil) }},
	}
}

func wide(x any, shape ...int) *np.Array { return own(np.BroadcastTo(x, shape)) }

func saved() []byte {
	var b bytes.Buffer
	_ = npio.Write(&b, np.Arange(3)) // a buffer cannot fail
	return b.Bytes()
}

func newStore() zarr.Store { return zarr.Dir(fault.Must(os.MkdirTemp(".", ""))) }

func stored(a *np.Array) *zarr.Array {
	z := fault.Must(zarr.Create(context.Background(), newStore(), a.DType(), a.Shape(), zarr.WithChunks(2, 2)))
	return fault.Must(z, z.Write(context.Background(), a))
}

type (
	point struct{ X, Y float32 }
	chain []chain
	link  struct{ Next *link }
)

func ordinaryGoValues() []arg {
	return append(constants(
		0, 1, 2, 3, -1, int64(99), 0.5, true, false, "a", "f8", "ij,jk", byte('<'), dtype.Float64, dtype.Int32, dtype.Bool, dtype.MustParse("i4,f8"),
		dtype.Day, dtype.Unsafe, dtype.Number, dtype.Field{Name: "a", Type: dtype.Int8}, np.OpAdd, np.OpMaximum, ma.Masked, np.FlipUD, np.Whole, np.Ellipsis,
		reflect.TypeFor[point](), regexp.MustCompile(`(\d)`), context.Background(), io.Discard, func() {}, func(a *np.Array) *np.Array { return a },
	), []arg{
		{"[]int{0, 1}", func() any { return []int{0, 1} }},
		{"[]int{3, 3}", func() any { return []int{3, 3} }},
		{"[]float64{.2, .3, .5}", func() any { return []float64{.2, .3, .5} }},
		{"arange(3)", func() any { return np.Arange(3) }},
		{"arange(3.)", func() any { return np.Arange(3.) }},
		{"eye(3)", func() any { return np.Eye(3) }},
		{"eye(3)+1", func() any { return np.Eye(3).Add(1) }},
		{"ones(2, 3, 3)", func() any { return np.Ones(dtype.Float32, 2, 3, 3) }},
		{"mask", func() any { return np.Arange(3).Greater(0) }},
		{"masked", func() any { return ma.NewArray(np.Eye(3), []bool{false, true, false}) }},
		{"masked ints", func() any { return ma.NewArray(np.Arange(3), nil) }},
		{"texts", func() any { return np.NewArray([]string{"a b", "c", ""}) }},
		{"strings", func() any { return np.Wrap([]string{"a b", "c", ""}) }},
		{"objects", func() any { return np.Wrap([]any{1, 2.5, big.NewRat(1, 3)}) }},
		{"dates", func() any { return np.Arange(3).AsType(dtype.Datetime64(dtype.Day)) }},
		{"records", func() any { return np.FromSlice(make([]point, 3)) }},
		{"two arrays", func() any { return []any{np.Eye(3), np.Eye(3)} }},
		{"npy bytes", func() any { return saved() }},
		{"npy reader", func() any { return bytes.NewReader(saved()) }},
		{"text reader", func() any { return strings.NewReader("1 2\n3 4\n") }},
		{"image", func() any { return image.NewRGBA(image.Rect(0, 0, 3, 3)) }},
		{"matrix", func() any { return mat.NewDense(3, 3, nil) }},
		{"sequence", func() any { return slices.Values([]float64{1, 2}) }},
		{"generator", func() any { return random.DefaultRNG(1) }},
		{"random state", func() any { return random.NewRandomState(1) }},
		{"bit generator", func() any { return random.MT19937(1) }},
		{"seed sequence", func() any { return random.NewSeedSequence(1) }},
		{"state", func() any { return random.PCG64(1).State() }},
		{"chunked", func() any { return chunked.FromArray(np.Eye(3)).Rechunk(2, 1) }},
		{"empty store", func() any { return newStore() }},
		{"store", func() any { return stored(np.Eye(3)).Store() }},
		{"zarr array", func() any { return stored(np.Eye(3)) }},
		{"zarr group", func() any { return fault.Must(zarr.CreateGroup(context.Background(), newStore())) }},
		{"program", func() any { p, _ := script.Compile("", "1"); return p }},
	}...)
}

func extremeGoValues() []arg {
	const huge = 1 << 40
	ones := slices.Repeat([]int{1}, 65)
	return slices.Concat(constants(
		nil, -2, 64, 65, 70000, 1<<27, 1<<31, huge, 1<<62, math.MaxInt, math.MinInt, int64(math.MaxInt), int64(-1), uint64(math.MaxUint64), int8(-128), byte(0), '\uffff', rune(-1), uintptr(1),
		math.NaN(), math.Inf(1), -math.MaxFloat64, 1e18, 1i, "", "\x00", "\xff", strings.Repeat("a", 70000), "%999999999d", "U500000000", np.Bytes(""),
		time.Time{}, time.Unix(1<<62, 0), time.Duration(math.MinInt64), struct{}{}, struct{ A any }{}, link{}, make(chan int), map[string]int{}, [0]int{}, [][]int{{1}, {}}, np.Tuple{}, []any{nil}, []*np.Array{nil},
		dtype.Str(0), dtype.Void(0), dtype.Bytes(math.MaxInt32), dtype.Record(), dtype.Subarray(dtype.Int8, 40000, 40000), dtype.Subarray(dtype.Int8, ones[1:]...), dtype.Datetime64(dtype.Generic), dtype.MustParse(">c8"), dtype.Float16,
		dtype.Object, dtype.String, dtype.String.WithNA(nil), dtype.MustParse("i1,O"), dtype.MustParse("(2,)O"),
		dtype.Unit(200), dtype.Casting(200), dtype.Kind(0), np.Marker(200), np.NewAxis, np.Whole.Step(0), np.Span(math.MaxInt, math.MinInt).Step(math.MinInt), np.OpDivMod, np.OpNegative,
		dtype.Field{Name: "a", Type: dtype.Int64, Offset: math.MaxInt}, dtype.Field{Name: "a", Type: dtype.Int8, Offset: -1}, reflect.TypeFor[link](), reflect.TypeFor[chain](), reflect.TypeFor[[huge]struct{}](),
		iotest.ErrReader(errors.New("broken")), func(*np.Array) *np.Array { return nil }, iter.Seq[float64](func(yield func(float64) bool) {
			for yield(1) {
			}
		}),
	), zeros[np.Array]()[1:], zeros[ma.Array]()[1:], zeros[np.Op](), zeros[np.Option](), zeros[np.BusdayCalendar](), zeros[np.Interface](), zeros[np.Error]()[1:2], zeros[dtype.DType](), zeros[dtype.Field](), zeros[dtype.Category](),
		zeros[random.Generator]()[1:], zeros[random.RandomState]()[1:], zeros[random.BitGenerator]()[1:], zeros[random.SeedSequence]()[1:], zeros[random.State](),
		zeros[chunked.Array]()[1:], zeros[zarr.Array]()[1:], zeros[zarr.Group]()[1:], zeros[npio.Archive]()[1:], zeros[npio.Mapping]()[1:], zeros[script.Program]()[1:], zeros[script.Error]()[1:2], zeros[mat.Dense]()[1:2], zeros[mat.VecDense]()[1:2], zeros[mat.CDense]()[1:2], zeros[image.RGBA]()[1:2],
		[]arg{
			{"store in no folder", func() any { return zarr.Dir("missing/\x00") }},
			{"huge chunked", func() any { return chunked.BroadcastTo(1.0, []int{huge, 3}) }},
			{"empty chunked", func() any { return chunked.FromArray(np.Zeros(dtype.Int8, 0, 3)) }},
			{"a slice of itself", func() any { s := []any{nil}; s[0] = s; return s }},
			{"a typed slice of itself", func() any { s := chain{nil}; s[0] = s; return s }},
			{"a tuple of itself", func() any { s := np.Tuple{nil, nil}; s[0], s[1] = s, s; return s }},
			{"a map of itself", func() any { m := map[string]any{}; m["a"] = m; return m }},
			{"a pointer to itself", func() any { p := new(any); *p = p; return p }},
			{"2^60 shared slices", func() (v any) {
				v = 1
				for range 60 {
					v = []any{v, v}
				}
				return v
			}},
			{"2^40 empty structs", func() any { return make([]struct{}, huge) }},
			{"64 ones", func() any { return slices.Clone(ones[1:]) }},
			{"65 ones", func() any { return slices.Clone(ones) }},
			{"an endless image", func() any { return image.Black }},
			{"0-d", func() any { return np.NewArray(1) }},
			{"empty", func() any { return np.Zeros(dtype.Float64, 0) }},
			{"zeros(2^40, 0)", func() any { return np.Zeros(dtype.Float64, huge, 0) }},
			{"zeros(0, 2^40)", func() any { return np.Zeros(dtype.Uint8, 0, huge) }},
			{"zeros(2^40, 0, 3)", func() any { return np.Zeros(dtype.Uint8, huge, 0, 3) }},
			{"64 axes", func() any { return np.Ones(dtype.Float64, ones[1:]...) }},
			{"2^40 of nothing", func() any { return np.Zeros(dtype.Record(), huge) }},
			{"wide(2^40)", func() any { return wide(1., huge) }},
			{"wide(2^40) of ints", func() any { return wide(1, huge) }},
			{"wide(2^20, 2^20)", func() any { return wide(uint8(1), 1<<20, 1<<20) }},
			{"wide(2^40) of text", func() any { return wide("a", huge) }},
			{"wide(2^40) of objects", func() any { return wide(np.Wrap([]any{1}), huge) }},
			{"wide(2^40) of strings", func() any { return wide(np.Wrap([]string{"a"}), huge) }},
			{"odd objects", func() any {
				return np.Wrap([]any{nil, []any{1}, map[string]int{}, make(chan int), (*big.Int)(nil), np.Eye(2), "a", 1i, link{}}, 3, 3)
			}},
			{"objects that hold their array", func() any { s := make([]any, 3); s[0], s[1] = np.Wrap(s), s; return s[0] }},
			{"an object that is its array", func() any { s := make([]any, 1); s[0] = np.Wrap(s).Reshape(); return s[0] }},
			{"missing strings", func() any { return np.NewArray([]any{"a", nil, "\xff"}, np.WithDType(dtype.String.WithNA(nil))) }},
			{"records of objects", func() any { return np.Ones(dtype.MustParse("i1,O"), 3) }},
			{"NaNs", func() any { return np.Eye(3).Mul(math.NaN()) }},
			{"extreme ints", func() any { return np.FromSlice([]int{math.MinInt, 0, math.MaxInt}) }},
			{"read-only", func() any { return wide(np.Eye(3), 3, 3) }},
			{"lazy ints", func() any { return np.Arange(3).Lazy().Add(0) }},
			{"lazy floats", func() any { return np.Arange(3.).Lazy() }},
			{"lazy matrix", func() any { return np.Eye(3).Lazy().Add(1).T() }},
			{"lazy mask", func() any { return np.Arange(3).Lazy().Greater(0) }},
			{"lazy 0-d", func() any { return np.Arange(2).Lazy().Sum() }},
			{"lazy text", func() any { return np.NewArray([]string{"a", "b", "c"}).Lazy() }},
			{"lazy records", func() any { return np.FromSlice(make([]point, 3)).Lazy() }},
			{"lazy dates", func() any { return np.Arange(3).Lazy().AsType(dtype.Datetime64(dtype.Day)) }},
			{"lazy wide", func() any { return wide(1., huge).Lazy().Add(1) }},
			{"lazy masked", func() any { return ma.Log(np.Arange(3).Lazy()) }},
			{"masked text", func() any { return ma.NewArray([]string{"a", "b", "c"}, true) }},
			{"masked dates", func() any { return ma.NewArray(np.Arange(3).AsType(dtype.Datetime64(dtype.Day)), true) }},
			{"masked 0-d", func() any { return ma.NewArray(1, true) }},
			{"masked empty", func() any { return ma.NewArray(np.Zeros(dtype.Uint8, 0, huge), true) }},
			{"masked wide", func() any { return ma.NewArray(np.BroadcastTo(1., []int{huge}), np.BroadcastTo(false, []int{huge})) }},
			{"a closed map", closedMap},
		})
}

func closedMap() any {
	_ = npio.Save("mapped.npy", np.Eye(3)) // MapNPY reports a failure
	m, err := npio.MapNPY("mapped.npy")
	if err != nil {
		panic(err)
	}
	defer m.Close()
	return m.Array()
}
