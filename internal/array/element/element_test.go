package element_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/testing/testkit"
	"github.com/numjit/numjit/internal/testing/typetest"
)

func read(x any, dt dtype.DType) *core.Array { return element.Reader{}.Read(x, dt) }

func TestRead(t *testing.T) {
	type city struct {
		Name string
		Tags [2]string
		Code [2]byte `np:"code,S2"`
	}
	type point struct{ X, Y float32 }
	cyclic := []any{nil}
	cyclic[0] = cyclic
	var shared any = []any{}
	for range 60 {
		shared = []any{shared, shared}
	}
	for i, c := range []struct {
		x        any
		dt, want string
	}{
		{[]any{true, 2, 2.5}, "", "float64 [1 2 2.5]"},
		{[]any{-1, uint(1 << 63)}, "", "float64 [-1 9.223372036854776e+18]"},
		{[]any{int8(1), uint8(2)}, "", "int16 [1 2]"},
		{[][]float32{{1, 2}, {3, 4}}, "", "float32 [[1 2] [3 4]]"},
		{[][2]uint8{{1, 2}, {3, 4}}, ">i2", ">i2 [[1 2] [3 4]]"},
		{[2][]any{{1}, {2}}, "", "int64 [[1] [2]]"},
		{[]any{[]int16{1}, core.Tuple{2}}, "", "int64 [[1] [2]]"},
		{[][]int8{}, "", "int8 []"},
		{[]any{[]any{}, []any{}}, "", "float64 [[] []]"},
		{[]string{}, "", "<U1 []"},
		{[]string{"é", "abc"}, "", "<U3 [é abc]"},
		{[]any{1, "a"}, "", "<U21 [1 a]"},
		{[]any{1, 22.5}, ">U", ">U4 [1 22.5]"},
		{[]int{1, 333}, "S", "|S3 [1 333]"},
		{[]string{"1", " -2 "}, "i1", "int8 [1 -2]"},
		{[]any{nil, "1e3"}, "f4", "float32 [NaN 1000]"},
		{[]float64{1.9, -1.9}, "i4", "int32 [1 -1]"},
		{[]float64{1 + 0x1p-11 + 0x1p-40, 65520}, "f2", "float16 [1.0009765625 +Inf]"},
		{[]string{"2020", "2020-02-03"}, "M8", "datetime64[D] [2020-01-01 00:00:00 +0000 UTC 2020-02-03 00:00:00 +0000 UTC]"},
		{[]time.Duration{time.Minute}, "m8[s]", "timedelta64[s] [1m0s]"},
		{[]any{core.Tuple{1, 2}, 3}, "i1,>c8", "[('f0', 'i1'), ('f1', '>c8')] [[1 (2+0i)] [3 (3+0i)]]"},
		{[]int{1, 2}, "(2,)i4", "int32 [[1 1] [2 2]]"},
		{[]point{{1, 2}}, "", "[('X', '<f4'), ('Y', '<f4')] [[1 2]]"},
		{
			[]city{{"Ur", [2]string{"a", ""}, [2]byte{'I', 'Q'}}, {"Oslo", [2]string{"", "xyz"}, [2]byte{'N'}}}, "",
			"[('Name', '<U4'), ('Tags', '<U3', (2,)), ('code', 'S2')] [[Ur [a ] IQ] [Oslo [ xyz] N]]",
		},
		{[]point{{1, 2}}, "i4,i4", "ValueError"},
		{[]int{300}, "u1", "OverflowError"},
		{-1, "u8", "OverflowError"},
		{math.Inf(1), "i8", "OverflowError"},
		{[]float64{math.NaN()}, "i8", "ValueError"},
		{1i, "f8", "TypeError"},
		{"1.5", "i8", "ValueError"},
		{nil, "", "TypeError"},
		{[]*int{nil}, "", "TypeError"},
		{[]struct{ P *[]int }{{}}, "", "TypeError"},
		{[][]int{{1}, {1, 2}}, "", "ValueError"},
		{[]any{1, []int{2}}, "", "ValueError"},
		{[]any{[]any{}, 1}, "", "ValueError"},
		{cyclic, "", "ValueError"},
		{shared, "", "MemoryError"},
	} {
		dt, _ := dtype.Parse(c.dt) // the zero value if none is given
		got := testkit.Outcome(func() string {
			a := read(c.x, dt)
			return fmt.Sprint(a.DType(), element.List(a, element.Load))
		})
		if got != c.want {
			t.Errorf("case %d as %q:\n got %s\nwant %s", i, c.dt, got, c.want)
		}
	}
}

// literal reads the Python literals of the tables; only the outermost may be a tuple.
func literal(t *testing.T, s string) any {
	if n, err := strconv.Atoi(s); err == nil {
		return n
	}
	if n, err := strconv.ParseUint(s, 10, 64); err == nil {
		return uint(n)
	}
	if f, err := strconv.ParseFloat(s, 64); err == nil {
		return f
	}
	if c, err := strconv.ParseComplex(strings.Replace(s, "j", "i", 1), 128); err == nil && s[0] != '(' {
		return c
	}
	var v any
	text := strings.NewReplacer(",)", "]", "(", "[", ")", "]", "'", `"`, "True", "true").Replace(s)
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatal(s, err)
	}
	if s[0] == '(' {
		return core.Tuple(v.([]any))
	}
	return v
}

func TestStoreVoid(t *testing.T) {
	for _, row := range typetest.Rows(t, "testdata/void_coerce.tsv") {
		dt := typetest.DType(row[0])
		got := testkit.Outcome(func() string {
			memory := make([]byte, dt.ItemSize())
			element.Store(dt, unsafe.Pointer(&memory[0]), literal(t, row[1]))
			return hex.EncodeToString(memory)
		})
		if got != row[2] {
			t.Errorf("%v: got %s", row, got)
		}
	}
}

func TestResultType(t *testing.T) {
	for _, row := range typetest.Rows(t, "testdata/result_type.tsv") {
		scalar := read(literal(t, row[1]), dtype.DType{})
		operands := []element.Operand{
			{DType: typetest.DType(row[0])},
			{DType: scalar.DType(), Weak: scalar.DType() != dtype.Bool, Scalar: scalar},
		}
		byValue, weak := element.ResultType(true, operands...), element.ResultType(false, operands...)
		element.TypesByValue(operands)
		inUfunc := element.ResultType(false, operands...)
		if byValue != typetest.DType(row[2]) || inUfunc != byValue || weak != typetest.DType(row[3]) {
			t.Errorf("%v: got %v (%v in a ufunc) and %v", row, byValue, inUfunc, weak)
		}
	}
}

func TestPromoteSmall(t *testing.T) {
	small := func(dt, flag string) element.Small {
		return element.Small{DType: typetest.DType(dt), Unsigned: flag == "1"}
	}
	for _, row := range typetest.Rows(t, "testdata/promote_types_su.tsv") {
		if got := element.PromoteSmall(small(row[0], row[2]), small(row[1], row[3])); got != small(row[4], row[5]) {
			t.Errorf("%v: got %v", row, got)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	list, rows := make([]any, 30000), make([][]float64, 10000)
	for i := range list {
		list[i], rows[i/3] = float64(i), make([]float64, 3)
	}
	for name, x := range map[string]any{"scalar": 1.5, "short": []float64{1, 2, 3}, "list": list, "rows": rows} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				read(x, dtype.DType{})
			}
		})
	}
}
