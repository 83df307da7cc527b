package flow

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A counted loop whose turns do not depend on each other is an array kernel, and a kernel
// gives the same bits as scalar code. So all its turns but the last are run as one, before
// the loop, which then does the last and leaves the variables as they should be.
//
// The loop must have one path, write only elements, access memory at constant strides, and
// carry nothing from turn to turn but induction variables. Code before it checks that there
// are enough turns, and that what is written overlaps nothing else. If the body has guards,
// a first kernel only evaluates those. Should one fail, the loop stays scalar for good.

// minVectorTurns is the fewest turns that pay for entering a kernel.
const minVectorTurns = 16

// A KernelCall returns the exit of a Call that runs k with the arguments in block, which has
// the layout of an ir.Routine's. To run the columns in parts, it must move the operands on, and
// put the number of columns that are done in the word after the Args, which it must leave zero.
type KernelCall func(k *ir.Kernel, block []uint64) ir.Exit

// A stream is the memory that a Read or a Write goes through.
type stream struct {
	access     ir.Inst
	first      ir.Ref // its address in the first turn, but for access.Imm
	size, step int
	place      int // of the access in the body
}

type vectoriser struct {
	*optimiser
	head    *ir.Block // in the old graph
	counter counter
	guards  []ir.Ref // their conditions
	writes  []ir.Ref
	body    []ir.Ref
	next    []ir.Ref // the arguments of the back edge

	streams []stream // by operand, but for the first, which is the block's scalars
	scalars []ir.Ref // the invariants that kernels read
	failed  bool
}

// vectorise runs when all blocks have been copied. It adds blocks that the cfg does not know.
func (o *optimiser) vectorise(call KernelCall) {
	var loops []*vectoriser
	var kernels [][]*ir.Trace
	for _, c := range o.counted {
		v := &vectoriser{optimiser: o, head: c.head, counter: c, streams: make([]stream, 1)}
		if o.here = c.head; v.scan() {
			if bodies := v.bodies(); v.areIndependent() {
				loops, kernels = append(loops, v), append(kernels, bodies)
			}
		}
	}
	for i, v := range loops {
		v.rewrite(kernels[i], call)
	}
}

// scan collects the effects of the body, and reports whether it has the form of a kernel.
func (v *vectoriser) scan() bool {
	g, head := v.out, v.out.Blocks[v.head.ID]
	if step := g.Insts[v.counter.step]; step.Op != ir.Const || step.Imm != v.direction() {
		return false
	}
	for b := head; v.loop[b.ID] == v.head; b = b.Next {
		v.body = append(v.body, b.Body...)
		for _, x := range b.Body {
			switch in := g.Insts[x]; {
			case in.Op == ir.Call, in.Op == ir.Write && ir.Memory(in.Operand) != ir.Elements:
				return false
			case in.Op == ir.Write:
				v.writes = append(v.writes, x)
			case in.Op == ir.Guard && !v.isTest(in.A):
				v.guards = append(v.guards, in.A)
			}
		}
		if b.Next == nil || b.Else != nil && (!v.isTest(b.Cond) || v.loop[b.Else.ID] == v.head) {
			return false
		} else if b.Next == head {
			v.next = b.Args
			return len(v.writes) > 0 && len(v.latches(v.head)) == 1
		}
	}
	return false
}

func (v *vectoriser) direction() uint64 {
	if v.counter.rises {
		return 1
	}
	return ^uint64(0)
}

func (v *vectoriser) isTest(cond ir.Ref) bool {
	in := v.out.Insts[cond]
	return cond == v.counter.test || in.Op == ir.Not && in.A == v.counter.test
}

// bodies returns the kernel that checks the guards, if there are any, and the one that stores.
func (v *vectoriser) bodies() (bodies []*ir.Trace) {
	if len(v.guards) > 0 {
		k := v.newKernel()
		for _, cond := range v.guards {
			k.Fail(k.Op(ir.Not, k.value(cond)), 1)
		}
		bodies = append(bodies, k.Trace())
		// It loads for every turn, and so would pass the end of an array before it came to the check of the index.
		v.failed = v.failed || len(v.streams) > 1 && slices.ContainsFunc(v.guards, v.checksIndex)
	}
	k := v.newKernel()
	var stores []ir.Inst
	for _, w := range v.writes {
		written := v.out.Insts[w].C
		stores = append(stores, ir.Inst{Op: ir.Store, A: k.value(written), Operand: v.operand(w, v.out.Insts[written].Type)})
	}
	for _, store := range stores {
		k.Emit(store)
	}
	return append(bodies, k.Trace())
}

// checksIndex reports whether cond compares two integers that are linear in the turn.
func (v *vectoriser) checksIndex(cond ir.Ref) bool {
	in := v.out.Insts[cond]
	if in.Op == ir.Not {
		return v.checksIndex(in.A)
	} else if t := v.out.Insts[in.A].Type; in.Op != ir.Lt || t != ir.I64 && t != ir.U64 {
		return false
	}
	x, _ := v.progression(in.A, v.head, maxTermDepth)
	y, _ := v.progression(in.B, v.head, maxTermDepth)
	return x != 0 && y != 0
}

