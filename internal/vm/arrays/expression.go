package arrays

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// An elementwise operation only describes its result. The last use of that result takes the
// description into its own kernel, whichever statement or inlined call it is in. Any other use,
// a write to elements, or the end of a turn has it computed first. So nothing is computed twice.

// The limits of what one kernel fuses.
const (
	maxLeaves = 12
	maxNodes  = 48
)

// A node computes one element. It is a leaf, a loop, or else a cast of its one argument.
type node struct {
	dt   dtype.DType
	leaf Array // a scalar, or memory with the shape of the whole expression
	loop *ops.Loop
	args []*node
	// emit, if set, takes the place of loop. Such a node is never put off.
	emit func(p *plan, args []ops.Val) ops.Val
}

func leafNode(a Array) *node { return &node{dt: a.DType, leaf: a} }

func applyNode(loop *ops.Loop, args ...*node) *node {
	return &node{dt: loop.Out[0], loop: loop, args: args}
}

func castNode(n *node, dt dtype.DType) *node {
	if n.dt == dt {
		return n
	}
	return &node{dt: dt, args: []*node{n}}
}

// mapLeaves returns a copy of the tree with other leaves. It visits them from left to right.
func (n *node) mapLeaves(replace func(Array) Array) *node {
	twin := *n
	if twin.args = slices.Clone(n.args); len(n.args) == 0 {
		twin.leaf = replace(n.leaf)
	}
	for i, arg := range twin.args {
		twin.args[i] = arg.mapLeaves(replace)
	}
	return &twin
}

// mapMemory is mapLeaves for those that are no scalars.
func (n *node) mapMemory(replace func(Array) Array) *node {
	return n.mapLeaves(func(a Array) Array {
		if a.owner == nil {
			return a
		}
		return replace(a)
	})
}

// memory lists the leaves that are no scalars.
func (n *node) memory() (leaves []Array) {
	if n.leaf.owner != nil {
		return []Array{n.leaf}
	}
	for _, arg := range n.args {
		leaves = append(leaves, arg.memory()...)
	}
	return leaves
}

// measure returns the number of nodes, and the cost of an element.
func (n *node) measure() (nodes, cost int) {
	if nodes = 1; n.loop != nil {
		cost = n.loop.Cost
	} else if n.leaf.owner != nil {
		cost = 2 * n.dt.ItemSize()
	}
	for _, arg := range n.args {
		more, dearer := arg.measure()
		nodes, cost = nodes+more, cost+dearer
	}
	return nodes, cost
}

func (n *node) fitsKernel() bool {
	nodes, _ := n.measure()
	return nodes <= maxNodes && len(n.memory()) <= maxLeaves
}

// An expression is the Data of a virtual array that has not been computed. The fields of
// that are the extents, and for each leaf its parts, or else its owner, offset and strides.
// It never reaches a label, so the values of the trace that it names stay the same.
type expression struct {
	root  *node
	shape []ir.Ref
	order layout.Order
}

func expressionOf(v *tracer.Value) (e *expression) {
	if v.Type != nil {
		e, _ = v.Type.Data.(*expression)
	}
	return e
}

