package numpy

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// Loops over small arrays spend their time on the way to the kernel and on allocation.
// So numbers and short rows of one shape go straight to a row kernel, eagerly, and the
// temporaries between such steps are used again. Each short cut declines whatever needs
// a decision or an error.

// A workbench holds what a run's small operations use again and again.
type workbench struct {
	numbers [3]value.Scalar  // memory for the operands and results that are not arrays
	spares  []*value.Virtual // temporaries that have been consumed
}

const maxSpares = 8

// Held lists the bench's arrays for the scan that looks for dead ones.
func (w *workbench) Held() []any { return value.TupleOf(w.spares) }

func benchOf(r *value.Run) *workbench {
	return value.Local(r, func() *workbench { return new(workbench) })
}

// A rowCall is one call of a row kernel.
type rowCall struct {
	key         kernel.RowKey
	args        [3]ir.Arg
	like        *core.Array // an array operand, whose shape all share
	temporaries [2]*value.Virtual
}

// suits reports whether the run has no settings that the call would ignore. Explanations
// show the kernels of arrays only.
func (c *rowCall) suits(r *value.Run) bool {
	return r.Env == nil || !r.Env.ValueBased && (r.Env.Explain == nil || c.like == nil)
}

// add makes x input number i, if it suits. The input may not overlap out in part.
func (c *rowCall) add(i int, x any, out *core.Array) (ok bool) {
	if v, ok := x.(*value.Virtual); ok && v.Spare > 0 {
		c.temporaries[i], x = v, v.Peek()
	}
	a, ok := x.(*np.Array)
	if !ok {
		c.key.In[i], ok = numberOperand(x)
		return ok
	}
	h := header(a)
	if c.like == nil {
		c.like = h
	} else if !slices.Equal(h.Shape(), c.like.Shape()) || out != nil && h != out && core.MayOverlap(h, out) {
		return false
	}
	c.key.In[i].DType, c.key.Steps[i] = h.DType(), kernel.StepClass(h)
	c.args[i], ok = kernel.AsRow(h)
	return ok && h.Size() > 0 && h.NDim() > 0
}

// setOutput makes out the argument at position i, if it suits.
func (c *rowCall) setOutput(i int, out *core.Array) (ok bool) {
	c.like, c.key.Steps[i] = out, kernel.StepClass(out)
	c.args[i], ok = kernel.AsRow(out)
	return ok && out.Size() > 0 && !out.Is(core.ReadOnly)
}

// number makes s the memory of argument i.
func (w *workbench) number(i int, s value.Scalar) ir.Arg {
	w.numbers[i].Bits, w.numbers[i].Imag = s.Bits, s.Imag
	return ir.Arg{Ptr: w.numbers[i].Data()}
}

func (w *workbench) result(dt dtype.DType) any { return loadScalar(dt, w.numbers[2].Data()) }

// release keeps the call's temporaries for later ones.
func (w *workbench) release(c *rowCall) {
	for _, v := range c.temporaries {
		if v == nil {
			continue
		}
		if len(w.spares) == maxSpares {
			w.spares = slices.Delete(w.spares, 0, 1)
		}
		w.spares = append(w.spares, v)
	}
}

// temporary returns a temporary of the given dtype and shape.
func (w *workbench) temporary(r *value.Run, dt dtype.DType, like *core.Array) *value.Virtual {
	bytes := like.Size() * dt.ItemSize()
	for i, v := range slices.Backward(w.spares) {
		// A temporary may yet be kept by a function, so it must not be far too large.
		if bytes <= v.Spare && v.Spare <= 2*bytes+512 {
			w.spares = slices.Delete(w.spares, i, i+1)
			if h := header(v.Peek().(*np.Array)); h.DType() != dt || !slices.Equal(h.Shape(), like.Shape()) {
				h.Describe(r.Env, dt, like.Shape(), nil)
			}
			return v
		}
	}
	return value.Temporary((*np.Array)(core.Uninitialised(r.Env, dt, like.Shape(), nil)), bytes)
}