// operand adds the stream of an access.
func (v *vectoriser) operand(access ir.Ref, t ir.Type) uint8 {
	in, first, step := v.out.Insts[access], v.integer(0), v.integer(0)
	for _, part := range [...]ir.Ref{in.A, in.B} {
		if part == 0 {
			continue
		}
		start, by := v.progression(part, v.head, maxTermDepth)
		if start == 0 {
			v.failed = true
			return 0
		}
		first, step = v.op(ir.Add, ir.I64, first, start), v.op(ir.Add, ir.I64, step, by)
	}
	s := stream{in, first, t.Size(), int(int32(v.out.Insts[step].Imm)), slices.Index(v.body, access)}
	v.failed = v.failed || !v.out.IsConst(step) || !v.constantBounds(step).isSmall() || in.Op == ir.Write && max(s.step, -s.step) < s.size
	v.streams = append(v.streams, s)
	return uint8(len(v.streams) - 1)
}

// replaces reports whether the write s touches, in each turn, just the bytes that t has read.
// A read that comes later does not count, as a kernel loads before it stores.
func (s stream) replaces(t stream) bool {
	return t.place < s.place && s.first == t.first && s.access.Imm == t.access.Imm && s.size == t.size && s.step == t.step
}

// areIndependent reports whether the turns may be run at once, if their memory is apart.
func (v *vectoriser) areIndependent() bool {
	k := v.newKernel()
	for i, param := range v.out.Blocks[v.head.ID].Params {
		if _, ok := v.inductions[param]; !ok && k.usesParameters(v.next[i]) {
			return false
		}
	}
	for s, t := range v.conflicts {
		if apart := int(s.access.Imm - t.access.Imm); s.first == t.first && max(apart, -apart) < minVectorTurns*s.size {
			return false // a recurrence, or two stores to one place
		}
	}
	return !v.failed && len(v.streams) <= ir.MaxOperands
}

// conflicts yields the pairs of streams that must not overlap.
func (v *vectoriser) conflicts(yield func(s, t stream) bool) {
	for i, s := range v.streams {
		for j, t := range v.streams {
			reads := t.access.Op == ir.Read && ir.Memory(t.access.Operand) == ir.Elements && !s.replaces(t)
			if s.access.Op == ir.Write && (reads || t.access.Op == ir.Write && j < i) && !yield(s, t) {
				return
			}
		}
	}
}

// A kernelWriter copies values of the loop into a kernel.
type kernelWriter struct {
	*ir.Builder
	v      *vectoriser
	copies map[ir.Ref]ir.Ref
}

func (v *vectoriser) newKernel() *kernelWriter {
	return &kernelWriter{ir.NewBuilder(), v, map[ir.Ref]ir.Ref{}}
}

// usesParameters reports whether x depends on what the last turn left, induction variables aside.
func (k *kernelWriter) usesParameters(x ir.Ref) bool {
	if _, seen := k.copies[x]; seen || x == 0 || !k.v.varies(x, k.v.head) {
		return false
	}
	k.copies[x] = 0
	in := k.v.out.Insts[x]
	_, counts := k.v.inductions[x]
	return in.Op == ir.BlockArg && !counts || k.usesParameters(in.A) || k.usesParameters(in.B) || k.usesParameters(in.C)
}

func (k *kernelWriter) value(x ir.Ref) ir.Ref {
	if x != 0 && k.copies[x] == 0 {
		k.copies[x] = k.copy(x)
	}
	return k.copies[x]
}

// scalar loads a word of the first operand, which starts with the number of columns that are done.
func (k *kernelWriter) scalar(t ir.Type, n int) ir.Ref {
	return k.Emit(ir.Inst{Op: ir.Load, Type: t, Imm: uint64(8 * n)})
}

func (k *kernelWriter) copy(x ir.Ref) ir.Ref {
	v, in := k.v, k.v.out.Insts[x]
	if counts, ok := v.inductions[x]; ok && counts.head == v.head {
		turn := k.Op(ir.Add, k.Emit(ir.Inst{Op: ir.Index, Type: ir.I64}), k.scalar(ir.I64, 0))
		return k.Op(ir.Add, k.value(counts.first), k.Op(ir.Mul, turn, k.value(counts.step)))
	}
	switch {
	case in.Op == ir.Const:
		return k.Bits(in.Type, in.Imm)
	case !v.varies(x, v.head):
		v.scalars = append(v.scalars, x)
		return k.scalar(in.Type, len(v.scalars))
	case in.Op == ir.Read && v.tables[x] && v.out.Insts[in.B].Type == ir.I64:
		v.streams = append(v.streams, stream{access: in, first: v.op(ir.Bitcast, ir.I64, in.A, 0), size: in.Type.Size()})
		return k.Emit(ir.Inst{Op: ir.Load, Type: in.Type, Operand: uint8(len(v.streams) - 1), A: k.value(in.B)})
	case in.Op == ir.Read:
		return k.Emit(ir.Inst{Op: ir.Load, Type: in.Type, Operand: v.operand(x, in.Type)})
	case in.Op >= ir.Add && in.Op <= ir.ToHalf:
		in.A, in.B, in.C = k.value(in.A), k.value(in.B), k.value(in.C)
		return k.Emit(in)
	}
	v.failed = true
	return k.Bits(in.Type, 0)
}