// putOff returns the array whose elements root gives.
func (r Recorder) putOff(root *node, shape []ir.Ref, order layout.Order) Array {
	_, cost := root.measure()
	Require(r.Holds(r.Op(ir.Le, r.mul(r.bounded(shape, cost), r.Int(root.dt.ItemSize())), r.Int(slices.Max(bufferSizes[:])))))
	var fields []*tracer.Value
	add := func(refs ...ir.Ref) {
		for _, x := range refs {
			fields = append(fields, tracer.Scalar(x))
		}
	}
	add(shape...)
	e, rt := &expression{shape: shape, order: order}, r.rt
	e.root = root.mapLeaves(func(a Array) Array {
		if a.owner == nil {
			for _, x := range partsOf(&a.scalar) {
				add(*x)
			}
			return a
		}
		fields = append(fields, a.owner)
		add(a.Offset)
		add(a.Strides...)
		a.Shape, a.data, a.flags = shape, 0, 0
		return a
	})
	v := tracer.Virtual(&tracer.VirtualType{
		Name: "expression", Identity: true, Reads: 1<<ir.Headers | 1<<ir.Elements, Data: e,
		Make: func(fields []jitcode.Value) any { return (*np.Array)(e.make(rt.env(), fields)) },
		Record: func(r *tracer.Recorder, v *tracer.Value) *tracer.Value {
			return Try(func() *tracer.Value { return rt.Recorder(r).evaluate(e.open(v), e.shape, e.order).owner })
		},
		Allocate: func(r *tracer.Recorder, v *tracer.Value) *tracer.Value { return rt.Recorder(r).keepExpression(v) },
	}, fields...)
	return r.dense(v, root.dt, shape, order)
}

// open returns the tree with the owners that v has now: snapshots have copies of them.
func (e *expression) open(v *tracer.Value) *node {
	fields := v.Fields[len(e.shape):]
	return e.root.mapLeaves(func(a Array) Array {
		if a.owner == nil {
			fields = fields[ops.NumParts(a.DType):]
		} else {
			a.owner, fields = fields[0], fields[2+len(e.shape):]
		}
		return a
	})
}

// make has the library compute the expression, after a guard has failed.
func (e *expression) make(env *core.Env, fields []jitcode.Value) *core.Array {
	next := func(n int) []int {
		words := make([]int, n)
		for i := range words {
			words[i], fields = int(fields[0].Int()), fields[1:]
		}
		return words
	}
	shape := next(len(e.shape))
	var build func(n *node) *core.Array
	build = func(n *node) *core.Array {
		var args []*core.Array
		for _, arg := range n.args {
			args = append(args, build(arg))
		}
		switch {
		case n.loop != nil:
			return kernel.Apply(env, n.loop, 0, shape, e.order, args...)
		case args != nil:
			return kernel.Cast(env, args[0], n.dt, e.order)
		case n.leaf.owner != nil:
			owner := (*core.Array)(fields[0].Ref.(*np.Array))
			fields = fields[1:]
			place := next(1 + len(shape))
			return owner.View(n.dt, place[0], shape, place[1:])
		}
		scalar, t := core.NewScalar(env, n.dt), ops.PartType(n.dt)
		for i, bits := range next(ops.NumParts(n.dt)) {
			block.Write(t, uint64(uintptr(scalar.At(i*t.Size()))), uint64(bits))
		}
		return scalar.Broadcast(shape)
	}
	result := env.Recycler.Uninitialised(env, e.root.dt, shape, e.order)
	kernel.Copy(env, result, build(e.root))
	return result
}

// compute makes sure that a's owner is no expression.
func (r Recorder) compute(a Array) {
	if e := expressionOf(a.owner); e != nil {
		r.Replace(a.owner, r.evaluate(e.open(a.owner), e.shape, e.order).owner)
	}
}

// evaluate returns a new buffer with the elements that root gives.
func (r Recorder) evaluate(root *node, shape []ir.Ref, order layout.Order) Array {
	result := r.newBuffer(root.dt, shape, order, shape)
	r.runMap(result, root)
	return result
}

// tree returns what gives the elements of a, broadcast to a shape.
func (r Recorder) tree(a Array, shape []ir.Ref) *node {
	if a.owner == nil {
		return leafNode(a)
	}
	if e := expressionOf(a.owner); e != nil && a.isOwner && !r.Survives(a.owner) && r.SameShape(a.Shape, shape) {
		return e.open(a.owner)
	}
	if a.Rank() <= len(shape) && r.isAlways(r.Size(a.Shape), 1) {
		return leafNode(Scalar(r.Item(a)))
	}
	r.store(a)
	return leafNode(r.BroadcastTo(a, shape))
}

