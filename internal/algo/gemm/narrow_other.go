//go:build !amd64 && !arm64

package gemm

import "github.com/numjit/numjit/dtype"

func narrowKernelsFor(dtype.DType) narrowKernels { return narrowKernels{} }
