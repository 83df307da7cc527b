// Cgo hands the memory of small arrays to C, which Go allows only if it lies apart from any pointer.
package main

// static double first(void *p) { return *(double *)p; }
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func main() {
	scope := np.NewScope()
	defer scope.Release()
	one := np.Ones(dtype.Float64, 1)
	for _, a := range []*np.Array{one, np.Ones(dtype.Float64, 16), np.Scalar(1.0), one.Sum(), one.Mul(one), scope.Use(one).Mul(1)} {
		data, _ := np.Data[float64](a)
		p := unsafe.Pointer(&data[0])
		fmt.Print(float64(C.first(p)), " ")
	}
	fmt.Println()
}
