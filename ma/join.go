package ma

import (
	"reflect"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// Concatenate joins a slice of operands along an axis, as np.Concatenate does. Option: np.Axis.
func Concatenate(arrays any, opts ...np.Option) *Array {
	return join("concatenate", np.Concatenate, arrays, opts)
}

// Stack joins a slice of operands along a new axis, as np.Stack does. Option: np.Axis.
func Stack(arrays any, opts ...np.Option) *Array { return join("stack", np.Stack, arrays, opts) }

func join(name string, f func(any, ...np.Option) *np.Array, arrays any, opts []np.Option) *Array {
	c := begin(name, opts, "axis")
	all := reflect.ValueOf(arrays)
	if all.Kind() != reflect.Slice {
		c.Fail(fault.Type, "the arrays must be given in a slice, not as %T", arrays)
	}
	var data, masks []*np.Array
	masked := false
	for _, item := range all.Seq2() {
		c.Env.Poll()
		a := c.operand(item.Interface())
		data, masks, masked = append(data, a.data), append(masks, c.fullMask(a)), masked || a.mask != nil
	}
	joined := &Array{data: f(data, c.Pass("axis")...)}
	if masked {
		joined.mask = f(masks, c.Pass("axis")...)
	}
	return c.eval(joined)
}
