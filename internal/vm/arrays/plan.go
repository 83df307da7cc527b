package arrays

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// A plan is one kernel with the loops around it. Its body is emitted first, which collects
// the operands. Then the axes are ordered and merged: the kernel runs the last two, and the
// trace loops over any others.
type plan struct {
	r        Recorder
	e        ops.Emitter
	kernel   ir.Kernel
	operands []Array  // one without an owner stands for the scalars
	scalars  []ir.Ref // those that are not constants, which follow the arguments in the block
	loaded   map[int]ops.Val
	cost     int
	axes     []axis // the outermost first
}

// An axis is one loop.
type axis struct {
	n       ir.Ref
	strides []ir.Ref // by operand
	reduced bool
	merged  int // how many axes of the shape it stands for
}

func (r Recorder) newPlan(mode ir.Mode) *plan {
	p := &plan{r: r, e: ops.Emitter{Builder: ir.NewBuilder()}, loaded: map[int]ops.Val{}}
	p.kernel = ir.Kernel{Mode: mode, Body: p.e.Trace()}
	return p
}

// operand returns the number of an array among the operands.
func (p *plan) operand(a Array) int {
	k := slices.IndexFunc(p.operands, func(b Array) bool {
		return a.owner == b.owner && a.DType == b.DType && a.Offset == b.Offset && slices.Equal(a.Strides, b.Strides)
	})
	if k < 0 {
		k, p.operands = len(p.operands), append(p.operands, a)
		Require(k < ir.MaxOperands)
	}
	return k
}

// word emits a value of the trace.
func (p *plan) word(x ir.Ref) ir.Ref {
	t := p.r.TypeOf(x)
	if p.r.IsConst(x) {
		return p.e.Bits(t, p.r.Bits(x))
	}
	if !slices.Contains(p.scalars, x) {
		p.scalars = append(p.scalars, x)
	}
	return p.e.Emit(ir.Inst{Op: ir.Load, Type: t, Operand: uint8(p.operand(Array{})), Imm: uint64(8 * slices.Index(p.scalars, x))})
}

// load emits an element of a.
func (p *plan) load(a Array) ops.Val {
	if a.owner == nil {
		for _, x := range partsOf(&a.scalar) {
			*x = p.word(*x)
		}
		return a.scalar
	}
	k := p.operand(a)
	if _, ok := p.loaded[k]; !ok {
		p.loaded[k], p.cost = p.e.Load(k, a.DType, 0), p.cost+2*a.DType.ItemSize()
	}
	return p.loaded[k]
}

// store emits the cast of v, and its store to a, plus offset bytes if that is given.
func (p *plan) store(a Array, offset ir.Ref, v ops.Val) {
	p.e.Store(p.operand(a), a.DType, offset, p.e.Cast(v, a.DType))
	p.cost += 2 * a.DType.ItemSize()
}

// value emits a tree.
func (p *plan) value(n *node) ops.Val {
	var args []ops.Val
	for _, arg := range n.args {
		args = append(args, p.value(arg))
	}
	switch {
	case n.emit != nil:
		return n.emit(p, args)
	case args == nil:
		return p.load(n.leaf)
	case n.loop == nil:
		return p.e.Cast(args[0], n.dt)
	}
	loop := n.loop
	if last := n.args[len(n.args)-1].leaf.scalar; len(args) == 2 && loop.Ufunc != ops.Power && loop.In[1].IsInteger() && last.DType == loop.In[1] && p.r.IsConst(last.Re) {
		// A constant divisor becomes a multiplication.
		divisor := p.r.Bits(last.Re)
		if special, words := ops.Specialise(loop, unsafe.Pointer(&divisor)); special != nil {
			loop, args = special, args[:1]
			for i, word := range words {
				args = append(args, ops.Val{DType: loop.In[1+i], Re: p.e.Bits(ops.PartType(loop.In[1+i]), word)})
			}
		}
	}
	return p.apply(loop, args...)
}

func (p *plan) apply(loop *ops.Loop, args ...ops.Val) ops.Val {
	p.cost += loop.Cost
	return p.e.Apply(loop, args...)[0]
}

