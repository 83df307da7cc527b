package micronumpy

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// coerce writes v into the memory of one element. A nil v leaves it as it is.
func coerce(memory []byte, dt dtype.DType, v any) {
	switch {
	case v == nil:
	case dt.IsSubarray():
		fillSubarray(memory, dt.Base(), dt.Shape(), v)
	case dt.IsRecord():
		fillRecord(memory, dt, v)
	default:
		if a, ok := asArray(v); ok && a.NDim() == 0 {
			v = element.Load(a.DType(), a.Data())
		}
		element.Store(dt, address(memory[:dt.ItemSize()]), v)
	}
}

// fillSubarray takes the items along the first axis from a sequence, and repeats anything
// else. Unlike micronumpy, it refuses a sequence that would leave items unset or overrun.
func fillSubarray(memory []byte, base dtype.DType, shape []int, v any) {
	if len(shape) == 0 {
		coerce(memory, base, v)
		return
	}
	items, isSequence := sequence(v)
	if isSequence && len(items) != shape[0] && len(items) != 1 {
		fault.Raise(fault.Value, "cannot fill an axis of length %d from a sequence of length %d", shape[0], len(items))
	}
	step := layout.Bytes(shape[1:], base.ItemSize())
	for i := range shape[0] {
		if isSequence {
			v = items[min(i, len(items)-1)]
		}
		fillSubarray(memory[i*step:], base, shape[1:], v)
	}
}

func sequence(v any) ([]any, bool) {
	if a, ok := asArray(v); ok && a.NDim() > 0 {
		v = element.List(a, element.Load)
	}
	if t, ok := v.(core.Tuple); ok {
		return t, true
	}
	items, ok := v.([]any)
	return items, ok
}

func fillRecord(memory []byte, dt dtype.DType, v any) {
	if _, isList := v.([]any); isList {
		fault.Raise(fault.Type, "expected a readable buffer object")
	}
	items, isTuple := v.(core.Tuple)
	if isTuple && len(items) != dt.NumFields() {
		fault.Raise(fault.Value, "size of tuple must match number of fields.")
	}
	source, isArray := asArray(v)
	for i, f := range dt.Fields() {
		item := v
		if isTuple {
			item = items[i]
		} else if isArray && source.NDim() == 0 && source.DType().IsRecord() {
			item = nil
			if g, ok := source.DType().Field(f.Name); ok {
				item = (*np.Array)(element.Field(source, g))
			}
		}
		coerce(memory[f.Offset:], f.Type, item)
	}
}

// voidScalar returns a new scalar, and its memory. One of a subarray dtype is plain bytes.
func voidScalar(dt dtype.DType) (*np.Array, []byte) {
	if dt.IsSubarray() {
		dt = dtype.Void(dt.ItemSize())
	}
	a := core.Zeros(nil, dt, nil, nil)
	return (*np.Array)(a), element.Memory(a.Data(), dt.ItemSize())
}
