package linalg_test

import (
	"errors"
	"fmt"

	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
)

func ExampleSolve() {
	x, err := linalg.Solve([][]float64{{3, 1}, {1, 2}}, []float64{9, 8})
	fmt.Println(x, err)
	_, err = linalg.Solve([][]float64{{1, 2}, {2, 4}}, []float64{9, 8})
	fmt.Println(errors.Is(err, linalg.ErrSingular))
	// Output:
	// [2. 3.] <nil>
	// true
}

func ExampleLstsq() {
	// The line through (0, -1), (1, 0.2), (2, 0.9) and (3, 2.1).
	fit, err := linalg.Lstsq([][]float64{{0, 1}, {1, 1}, {2, 1}, {3, 1}}, []float64{-1, 0.2, 0.9, 2.1})
	fmt.Println(fit.X, fit.Residuals, fit.Rank, err)
	// Output: [ 1.   -0.95] [0.05] 2 <nil>
}

func ExampleSVD() {
	svd, err := linalg.SVD([][]float64{{3, 0}, {4, 5}, {0, 0}}, linalg.WithFullMatrices(false))
	fmt.Println(svd.U.Shape(), svd.S, err)
	// Output: [3 2] [6.70820393 2.23606798] <nil>
}

func ExampleEigh() {
	values, vectors, err := linalg.Eigh([][]float64{{2, 1}, {1, 2}})
	fmt.Println(values, err)
	fmt.Println(vectors)
	// Output:
	// [1. 3.] <nil>
	// [[-0.70710678  0.70710678]
	//  [ 0.70710678  0.70710678]]
}

func ExampleNorm() {
	fmt.Println(linalg.Norm([][]float64{{3, 4}, {5, 12}}, np.Axis(1)))
	// Output: [ 5. 13.] <nil>
}
