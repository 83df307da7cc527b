package numpy

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/value"
)

// DTypeOf returns the dtype that x stands for as an argument, for a trace that takes x for a constant.
func DTypeOf(r *value.Run, x any) (dt dtype.DType, ok bool) {
	defer func() {
		if p := recover(); p != nil && value.Caught(p) == nil {
			panic(p)
		}
	}()
	return toDType(r, x), true
}
