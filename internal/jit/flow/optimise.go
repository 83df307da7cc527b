// Package flow optimises the graph of a traced loop nest.
//
// Parameters that a loop does not change are replaced first. Then one pass copies the
// blocks, each after its dominators. It simplifies an instruction, looks for an equal
// one in a dominator, and otherwise puts it before the outermost loop that changes none
// of its arguments. Each class of memory has a version, which counts as an argument of
// what reads it. Guards move in the same way, and then resume at the loop's entry; the
// tracer pins any that fails there. Checks of a loop's counter become guards there too: see
// predicate.go. Later passes vectorise loops, drop what nothing needs, carry stores round loops
// and hold constant addresses.
package flow

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
)

// versions holds a placeholder instruction for the state of each class of memory.
type versions [ir.NumMemories]ir.Ref

type fact struct {
	where *ir.Block
	holds bool
}

// A note is what the optimiser knows of a new instruction.
type note struct {
	where *ir.Block // in the old graph; nil for a constant
	next  ir.Ref    // in its hash bucket
	value ir.Ref    // for an instruction that is never run, what stands for it
	facts []fact
}

type optimiser struct {
	*cfg
	in, out *ir.Graph
	alias   []ir.Ref
	copies  []ir.Ref // of old instructions
	notes   []note
	buckets [1024]ir.Ref
	calls   []ir.Ref // those that can be shared
	writes  []ir.MemorySet
	ending  []versions // by block
	reached []bool

	inductions map[ir.Ref]induction
	counters   map[ir.Ref]counter
	counted    []counter       // the first of each loop
	tables     map[ir.Ref]bool // the Reads from constant memory that are safe at any index

	here   *ir.Block
	memory versions
}

// Optimise returns a better graph for g, which it leaves as it is. With kernels set, it vectorises loops.
func Optimise(g *ir.Graph, kernels KernelCall) *ir.Graph {
	o := &optimiser{cfg: cfgOf(g), in: g, out: ir.NewGraph(len(g.Insts) / 2), copies: make([]ir.Ref, len(g.Insts))}
	o.tables = map[ir.Ref]bool{}
	o.inductions, o.counters = map[ir.Ref]induction{}, map[ir.Ref]counter{}
	o.alias, o.writes = o.aliases(g), o.loopWrites(g)
	o.notes = make([]note, 0, len(g.Insts)/2)
	o.ending, o.reached = make([]versions, len(g.Blocks)), make([]bool, len(g.Blocks))
	for range g.Blocks {
		o.out.NewBlock()
	}
	o.reached[0] = true
	// A block of a cycle with several entries may be reached only from a later one.
	for pending := slices.Clone(o.Order); ; {
		i := slices.IndexFunc(pending, func(b *ir.Block) bool { return o.reached[b.ID] })
		if i < 0 {
			break
		}
		o.copyBlock(pending[i])
		pending = slices.Delete(pending, i, i+1)
	}
	if kernels != nil {
		o.vectorise(kernels)
	}
	if prune(o.out); carryStores(o.out) {
		prune(o.out)
	}
	holdAddresses(o.out)
	return o.out
}

// value returns the copy of an old value.
func (o *optimiser) value(x ir.Ref) ir.Ref {
	if o.copies[x] == 0 && x != 0 {
		if in := &o.in.Insts[x]; in.Op == ir.Const {
			o.copies[x] = o.out.Const(in.Type, in.Imm)
		} else if o.alias[x] != 0 {
			o.copies[x] = o.value(o.alias[x])
		}
	}
	return o.copies[x]
}

func (o *optimiser) values(refs []ir.Ref) []ir.Ref {
	copies := make([]ir.Ref, len(refs))
	for i, x := range refs {
		copies[i] = o.value(x)
	}
	return copies
}

func (o *optimiser) note(x ir.Ref) *note {
	for int(x) >= len(o.notes) {
		o.notes = append(o.notes, note{})
	}
	return &o.notes[x]
}

// depthOf returns how far down the dominator tree x is defined.
func (o *optimiser) depthOf(x ir.Ref) int32 {
	if where := o.note(x).where; where != nil {
		return o.Depth[where.ID]
	}
	return 0
}

// define adds an instruction that counts as being in a block, but is never run.
func (o *optimiser) define(in ir.Inst, where *ir.Block) ir.Ref {
	r := o.out.Define(in)
	o.note(r).where = where
	return r
}

func (o *optimiser) emit(in ir.Inst, where *ir.Block) ir.Ref {
	r, b := o.define(in, where), o.out.Blocks[where.ID]
	b.Body = append(b.Body, r)
	return r
}

// outermost returns the head of the outermost loop around here that lies below depth, or nil.
func (o *optimiser) outermost(depth int32) (found *ir.Block) {
	for head := o.loop[o.here.ID]; head != nil && depth < o.Depth[head.ID] && !o.here.Cold; head = o.outer(head) {
		found = head
	}
	return found
}

func (o *optimiser) bucket(in ir.Inst) *ir.Ref {
	hash := (uint64(in.Op) + uint64(in.A)<<8 + uint64(in.B)<<24 + uint64(in.C)<<40 + in.Imm<<48) * 0x9E3779B97F4A7C15
	return &o.buckets[hash>>54]
}

