package np_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func ExampleArray_Format() {
	a := np.NewArray([][]float32{{1, 2.5}, {-30, 0.125}})
	fmt.Printf("%v\n%#v\n%.1f\n", a, a.Index(0), a)
	// Output:
	// [[  1.      2.5  ]
	//  [-30.      0.125]]
	// array([1. , 2.5], dtype=float32)
	// [[  1.0   2.5]
	//  [-30.0   0.1]]
}

func ExampleArray2String() {
	a := np.NewArray([]float64{1e-9, math.Pi, 100})
	fmt.Println(np.Array2String(a, np.WithPrecision(2), np.WithSuppressSmall(), np.WithSeparator(", ")))
	// Output: [  0.  ,   3.14, 100.  ]
}

func ExampleFormatFloatPositional() {
	fmt.Println(np.FormatFloatPositional(float32(1e-7)), np.FormatFloatScientific(1250.0, np.WithMinDigits(3)))
	// Output: 0.0000001 1.250e+03
}

func TestPrinting(t *testing.T) {
	type point struct {
		Name string `np:"name,U2"`
		XY   [2]float32
	}
	angled := np.WithFormatter(map[string]func(*np.Array) string{"int": func(x *np.Array) string { return "<" + x.String() + ">" }})
	for _, c := range [][2]string{
		{np.Arange(2000).Repr(), "array([   0,    1,    2, ..., 1997, 1998, 1999], shape=(2000,))"},
		{np.Zeros(dtype.Int8, 0, 2).Repr(), "array([], shape=(0, 2), dtype=int8)"},
		{np.Arange(3).Lazy().Mul(0.5).String(), "[0.  0.5 1. ]"},
		{np.ArrayStr([]complex128{1 + 0.5i, complex(math.NaN(), -2)}), "[ 1.+0.5j nan-2.j ]"},
		{np.ArrayStr([]float64{1e-5, math.Inf(-1)}, np.WithInfStr("oo")), "[1.e-05    -oo]"},
		{np.ArrayStr([]point{{"a", [2]float32{1, 2.5}}}), "[('a', [1. , 2.5])]"},
		{np.ArrayRepr([]int16{100, 200}, np.WithMaxLineWidth(12)), "array([100,\n       200],\n      dtype=int16)"},
		{np.ArrayStr(np.Arange(2), angled), "[<0> <1>]"},
		{fmt.Sprintf("%#x", np.NewArray([]uint8{1, 255})), "[ 0x1 0xff]"},
		{np.BinaryRepr(-3, np.WithWidth(5)), "11101"},
		{np.BaseRepr(-255, 16, np.WithPadding(1)), "-0FF"},
	} {
		if c[0] != c[1] {
			t.Errorf("got\n%s\nwant\n%s", c[0], c[1])
		}
	}
	if err := np.Try(func() { np.ArrayStr(1.5, np.WithPrecision(1<<40)) }); !errors.Is(err, np.ErrValue) {
		t.Errorf("a huge precision gives %v", err)
	}
}
