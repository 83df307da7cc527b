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
// cannot be written to, and keeps no result. Text and records are never lazy.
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
func Eval(arrays ...*Array) []*Array {
	c := begin("eval", nil)
	results := append([]*Array{}, arrays...)
	c.evalAll(results)
	return results
}

// evalAll replaces each lazy array by its value.
func (c *call) evalAll(arrays []*Array) {
	headers := make([]*core.Array, 0, 4)
	for _, a := range arrays {
		headers = append(headers, c.operand(a).core())
	}
	kernel.Eval(c.Env, headers)
	for i, h := range headers {
		arrays[i] = public(h)
	}
}

// Explain evaluates a, and describes each kernel that this runs, in order: its
// expression and operands, its IR and its machine code. The text is for people, and
// its form may change.
func (a *Array) Explain() string {
	var text strings.Builder
	kernel.Value(&core.Env{Explain: func(kernel string) { text.WriteString(kernel) }}, a.core())
	return text.String()
}
