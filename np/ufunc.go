package np

import (
	"math"
	"math/big"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
)

var ufuncKeywords = []string{"out", "where", "dtype", "casting", "order", "subok"}

// An application is one call of a ufunc.
type application struct {
	ufunc   *ops.Ufunc
	dtype   dtype.DType
	casting dtype.Casting
	outs    [2]*Array
	mask    *Array
	order   byte

	loop *ops.Loop
	args [3]*core.Array
	lazy bool
}

func ufunc(u *ops.Ufunc, opts []Option, operands ...any) *Array {
	first, _ := ufuncPair(u, opts, operands...)
	return first
}

func ufuncPair(u *ops.Ufunc, opts []Option, operands ...any) (first, second *Array) {
	if len(opts) == 0 && u.Out == 1 {
		c := call{core.Call{Name: u.Name}}
		return c.apply(u, operands...), nil
	} else if out := soleOut(opts); out != nil && u.Out == 1 {
		var c call
		c.Name = u.Name
		out.core().CheckWritable()
		c.Adopt(out.core())
		p := application{ufunc: u, casting: dtype.SameKind, outs: [2]*Array{out}}
		p.run(&c, operands)
		return out, nil
	}
	c := begin(u.Name, opts, ufuncKeywords...)
	var p application
	p.configure(&c, u)
	p.run(&c, operands)
	return p.outs[0], p.outs[1]
}

// soleOut returns the array of Out if that is the only option, as it is in loops that allocate nothing.
func soleOut(opts []Option) (out *Array) {
	if len(opts) == 1 && core.Option(opts[0]).Key() == "out" {
		out, _ = core.Option(opts[0]).Value().(*Array)
	}
	return out
}

// apply returns the result of a ufunc, which is lazy if an operand is.
func (c *call) apply(u *ops.Ufunc, operands ...any) *Array {
	p := application{ufunc: u, casting: dtype.SameKind}
	p.run(c, operands)
	return p.outs[0]
}

func (p *application) configure(c *call, u *ops.Ufunc) {
	p.ufunc, p.casting, p.outs = u, dtype.SameKind, c.outputs(u.Out)
	if !c.HasOnly("out") {
		p.dtype, p.casting, p.mask, p.order = c.DType(), c.Casting(dtype.SameKind), c.mask(), c.OrderLetter('K')
	}
}

// run leaves the results in p.outs.
func (p *application) run(c *call, operands []any) {
	if p.ufunc.Func != nil || !p.resolve(c, operands) {
		p.runFlexible(c, operands)
		return
	}
	p.checkOutputs(p.loop.Out...)
	args := p.args[:len(operands)]
	if out := p.outs[0].optional(); p.isPlain() && p.lazy && out == nil {
		p.outs[0] = public(kernel.LazyCall(c.Env, p.loop, args...))
		return
	} else if p.isPlain() && !p.lazy && (out == nil || kernel.Handles(out.DType())) {
		p.outs[0] = public(kernel.Call(c.Env, p.loop, out, args...))
		return
	}
	shape := p.shape(args, make([]int, 0, 8))
	order := p.layout(len(shape), args)
	var results [2]*Array
	for i := range p.loop.Out {
		results[i] = public(kernel.Apply(c.Env, p.loop, i, shape, order, args...))
	}
	p.deliver(c, results[:len(p.loop.Out)])
}

// isPlain reports whether the call has one result and no mask, and leaves its layout open.
func (p *application) isPlain() bool {
	return p.mask == nil && len(p.loop.Out) == 1 && (p.order == 0 || p.order == 'K')
}

// checkOutputs fails unless results of these dtypes may be cast to the outputs given.
// As in NumPy, a wrong type is reported before a wrong shape.
func (p *application) checkOutputs(results ...dtype.DType) {
	for i, dt := range results {
		if out := p.outs[i]; out != nil && out.DType() != dt && !dtype.CanCast(dt, out.DType(), p.casting) {
			fault.Raise(fault.Cast, "Cannot cast ufunc '%s' output from %s to %s with casting rule '%s'",
				p.ufunc.Name, dt.Repr(), out.DType().Repr(), p.casting)
		}
	}
}

