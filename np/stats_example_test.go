package np_test

import (
	"fmt"
	"math"

	"github.com/numjit/numjit/np"
)

func ExampleNanMean() {
	readings := [][]float64{{1, math.NaN(), 3}, {4, 5, 9}}
	fmt.Println(np.NanMean(readings, np.Axis(1)), np.NanMax(readings))
	// Output: [2. 6.] 9.0
}

func ExampleHistogram() {
	counts, edges := np.Histogram([]float64{0.5, 1, 1.5, 4, 7}, np.WithBins(4), np.WithRange([]int{0, 4}))
	fmt.Println(counts, edges)
	// Output: [1 2 0 1] [0. 1. 2. 3. 4.]
}

func ExampleBinCount() {
	group, amount := []int{0, 2, 2, 0}, []float64{1, 2, 3, 0.5}
	fmt.Println(np.BinCount(group), np.BinCount(group, np.WithWeights(amount)))
	// Output: [2 0 2] [1.5 0.  5. ]
}

func ExampleCov() {
	fmt.Println(np.Cov([]int{1, 2, 3}, np.WithY([]int{6, 4, 2})))
	// Output:
	// [[ 1. -2.]
	//  [-2.  4.]]
}

func ExampleGradient() {
	squares := []int{0, 1, 4, 9}
	fmt.Println(np.Diff(squares), np.Gradient(squares, np.WithEdgeOrder(2))[0], np.Trapezoid(squares))
	// Output: [1 3 5] [0. 2. 4. 6.] 9.5
}

func ExampleInterp() {
	fmt.Println(np.Interp([]float64{0, 1.5, 9}, []int{1, 2}, []int{10, 20}, np.WithLeft(-1)))
	// Output: [-1. 15. 20.]
}

func ExampleConvolve() {
	fmt.Println(np.Convolve([]int{0, 0, 2, 0, 0}, np.Hanning(5), np.WithMode("same")))
	// Output: [0. 1. 2. 1. 0.]
}

func ExamplePolyFit() {
	p := np.PolyFit([]int{0, 3, 4, 5}, []int{2, 2, 6, 12}, 2)
	fmt.Println(p, np.Roots(p), np.PolyVal(p, []int{10}))
	// Output: [ 1. -3.  2.] [2. 1.] [72.]
}