// maxUnrolledCost is the most that the elements of a register array may cost to compute one by one.
const maxUnrolledCost = 1000

// Apply returns the first result of a loop.
func (r Recorder) Apply(loop *ops.Loop, args ...Array) Array {
	Require(Handles(loop.Out[0]) && !slices.ContainsFunc(loop.In, func(dt dtype.DType) bool { return !Handles(dt) }))
	shape := r.BroadcastShape(args...)
	order := r.commonOrder(len(shape), args...)
	if len(shape) == 0 || r.fitsRegisters(loop.Out[0], shape) && r.now(r.Size(shape))*loop.Cost <= maxUnrolledCost {
		return r.unroll(loop.Out[0], shape, order, args, func(x []ops.Val) ops.Val { return r.applyToScalars(loop, x...) })
	}
	root := applyNode(loop)
	for _, a := range args {
		root.args = append(root.args, r.tree(a, shape))
	}
	for i := 0; !root.fitsKernel(); i++ {
		if len(root.args[i].args) > 0 {
			r.compute(args[i])
			root.args[i] = r.tree(args[i], shape)
		}
	}
	if loop.Ufunc == ops.Power && loop.Out[0].IsInteger() { // it may fail, so it cannot wait
		return r.evaluate(root, shape, order)
	}
	return r.putOff(root, shape, order)
}

// unroll computes a scalar or a register array, an element at a time.
func (r Recorder) unroll(dt dtype.DType, shape []ir.Ref, order layout.Order, args []Array, element func([]ops.Val) ops.Val) Array {
	result := r.allocate(dt, shape, order)
	all := []Array{result}
	for _, a := range args {
		all = append(all, r.BroadcastTo(a, shape))
	}
	r.eachElement(shape, order, all, func(offsets []ir.Ref) {
		values := make([]ops.Val, len(args))
		for k := range args {
			values[k] = r.Load(all[1+k], offsets[1+k])
		}
		r.Store(result, offsets[0], element(values))
	})
	if len(shape) == 0 {
		return Scalar(r.Item(result))
	}
	return result
}

// Ufunc applies u to operands that all have their own dtype.
func (r Recorder) Ufunc(u *ops.Ufunc, args ...Array) Array {
	dtypes := make([]dtype.DType, len(args))
	for i, a := range args {
		dtypes[i] = a.DType
	}
	return r.Apply(resolve(u, dtypes...), args...)
}

func resolve(u *ops.Ufunc, dtypes ...dtype.DType) (loop *ops.Loop) {
	operands := make([]ops.Operand, len(dtypes))
	for i, dt := range dtypes {
		operands[i].DType = dt
	}
	Require(np.Try(func() { loop = u.Resolve(operands, dtype.DType{}, dtype.SameKind) }) == nil)
	return loop
}

// Cast returns a copy of a, as astype does, in the given order.
func (r Recorder) Cast(a Array, dt dtype.DType, order layout.Order) Array {
	return r.Full(a.Shape, order, dt, a)
}

// Full returns a new array with the elements of a, broadcast and cast. Without axes, that is a scalar.
func (r Recorder) Full(shape []ir.Ref, order layout.Order, dt dtype.DType, a Array) Array {
	Require(Handles(dt))
	if r.fitsRegisters(dt, shape) {
		return r.unroll(dt, shape, order, []Array{a}, func(x []ops.Val) ops.Val { return CastScalar(r.Recorder, x[0], dt) })
	}
	return r.putOff(castNode(r.tree(a, shape), dt), shape, order)
}

// As is Cast for an operand, which needs no copy if it has the dtype.
func (r Recorder) As(a Array, dt dtype.DType) Array {
	if a.DType == dt {
		return a
	}
	return r.Cast(a, dt, r.Order(a))
}

// Computed returns a, for an operation that uses it more than once.
func (r Recorder) Computed(a Array) Array {
	if a.owner != nil {
		r.compute(a)
	}
	return a
}