// arrange makes a loop of each of the given axes of a shape, and merges those that step as one.
func (p *plan) arrange(shape []ir.Ref, axes []int, reduced layout.AxisSet) {
	r := p.r
	for _, i := range axes {
		if r.isAlways(shape[i], 1) {
			continue
		}
		inner := axis{n: shape[i], reduced: reduced.Has(i), merged: 1}
		for _, a := range p.operands {
			if a.owner == nil {
				inner.strides = append(inner.strides, r.Int(0))
			} else {
				inner.strides = append(inner.strides, a.Strides[i])
			}
		}
		if last := len(p.axes) - 1; last >= 0 && p.continues(p.axes[last], inner) {
			inner.n, inner.merged, p.axes = r.mul(p.axes[last].n, inner.n), p.axes[last].merged+1, p.axes[:last]
		}
		p.axes = append(p.axes, inner)
	}
}

// continues reports whether two axes can be one. It guards that if they can.
func (p *plan) continues(outer, inner axis) bool {
	r := p.r
	for k, stride := range inner.strides {
		if outer.reduced != inner.reduced || r.now(outer.strides[k]) != r.now(stride)*r.now(inner.n) {
			return false
		}
	}
	for k, stride := range inner.strides {
		r.equal(outer.strides[k], r.mul(stride, inner.n))
	}
	return true
}

// shortAxis is the length below which columns waste most of a vector.
const shortAxis = 4

// lengthen moves long axes inwards, for a kernel whose elements may be taken in any order.
func (p *plan) lengthen() {
	byLength := func(a, b axis) int { return p.r.now(a.n) - p.r.now(b.n) }
	last := len(p.axes) - 1
	if last < 1 {
		return
	}
	slices.SortStableFunc(p.axes[:last], byLength)
	if cols := p.axes[last]; p.r.IsConst(cols.n) && p.r.now(cols.n) < shortAxis && p.r.now(p.axes[last-1].n) >= 2*shortAxis {
		p.axes[last], p.axes[last-1] = p.axes[last-1], cols
		slices.SortStableFunc(p.axes[:last], byLength)
	}
}

// step returns, under a guard, the ir.Operand.Step for a stride.
func (p *plan) step(stride ir.Ref, size int) int {
	now := p.r.now(stride)
	usual := now == 0 || now == size || now == -size
	if usual && p.r.is(stride, now) || p.r.IsConst(stride) && now > 0 && now <= 4*size && now%size == 0 {
		return now
	}
	return ir.AnyStep
}

// run records the loops. If the kernel can fail, it must write only to new arrays, and run declines where it does.
func (p *plan) run() {
	r := p.r
	const argWords = int(unsafe.Sizeof(ir.Arg{}) / 8)
	for len(p.axes) < 2 {
		unit := axis{n: r.Int(1), strides: make([]ir.Ref, len(p.operands))}
		for k, a := range p.operands {
			if unit.strides[k] = r.Int(0); len(p.axes) == 0 && a.owner != nil {
				unit.strides[k] = r.Int(a.DType.ItemSize())
			}
		}
		p.axes = slices.Insert(p.axes, 0, unit)
	}
	outer, rows, cols := p.axes[:len(p.axes)-2], p.axes[len(p.axes)-2], p.axes[len(p.axes)-1]
	firstScalar := ir.FirstArgWord + argWords*len(p.operands)
	b := r.newArguments(firstScalar + len(p.scalars) + 1)
	addresses := make([]ir.Ref, len(p.operands))
	for k, a := range p.operands {
		operand := ir.Operand{Size: 8 * len(p.scalars)}
		if a.owner == nil {
			addresses[k] = r.Bitcast(r.Address(unsafe.Pointer(&b.words[firstScalar])), ir.I64)
		} else {
			addresses[k], operand = r.address(a), ir.Operand{Size: a.DType.ItemSize(), Step: p.step(cols.strides[k], a.DType.ItemSize())}
		}
		p.kernel.Operands = append(p.kernel.Operands, operand)
	}

	b.set(ir.RowsWord, rows.n)
	b.set(ir.ColsWord, cols.n)
	for k := range p.operands {
		b.set(ir.FirstArgWord+argWords*k+1, rows.strides[k])
		b.set(ir.FirstArgWord+argWords*k+2, cols.strides[k])
	}
	for i, x := range p.scalars {
		b.set(firstScalar+i, x)
	}
	mayFail := slices.ContainsFunc(p.kernel.Body.Insts, func(in ir.Inst) bool { return in.Op == ir.Fail })
	if mayFail {
		b.write(ir.StatusWord, r.Int(0))
	}
	program := compile(&p.kernel)
	r.loop(outer, addresses, func(addresses []ir.Ref) {
		for k, address := range addresses {
			b.set(ir.FirstArgWord+argWords*k, address)
		}
		r.Kernel(program, b.words, p.cost)
	})
	Require(!mayFail || r.is(b.get(ir.I64, ir.StatusWord), 0))
}