func (o *optimiser) remember(r ir.Ref) {
	bucket := o.bucket(o.out.Insts[r])
	o.note(r).next, *bucket = *bucket, r
}

// find returns the value of an earlier instruction equal to in, or 0.
func (o *optimiser) find(in ir.Inst) ir.Ref {
	for r := *o.bucket(in); r != 0; r = o.notes[r].next {
		if n := &o.notes[r]; o.out.Insts[r] == in && o.Dominates(n.where, o.here) {
			if n.value != 0 {
				return n.value
			}
			return r
		}
	}
	return 0
}

// share finds in, or emits it as early as depth allows.
func (o *optimiser) share(in ir.Inst, depth int32) ir.Ref {
	if r := o.find(in); r != 0 {
		return r
	}
	where := o.here
	if head := o.outermost(depth); head != nil {
		where = head.Entry
	}
	r := o.emit(in, where)
	o.remember(r)
	return r
}

func (o *optimiser) copyBlock(b *ir.Block) {
	o.here = b
	out := o.out.Blocks[b.ID]
	out.Cold = b.Cold
	for head := o.loop[b.ID]; head != nil; head = o.outer(head) {
		out.Depth++
	}
	if o.loop[b.ID] == b {
		out.Entry = o.out.Blocks[b.Entry.ID]
	}
	for _, param := range b.Params {
		if o.alias[param] == 0 {
			o.copies[param] = o.define(o.in.Insts[param], b)
			out.Params = append(out.Params, o.copies[param])
		}
	}
	if o.loop[b.ID] == b && !b.Cold {
		o.findInductions(b)
	}
	o.enterMemory(b)
	for _, r := range b.Body {
		o.copies[r] = o.copyInst(o.in.Insts[r])
	}
	o.ending[b.ID] = o.memory
	o.copyEnd(b, out)
}

// enterMemory keeps the versions on which all ways into b agree.
func (o *optimiser) enterMemory(b *ir.Block) {
	preds, changed := o.Preds[b.ID], ir.MemorySet(0)
	if b.Entry != nil {
		preds, changed = []*ir.Block{b.Entry}, o.writes[b.ID]
	}
	if len(preds) == 0 {
		changed = ir.AllMemory
	} else {
		o.memory = o.ending[preds[0].ID]
	}
	for _, p := range preds {
		for class, version := range o.ending[p.ID] {
			if version != o.memory[class] || version == 0 {
				changed |= 1 << class
			}
		}
	}
	o.change(changed & ir.AllMemory)
}

func (o *optimiser) change(set ir.MemorySet) {
	if set == 0 {
		return
	}
	version := o.define(ir.Inst{}, o.here)
	for class := range o.memory {
		if set>>class&1 != 0 {
			o.memory[class] = version
		}
	}
}

func (o *optimiser) copyEnd(b, out *ir.Block) {
	next := b.Next
	switch {
	case next == nil:
		out.Exit = o.exit(b.Exit, b.Exit)
		return
	case b.Else == nil:
		for i, param := range next.Params {
			if o.alias[param] == 0 {
				out.Args = append(out.Args, o.value(b.Args[i]))
			}
		}
	default:
		cond := o.value(b.Cond)
		if known, ok := o.known(cond); !ok {
			out.Cond, out.Else, o.reached[b.Else.ID] = cond, o.out.Blocks[b.Else.ID], true
			o.learn(cond, true, b.Next)
			o.learn(cond, false, b.Else)
		} else if !known.holds {
			next = b.Else
		}
	}
	out.Next, o.reached[next.ID] = o.out.Blocks[next.ID], true
}

func (o *optimiser) copyInst(in ir.Inst) ir.Ref {
	in.A, in.B, in.C = o.value(in.A), o.value(in.B), o.value(in.C)
	switch in.Op {
	case ir.Input:
		if in.A == 0 {
			return o.emit(in, o.here)
		}
		return o.share(in, o.depthOf(in.A))
	case ir.Read:
		return o.read(in)
	case ir.Write:
		o.write(in)
	case ir.Guard:
		o.guard(in)
	case ir.Call:
		return o.call(in)
	case ir.Poll:
		in.Imm = uint64(o.exit(int(in.Imm), int(in.Imm)))
		o.emit(in, o.here)
	default:
		return o.pure(in)
	}
	return 0
}

// exit copies the exit origin, with the state of the exit resume.
func (o *optimiser) exit(origin, resume int) int {
	e := o.in.Exits[origin]
	e.Args, e.State, e.Origin, e.Resume = o.values(e.Args), o.values(o.in.Exits[resume].State), origin, resume
	return o.out.AddExit(e)
}

// emitExit emits a guard or a call, as early as depth allows.
func (o *optimiser) emitExit(in ir.Inst, depth int32) ir.Ref {
	origin := int(in.Imm)
	where, resume := o.here, origin
	if head := o.outermost(depth); head != nil && head.Restart != 0 && !o.in.Exits[origin].Pinned {
		where, resume = head.Entry, head.Restart
	}
	in.Imm = uint64(o.exit(origin, resume))
	return o.emit(in, where)
}

