package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// convert returns a new C-order array of the values in the operand x. If dt is zero,
// the values decide the dtype.
func convert(c *call, x any, dt dtype.DType) *Array {
	switch x.(type) {
	case Option, []Option:
		c.Fail(fault.Type, "an option stands where an operand or an index is needed")
	case dtype.DType:
		c.Fail(fault.Type, "a dtype stands where an operand is needed: give it by WithDType")
	case Slice, []Slice, Marker:
		c.Fail(fault.Type, "a %T is no operand: give each index as an argument of Index or Set", x)
	case Array:
		c.Fail(fault.Type, "an Array must be given by its pointer")
	}
	a := public(c.reader().Read(x, dt))
	if !dt.IsZero() {
		c.reportConversion(a, x)
	}
	return a
}

// A host lets package element read the arrays inside an operand.
type host struct{ env *core.Env }

func (h host) call() *call { return &call{core.Call{Name: "array", Env: h.env}} }

func (h host) Unwrap(v any) (*core.Array, bool) {
	a, ok := v.(*Array)
	if !ok {
		return nil, false
	}
	return h.call().array(a).core(), true
}

func (h host) Assign(dst, src *core.Array) { h.call().assign(public(dst), public(src)) }

func (host) Wrap(a *core.Array) any { return public(a) }

func (host) Item(a *core.Array) any { return public(a).ToList() }