// loop records body within a loop for each axis, which moves the addresses. The body may have no guards.
func (r Recorder) loop(axes []axis, addresses []ir.Ref, body func(addresses []ir.Ref)) {
	if len(axes) == 0 {
		body(addresses)
		return
	}
	var nest func(axes []axis, addresses []ir.Ref)
	nest = func(axes []axis, addresses []ir.Ref) {
		if len(axes) == 0 {
			body(addresses)
			return
		}
		a := axes[0]
		r.While([]ir.Ref{r.Opaque(r.Int(0))}, func(i []ir.Ref) ir.Ref { return r.Op(ir.Lt, i[0], a.n) }, func(i []ir.Ref) []ir.Ref {
			moved := make([]ir.Ref, len(addresses))
			for k, address := range addresses {
				moved[k] = r.add(address, r.mul(i[0], a.strides[k]))
			}
			nest(axes[1:], moved)
			return []ir.Ref{r.Op(ir.Add, i[0], r.Int(1))}
		})
	}
	r.Region(func() { nest(axes, addresses) })
}

// runMap stores the elements that root gives to dst, which overlaps none of its leaves in part.
func (r Recorder) runMap(dst Array, root *node) {
	p := r.newPlan(ir.Map)
	p.store(dst, 0, p.value(root))
	p.arrange(dst.Shape, r.memoryOrder(dst), 0)
	p.lengthen()
	p.run()
}

// memoryOrder returns a's axes by their strides now, for a loop that is right in any order.
func (r Recorder) memoryOrder(a Array) layout.Order { return layout.ByStride(r.allNow(a.Strides)) }

// arguments is the block of one call of a kernel or a routine.
type arguments struct {
	r     Recorder
	words []uint64
}

func (r Recorder) newArguments(n int) arguments { return arguments{r, make([]uint64, n)} }

func (b arguments) pointer() tracer.Pointer {
	return tracer.Pointer{Base: b.r.Address(unsafe.Pointer(&b.words[0]))}
}

// set gives a word its value. A constant is put there once and for all.
func (b arguments) set(word int, x ir.Ref) {
	if b.r.IsConst(x) {
		b.words[word] = b.r.Bits(x)
	} else {
		b.write(word, x)
	}
}

func (b arguments) write(word int, x ir.Ref) { b.r.Write(b.pointer(), uintptr(8*word), x, ir.Elements) }

func (b arguments) get(t ir.Type, word int) ir.Ref {
	return b.r.Read(t, b.pointer(), uintptr(8*word), ir.Elements)
}

// Call records a call of run, which gets the bits of args and gives those of a result of type t.
// It must not fail, and may change nothing that traces read but elements.
func (r Recorder) Call(name string, t ir.Type, run func(args []uint64) uint64, args ...ir.Ref) ir.Ref {
	b := r.newArguments(1 + len(args))
	for i, x := range args {
		b.set(1+i, x)
	}
	words := b.words
	r.Routine(name, words, func() { words[0] = run(words[1:]) })
	return b.get(t, 0)
}

// Generate returns a new array of at most limit elements of 8 bytes, which fill sets. It declines
// if that returns false, having had no effect. No guard may follow it.
func (r Recorder) Generate(name string, dt dtype.DType, shape []ir.Ref, limit int, fill func(elements []float64, args []uint64) bool, args ...ir.Ref) Array {
	size := r.bounded(shape, maxWork/limit)
	result := r.newBuffer(dt, shape, nil, shape)
	done := r.Call(name, ir.I64, func(w []uint64) uint64 {
		return uint64(arith.OneIf(fill(SliceAt[float64](w[0], w[1]), w[2:])))
	}, append([]ir.Ref{r.address(result), size}, args...)...)
	Require(!r.is(done, 0))
	return result
}

// Span returns the address and the number of a's elements, for SliceAt. It declines unless they are dense, in C order.
func (r Recorder) Span(a Array) (address, size ir.Ref) {
	Require(r.IsDense(a, nil))
	r.checkAligned(a)
	return r.address(a), r.Size(a.Shape)
}
