package np

import (
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/kernel"
)

// Lazy returns a as the operand of an expression. Ufuncs, casts, reductions and views
// of a lazy array are lazy too, and read no elements; any other call evaluates it first.
// Errors of shape and dtype still come at the call that causes them. A lazy array
// cannot be written to, and keeps no result. Text and records are never lazy. A context
// that a lazy call is given cancels every evaluation of its result. Evaluation fails if an
// operand has since been resized or unmarshalled into.
func (a *Array) Lazy() *Array { return public(kernel.Lazy(a.core())) }

// IsLazy reports whether a is an expression, and not elements in memory.
func (a *Array) IsLazy() bool { return a.core().Is(core.Lazy) }

// Eval reads the inputs of a lazy array now, and returns its value as an ordinary array.
// Of any other array it returns the array itself. Options: Out, which must have the
// same shape, and WithCasting for it (same_kind by default).
func (a *Array) Eval(opts ...Option) *Array {
	c := begin("eval", opts, "out", "casting")
	return c.deliver(c.operand(a), c.Casting(dtype.SameKind))
}

// Eval evaluates several arrays together, so that what they share is computed once.
func Eval(arrays ...*Array) []*Array { return EvalAll(arrays) }

// EvalAll is Eval with options: WithContext; Out, with an array of the same shape or nil for
// each; and WithCasting for those (same_kind by default). The outputs may overlap the inputs,
// which are all read first.
func EvalAll(arrays []*Array, opts ...Option) []*Array {
	c := begin("eval", opts, "out", "casting")
	results, outs := append([]*Array{}, arrays...), make([]*Array, len(arrays))
	c.readOutputs(outs)
	casting, fused := c.Casting(dtype.SameKind), make([]*core.Array, len(arrays))
	for i, out := range outs {
		if out == nil {
			continue
		}
		if c.checkOutput(out, c.operand(results[i]), casting); kernel.Handles(out.DType()) && kernel.Handles(results[i].DType()) {
			fused[i] = out.core()
		} else {
			results[i] = c.cast(results[i], results[i].DType(), nil)
		}
	}
	c.evalInto(fused, results)
	for i, out := range outs {
		if out != nil && fused[i] == nil {
			c.assign(out, results[i])
			results[i] = out
		}
	}
	return results
}

// evalAll replaces each lazy array by its value.
func (c *call) evalAll(arrays []*Array) { c.evalInto(nil, arrays) }

// evalInto is evalAll that computes each array into its destination, if it has one.
func (c *call) evalInto(dsts []*core.Array, arrays []*Array) {
	headers := make([]*core.Array, 0, 4)
	for _, a := range arrays {
		headers = append(headers, c.operand(a).core())
	}
	kernel.Eval(c.Env, dsts, headers)
	for i, h := range headers {
		arrays[i] = public(h)
	}
}

// Explain evaluates a, and describes each kernel that this runs, in order: its
// expression and operands, its IR and its machine code. The text is for people, and
// its form may change.
func (a *Array) Explain() string {
	var text strings.Builder
	kernel.Value(a.core().Env().Explaining(func(kernel string) { text.WriteString(kernel) }), a.core())
	return text.String()
}