// weakType returns the dtype of an operand that stands for a Python scalar.
func weakType(x any) (dt dtype.DType, weak bool) {
	switch x.(type) {
	case int, uint, *big.Int:
		return dtype.Int64, true
	case float64:
		return dtype.Float64, true
	case complex128:
		return dtype.Complex128, true
	}
	return dtype.DType{}, false
}

// resolve chooses the loop and makes the operands arrays. It returns false, with weak
// scalars left out, if one holds text, records or objects.
func (p *application) resolve(c *call, operands []any) bool {
	var space [3]ops.Operand
	in, numeric := space[:len(operands)], true
	for i, x := range operands {
		if in[i].DType, in[i].Weak = weakType(x); !in[i].Weak || len(operands) == 1 {
			a := c.operand(x).core()
			in[i], p.args[i] = ops.Operand{DType: a.DType()}, a
			p.lazy, numeric = p.lazy || a.Is(core.Lazy), numeric && kernel.Handles(a.DType())
		}
	}
	if !numeric || p.dtype.HasObject() {
		return false
	}
	if c.Env.PromotesByValue() {
		p.typeByValue(c, operands, in)
	}
	p.loop = p.ufunc.Resolve(in, p.dtype, p.casting)
	for i, x := range operands {
		if in[i].Weak && p.loop.Out[0] == dtype.Bool && !fits(x, p.loop.In[i]) {
			// A comparison with an integer out of range has an answer all the same.
			if z, ok := x.(*big.Int); ok {
				x = element.Comparable(z)
			}
			p.args[i] = c.operand(x).core()
			in[i] = ops.Operand{DType: p.args[i].DType()}
			p.loop = p.ufunc.Resolve(in, p.dtype, p.casting)
		}
	}
	for i, x := range operands {
		if p.args[i] == nil {
			p.args[i] = c.constant(x, p.loop.In[i])
		}
	}
	if c.Env.Checked() != 0 {
		p.check(c, operands)
	}
	return true
}

// scalar returns the Go value x as an array of dtype dt with no axes.
func (c *call) scalar(x any, dt dtype.DType) *Array {
	return public(newScalar(c.Env, x, dt))
}

func newScalar(env *core.Env, x any, dt dtype.DType) *core.Array {
	a := core.NewScalar(env, dt)
	element.Store(dt, a.Data(), x)
	return a
}

// fits reports whether the weak scalar x is in range, if dt is an integer type.
func fits(x any, dt dtype.DType) bool {
	if !dt.IsInteger() {
		return true
	}
	highest, lowest := uint(math.MaxUint64)>>(64-8*dt.ItemSize()), 0
	if dt.Kind() == dtype.KindInt {
		highest /= 2
		lowest = -int(highest) - 1
	}
	switch n := x.(type) {
	case int:
		return n >= lowest && (n < 0 || uint(n) <= highest)
	case uint:
		return n <= highest
	case *big.Int:
		return false
	}
	return true
}

// typeByValue gives the scalars among the operands the types that NumPy 1 would.
func (p *application) typeByValue(c *call, operands []any, in []ops.Operand) {
	first := 0
	if p.ufunc == ops.Where {
		first = 1 // the condition takes no part in promotion
	}
	var typed []element.Operand
	for i := first; i < len(in); i++ {
		o := element.Operand{DType: in[i].DType, Weak: in[i].Weak}
		if p.args[i] == nil {
			p.args[i] = c.operand(operands[i]).core()
		}
		if p.args[i].NDim() == 0 {
			o.Scalar = kernel.Value(c.Env, p.args[i])
		}
		typed = append(typed, o)
	}
	element.TypesByValue(typed)
	for i, o := range typed {
		in[first+i] = ops.Operand{DType: o.DType}
	}
}

// shape returns the shape of the results, in the memory of space if that is enough.
func (p *application) shape(args []*core.Array, space []int) []int {
	if p.mask != nil {
		args = append(slices.Clip(args), p.mask.core())
	}
	return kernel.ResultShape(p.ufunc.Name, space, args, p.outs[0].optional(), p.outs[1].optional())
}

