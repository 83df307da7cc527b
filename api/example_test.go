package api_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/script"
)

// The calls that most programs make, in the forms that they must keep.
func Example() {
	mean, std := np.FromSlice([]float32{.5, .5, .5}), np.FromSlice([]float32{.5, .25, .125})
	preprocess := func(dst []float32, bgr []uint8, h, w int) (err error) {
		defer np.Catch(&err)
		rgb := np.Wrap(bgr, h, w, 3).Index(np.Ellipsis, np.Whole.Step(-1))
		x := rgb.Lazy().AsType(dtype.Float32).Div(255).Sub(mean).Div(std)
		x.Transpose(2, 0, 1).Eval(np.Out(np.Wrap(dst, 3, h, w)))
		return nil
	}
	dst := make([]float32, 6)
	fmt.Println(preprocess(dst, []uint8{0, 0, 255, 255, 0, 0}, 1, 2), dst)
	fmt.Println(errors.Is(preprocess(dst, nil, 1, 2), np.ErrShape))

	pred := np.NewArray([][]float64{{1, 1, 1, 1, .6}, {2, 2, 2, 2, .1}, {3, 3, 3, 3, .9}})
	score := pred.Index(np.Whole, 4)
	keep := score.Greater(.5)
	order := score.Index(keep).Neg().ArgSort(np.WithStable())
	fmt.Println(np.Values[float64](pred.Index(keep, np.To(4)).Index(order)))

	table := np.Full([]int{2, 3}, 2, np.WithOrder("F"), np.WithDType(dtype.Int16))
	table.Set(5, np.From(1), np.Span(0, 2))
	fmt.Println(np.Reduce(np.OpAdd, table, np.Axis(0, 1), np.KeepDims()), np.Item[int](table, 1, 2))
	fmt.Println(script.Eval(context.Background(), "int(x.max())", map[string]any{"x": table}))
	// Output:
	// <nil> [1 -1 -2 -2 -4 4]
	// true
	// [3 3 3 3 1 1 1 1]
	// [[18]] 2
	// 5 <nil>
}
