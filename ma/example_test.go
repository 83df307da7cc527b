package ma_test

import (
	"fmt"
	"math"

	"github.com/numjit/numjit/ma"
	"github.com/numjit/numjit/np"
)

func Example() {
	readings := ma.MaskedEqual([][]float64{{20, -999, 23}, {22, -999, -999}}, -999)
	fmt.Println(readings)
	fmt.Println(readings.Mean(np.Axis(0)), readings.Count(np.Axis(0)))
	fmt.Println(readings.Sub(readings.Mean(np.Axis(0))).Filled(math.NaN()))
	// Output:
	// [[20.0 -- 23.0]
	//  [22.0 -- --]]
	// [21.0 -- 23.0] [2 0 1]
	// [[-1. nan  0.]
	//  [ 1. nan nan]]
}

func ExampleApply() {
	x := []float64{-1, 0, 100}
	fmt.Println(ma.Apply(np.OpLog10, []any{x}), ma.Apply(np.OpDivide, []any{1, x}))
	// Output: [-- -- 2.0] [-1.0 -- 0.01]
}

func ExampleArray_Lazy() {
	nir := ma.NewArray([]float32{.75, 0, .5}, []bool{false, false, true}).Lazy()
	red := np.FromSlice([]float32{.25, 0, .25})
	ndvi := nir.Sub(red).Div(nir.Add(red)) // one pass, for the data and the mask
	fmt.Println(ndvi.Eval())
	// Output: [0.5 -- --]
}

func ExampleArray_Set() {
	a := ma.NewArray(np.Arange(4), nil)
	a.Set(ma.Masked, np.From(2))
	a.Set(9, -1)
	fmt.Println(a, a.Rearrange(np.FlipUD), a.Compressed())
	// Output: [0 1 -- 9] [9 -- 1 0] [0 1 9]
}