// layout returns the order of new results.
func (p *application) layout(ndim int, args []*core.Array) layout.Order {
	switch {
	case p.order == 'F' || p.order == 'A' && !slices.ContainsFunc(args, func(a *core.Array) bool { return !a.Is(core.FContiguous) }):
		return layout.Fortran(ndim)
	case p.order == 'C' || p.order == 'A':
		return nil
	}
	return kernel.ResultOrder(ndim, args...)
}

// deliver evaluates lazy results as far as the call asks for that.
func (p *application) deliver(c *call, results []*Array) {
	if p.outs == [2]*Array{} && p.mask == nil {
		if !p.lazy && len(results) == 1 {
			results[0] = c.eval(results[0])
		} else if !p.lazy {
			c.evalAll(results)
		}
		copy(p.outs[:], results)
		return
	}
	dsts, srcs := make([]*core.Array, 0, 2), make([]*core.Array, 0, 2)
	for i, result := range results {
		if p.outs[i] == nil {
			p.outs[i] = public(core.Zeros(c.Env, result.DType(), result.shape(), result.core().Order()))
		}
		out := p.outs[i]
		switch {
		case !kernel.Handles(out.DType()) || !result.IsLazy():
			c.assignWhere(out, result, p.mask)
			continue
		case p.mask != nil:
			result = c.apply(ops.Where, p.mask, c.operandOf(result, out.DType()), out)
		}
		dsts, srcs = append(dsts, out.core()), append(srcs, result.core())
	}
	kernel.Eval(c.Env, dsts, srcs)
}

// needsObjectLoop reports whether the operand a calls for a loop of package objects.
func (p *application) needsObjectLoop(a *Array) bool {
	return a.holdsObjects() && p.ufunc != ops.Where && (a.DType() == dtype.Object || !isLogical(p.ufunc))
}

// asNumbers casts the operands if the call is for a kernel after all, and otherwise returns nil.
func (p *application) asNumbers(c *call, args []*Array) (numbers []any) {
	byTruth := isLogical(p.ufunc) && (p.dtype == dtype.Bool || slices.ContainsFunc(args, (*Array).isVoid))
	byForce := p.casting == dtype.Unsafe && p.dtype.IsNumeric() && p.dtype != dtype.Bool && p.ufunc.Func == nil
	for _, a := range args {
		if byTruth {
			numbers = append(numbers, c.truth(a))
		} else if byForce {
			numbers = append(numbers, c.operandOf(a, p.dtype))
		}
	}
	return numbers
}

// runFlexible runs a ufunc on text, records or objects, for which there are no kernels.
func (p *application) runFlexible(c *call, operands []any) {
	args, void := make([]*Array, len(operands)), false
	for i, x := range operands {
		if i < len(p.args) && p.args[i] != nil {
			x = public(p.args[i])
		}
		args[i] = c.array(x)
	}
	if numbers := p.asNumbers(c, args); numbers != nil {
		p.run(c, numbers)
		return
	}
	if p.castsObjects(args) {
		p.runCast(c, args)
		return
	} else if p.ufunc.Func != nil || p.dtype.HasObject() || slices.ContainsFunc(args, p.needsObjectLoop) {
		p.runObjects(c, args)
		return
	}
	for i, a := range args {
		p.args[i], void = a.core(), void || a.isVoid()
	}
	var result *Array
	core.Guard(func() {
		switch {
		case p.ufunc == ops.Where:
			result = c.zeros(fault.Must(dtype.Promote(args[1].DType(), args[2].DType())), p.shape(p.args[:], nil)...)
			c.assign(result, args[2])
			c.assignWhere(result, args[1], c.operandOf(args[0], dtype.Bool))
		case void:
			result = applyVoid(c, p.ufunc, args)
		default:
			result = applyText(c, p.ufunc, args)
		}
	}, p.args[:len(args)]...)
	p.checkOutputs(result.DType())
	p.shape(p.args[:len(args)], nil)
	p.deliver(c, []*Array{result})
}

func (a *Array) isVoid() bool { return a.DType().Kind() == dtype.KindVoid }
