package special_test

import (
	"fmt"
	"math"

	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/special"
)

// The functions are ufuncs, so this exact GELU runs as one loop.
func Example() {
	x := np.FromSlice([]float32{-1, 0, 2}).Lazy()
	gelu := special.Erf(x.Div(math.Sqrt2)).Add(1).Mul(x).Div(2)
	fmt.Printf("%.4f\n", gelu.Eval())
	// Output: [-0.1587  0.0000  1.9545]
}

func ExampleSoftmax() {
	logits := np.NewArray([][]float64{{1000, 1000}, {0, math.Log(3)}})
	fmt.Println(special.Softmax(logits, np.Axis(1)))
	// Output:
	// [[0.5  0.5 ]
	//  [0.25 0.75]]
}
