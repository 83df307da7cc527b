//go:build !amd64

package gemm

// rotateComplexNative leaves all to Go, which has fused instructions on the other processors.
func rotateComplexNative(*Matrix[complex128], float64, complex128) (done int) { return 0 }