// applySmall calls a ufunc on numbers and short rows, into out unless that is nil.
func applySmall(r *value.Run, u *ops.Ufunc, temp value.Op, operands []any, out *core.Array) (any, bool) {
	c := rowCall{key: kernel.RowKey{Ufunc: u}}
	last := len(operands)
	if u.Out > 1 || out != nil && !c.setOutput(last, out) {
		return nil, false
	}
	for i, x := range operands {
		if !c.add(i, x, out) {
			return nil, false
		}
	}
	n := 1
	if c.like != nil {
		n = c.like.Size()
	}
	if !c.suits(r) || temp != 0 && n >= bind.FuseFrom || (u == ops.Power || u == ops.FloatPower) && c.mayHaveExactForm(r, operands[1]) {
		return nil, false
	}
	k, w := kernel.Row(&c.key), benchOf(r)
	dt := k.Loop.Out[0]
	if n > k.Limit || out != nil && out.DType() != dt || !w.placeNumbers(&c, k.Loop, operands) {
		return nil, false
	}
	var result any
	switch {
	case out != nil:
	case c.like == nil:
		c.args[last] = w.number(2, value.Scalar{})
		k.Run(c.args[:last+1], 1)
		return w.result(dt), true
	case temp != 0:
		v := w.temporary(r, dt, c.like)
		result, c.args[last] = v, ir.Arg{Ptr: header(v.Peek().(*np.Array)).Data(), Step: dt.ItemSize()}
	default:
		h := core.Uninitialised(r.Env, dt, c.like.Shape(), nil)
		result, c.args[last] = (*np.Array)(h), ir.Arg{Ptr: h.Data(), Step: dt.ItemSize()}
	}
	k.Run(c.args[:last+1], n)
	w.release(&c)
	return result, true
}

// mayHaveExactForm reports whether a power could be one that ops.Specialise rewrites,
// once its exponent is rounded to the loop's dtype.
func (c *rowCall) mayHaveExactForm(r *value.Run, exponent any) bool {
	if c.args[1].Ptr != nil {
		return c.like.Size() == 1
	}
	const slack = 0.01
	y := real(value.Complex(r, exponent))
	return math.Abs(y-0.5) < slack || math.Abs(y-math.Round(y)) < slack && math.Abs(y) < ops.MaxFixedExponent+slack
}

func (w *workbench) placeNumbers(c *rowCall, loop *ops.Loop, operands []any) bool {
	for i, x := range operands {
		switch in := c.key.In[i]; {
		case c.args[i].Ptr != nil:
		case !in.Weak:
			c.args[i] = w.number(i, convertScalar(x, in.DType))
		case mayNotFit(x, loop, i):
			return false
		default:
			c.args[i] = w.number(i, convertScalar(x, loop.In[i]))
		}
	}
	return true
}

// copySmall assigns a number or a short row of its shape to dst.
func copySmall(r *value.Run, dst *core.Array, item any) bool {
	c := rowCall{key: kernel.RowKey{Out: dst.DType()}}
	if !c.setOutput(1, dst) || !c.suits(r) || !c.add(0, item, dst) {
		return false
	}
	w := benchOf(r)
	if c.args[0].Ptr == nil {
		native := dst.DType().Native()
		c.key.In[0], c.args[0] = ops.Operand{DType: native}, w.number(0, convertScalar(item, native))
	}
	k := kernel.Row(&c.key)
	if dst.Size() > k.Limit {
		return false
	}
	k.Run(c.args[:2], dst.Size())
	w.release(&c)
	return true
}

// withSmallFold adds a short cut to the reduction by u, for a call with just a short row.
func withSmallFold(u *ops.Ufunc, general *value.Builtin) *value.Builtin {
	return value.Fusing(general.Name, func(r *value.Run, args []any, kw []value.Keyword, temp value.Op) any {
		if len(args) == 1 && len(kw) == 0 {
			if v, ok := foldSmall(r, u, args[0]); ok {
				return v
			}
		}
		return general.Fused(r, args, kw, temp)
	})
}

func foldSmall(r *value.Run, u *ops.Ufunc, x any) (any, bool) {
	c := rowCall{key: kernel.RowKey{Ufunc: u, Fold: true}}
	if !c.add(0, x, nil) || c.like == nil || !c.suits(r) {
		return nil, false
	}
	dt := c.like.DType()
	if dt != dtype.Float64 && dt != dtype.Float32 && dt != dtype.Int64 {
		return nil, false
	}
	k, w := kernel.Row(&c.key), benchOf(r)
	if c.like.Size() > k.Limit {
		return nil, false
	}
	c.args[1] = w.number(2, value.Scalar{})
	k.Run(c.args[:2], c.like.Size())
	w.release(&c)
	if total := &w.numbers[2]; u == ops.Add && dt != dtype.Int64 && total.Bits == 1<<(8*dt.ItemSize()-1) {
		total.Bits = 0 // a sum starts from +0, so it is never -0
	}
	return w.result(dt), true
}
