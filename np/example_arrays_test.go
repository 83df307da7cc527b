package np_test

import (
	"errors"
	"fmt"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func Example() {
	points := np.NewArray([][]float64{{3, 4}, {6, 8}, {5, 12}})
	x, y := points.Index(np.Whole, 0), points.Index(np.Whole, 1)
	lengths := np.Sqrt(x.Mul(x).Add(y.Mul(y)))
	fmt.Println(lengths, np.Item[float64](lengths.Max()))
	// Output: [ 5. 10. 13.] 13
}

func ExampleArray_Lazy() {
	a := np.Arange(5.0)
	total := a.Lazy().Mul(2).Add(1).Sum() // nothing has run yet
	fmt.Println(total.Eval())             // one loop, with no temporaries
	a.FillInPlace(0)
	fmt.Println(total.Eval())
	// Output:
	// 25.0
	// 5.0
}

func ExampleArray_Index() {
	a := np.Arange(12).Reshape(3, 4)
	fmt.Println(a.Index(np.From(1), np.Whole.Step(-2))) // a[1:, ::-2]
	fmt.Println(a.Index(a.Mod(5).Equal(0)))             // a[a % 5 == 0]
	fmt.Println(a.Index([]int{2, 0}, -1))               // a[[2, 0], -1]
	// Output:
	// [[ 7  5]
	//  [11  9]]
	// [ 0  5 10]
	// [11  3]
}

func ExampleArray_Set() {
	a := np.Arange(-2, 3)
	a.Set(0, a.Less(0))
	a.Set([]int{8, 9}, np.From(-2))
	fmt.Println(a)
	// Output: [0 0 0 8 9]
}

func ExampleArray_T() {
	fmt.Println(np.Zeros(dtype.Float64, 2, 3).T().Strides())
	// Output: [8 24]
}

func ExampleAdd() {
	bytes := np.FromSlice([]uint8{100, 200})
	fmt.Println(np.Add(bytes, 100).Repr())        // an int is weak
	fmt.Println(np.Add(bytes, int16(100)).Repr()) // an int16 is not
	// Output:
	// array([200,  44], dtype=uint8)
	// array([200, 300], dtype=int16)
}

func ExampleOp_Loop() {
	fmt.Println(np.OpSqrt.Loop([]any{dtype.Int16}))
	// Output: [float32] [float32]
}

func ExampleSum() {
	a := np.Arange(6).Reshape(2, 3)
	fmt.Println(np.Sum(a), a.Sum(np.Axis(0)), a.Mean(np.Axis(1), np.KeepDims()).Shape())
	// Output: 15 [3 5 7] [2 1]
}

func ExampleLinspace() {
	fmt.Println(np.Linspace(0, 1, 5), np.Geomspace(1, 1000, 4))
	// Output: [0.   0.25 0.5  0.75 1.  ] [   1.   10.  100. 1000.]
}

func ExampleConcatenate() {
	joined := np.Concatenate([]*np.Array{np.Eye(2), np.Ones(dtype.Int8, 2, 1)}, np.Axis(1))
	fmt.Println(joined)
	fmt.Println(np.Split(joined, 2)[1])
	// Output:
	// [[1. 0. 1.]
	//  [0. 1. 1.]]
	// [[0. 1. 1.]]
}

func ExamplePad() {
	fmt.Println(np.Pad([]int{1, 2, 3}, []int{2, 3}, np.WithMode("reflect")))
	// Output: [3 2 1 2 3 2 1 2]
}

func ExampleTakeAlongAxis() {
	scores := np.NewArray([][]int{{1, 9, 4}, {7, 2, 3}})
	fmt.Println(np.TakeAlongAxis(scores, scores.ArgMax(np.Axis(1), np.KeepDims())).Ravel())
	// Output: [9 7]
}

func ExampleAllClose() {
	sum := np.Add([]float64{0.1}, 0.2)
	fmt.Println(np.ArrayEqual(sum, []float64{0.3}), np.AllClose(sum, 0.3))
	// Output: false true
}

func ExampleTry() {
	err := np.Try(func() { np.Arange(3).Add(np.Arange(4)) })
	fmt.Println(errors.Is(err, np.ErrShape), err)
	// Output: true add: operands could not be broadcast together with shapes (3,) (4,)
}