func (o *optimiser) learn(cond ir.Ref, holds bool, where *ir.Block) {
	if in := o.out.Insts[cond]; in.Op == ir.Not {
		cond, holds = in.A, !holds
	}
	o.findCounter(cond, holds, where)
	n := o.note(cond)
	n.facts = append(n.facts, fact{where, holds})
}

// known returns what a dominator has established of cond.
func (o *optimiser) known(cond ir.Ref) (fact, bool) {
	in := o.out.Insts[cond]
	switch in.Op {
	case ir.Const:
		return fact{o.Order[0], in.Imm != 0}, true
	case ir.Not:
		f, ok := o.known(in.A)
		return fact{f.where, !f.holds}, ok
	}
	for _, f := range o.note(cond).facts {
		if o.Dominates(f.where, o.here) {
			return f, true
		}
	}
	return fact{}, false
}

func (o *optimiser) guard(in ir.Inst) {
	depth := o.depthOf(in.A)
	if f, ok := o.known(in.A); ok && f.holds {
		return
	} else if ok {
		depth = o.Depth[o.here.ID]
	} else if o.predicate(in) {
		o.learn(in.A, true, o.here)
		return
	}
	o.learn(in.A, true, o.note(o.emitExit(in, depth)).where)
}

// address moves constant offsets into the displacement.
func (o *optimiser) address(in ir.Inst) ir.Inst {
	if a := o.out.Insts[in.A]; in.B == 0 && a.Op == ir.Add && o.out.IsConst(a.B) && o.out.Insts[a.B].Imm < 1<<16 {
		in.A, in.Imm = a.A, in.Imm+o.out.Insts[a.B].Imm
	}
	if a := o.out.Insts[in.A]; in.B == 0 && a.Op == ir.Add {
		in.A, in.B = a.A, a.B
	}
	insts := o.out.Insts
	if b := insts[in.B]; b.Op == ir.Shl && b.Type == ir.I64 && insts[b.B].Op == ir.Const && insts[b.B].Imm <= 4 {
		if sum := insts[b.A]; sum.Op == ir.Add && insts[sum.B].Op == ir.Const && insts[sum.B].Imm+1<<16 < 1<<17 {
			in.Imm += insts[sum.B].Imm << insts[b.B].Imm
			in.B = o.op(ir.Shl, ir.I64, sum.A, b.B)
		}
	}
	if b := o.out.Insts[in.B]; b.Op == ir.Const && b.Imm < 1<<30 {
		in.B, in.Imm = 0, in.Imm+b.Imm
	}
	return in
}

func (o *optimiser) read(in ir.Inst) ir.Ref {
	in = o.address(in)
	depth := o.Depth[o.here.ID]
	if safe, ok := o.known(in.C); in.C != 0 && ok && safe.holds {
		if base := o.out.Insts[in.A]; base.Op == ir.Const && in.B == 0 && o.out.IsConst(in.C) && ir.Memory(in.Operand) == ir.Immutable {
			return o.out.Const(in.Type, block.Read(in.Type, base.Imm+in.Imm))
		}
		depth = max(o.Depth[safe.where.ID], o.depthOf(in.A), o.depthOf(in.B), o.depthOf(o.memory[in.Operand]))
	}
	isTable := ir.Memory(in.Operand) == ir.Immutable && o.out.IsConst(in.A) && o.out.IsConst(in.C) && o.out.Insts[in.C].Imm != 0
	in.C = o.memory[in.Operand]
	x := o.share(in, depth)
	if isTable {
		o.tables[x] = true
	}
	return x
}

func (o *optimiser) write(in ir.Inst) {
	in = o.address(in)
	o.emit(in, o.here)
	o.change(1 << in.Operand)
	written := in.C
	in.Op, in.Type, in.C = ir.Read, o.out.Insts[written].Type, o.memory[in.Operand]
	o.standFor(in, written)
}

// standFor lets find give value for in, from here on.
func (o *optimiser) standFor(in ir.Inst, value ir.Ref) {
	r := o.define(in, o.here)
	o.note(r).value = value
	o.remember(r)
}

func (o *optimiser) call(in ir.Inst) ir.Ref {
	e := &o.in.Exits[in.Imm]
	if e.Key == nil {
		r := o.emitExit(in, o.Depth[o.here.ID])
		o.change(e.Writes)
		return r
	}
	args := o.values(e.Args)
	in.C = o.memory[e.Reads]
	for _, r := range o.calls {
		earlier := o.out.Insts[r]
		if other := &o.out.Exits[earlier.Imm]; other.Key == e.Key && earlier.C == in.C &&
			slices.Equal(other.Args, args) && o.Dominates(o.notes[r].where, o.here) {
			return r
		}
	}
	depth := o.depthOf(in.C)
	for _, x := range args {
		depth = max(depth, o.depthOf(x))
	}
	r := o.emitExit(in, depth)
	o.calls = append(o.calls, r)
	return r
}
