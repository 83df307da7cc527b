package element

import (
	"reflect"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/gostruct"
)

// storeNullable writes a field that can be NULL, which is NaN, NaT or empty text.
func (r Reader) storeNullable(dt dtype.DType, p unsafe.Pointer, field gostruct.Field, v reflect.Value) {
	held, valid := gostruct.Held(v)
	switch {
	case valid:
		// The float was our choice, so it must not change the number.
		n, own, _ := numberOf(held.Interface())
		if own.IsInteger() && dt == dtype.Float64 && field.DType == "" && floating(n.float()).integerBits(own) != n.bits {
			fault.Raise(fault.Overflow, "the field '%s' can be NULL, so it is a float64, which cannot hold %v; tag it `np:\",%v\"` if it never is",
				field.Name, held, own)
		}
		r.Store(dt, p, held.Interface())
	case dt.IsInexact() || dt.IsTime():
		r.Store(dt, p, nil)
	case dt.IsText():
		r.Store(dt, p, "")
	default:
		fault.Raise(fault.Value, "the field '%s' is NULL, which %v cannot hold", field.Name, dt)
	}
}
