package emath_test

import (
	"fmt"

	"github.com/numjit/numjit/emath"
)

func ExampleSqrt() {
	fmt.Println(emath.Sqrt([]int{4, 9}), emath.Sqrt([]int{-4, 9}))
	// Output: [2. 3.] [0.+2.j 3.+0.j]
}
