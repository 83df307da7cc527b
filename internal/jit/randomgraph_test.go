package jit

import (
	"math/rand/v2"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A random graph gets the addresses of two buffers, each a class of memory of its own, then
// the number of items that it may index in them, and then small numbers.
const (
	graphItems  = 64
	graphInputs = 8
)

var graphMemories = [...]ir.Memory{ir.Elements, ir.Fields}

// A graphAuthor writes a random graph as the tracer records one: counted loops with guarded
// indices, bridges that rejoin or leave, and calls.
type graphAuthor struct {
	*rand.Rand
	g        *ir.Graph
	block    *ir.Block
	types    []ir.Type
	values   []ir.Ref // in scope
	counters []ir.Ref // of the loops around the block
	inputs   []ir.Ref
}

func randomGraph(r *rand.Rand) *ir.Graph {
	a := &graphAuthor{Rand: r, g: ir.NewGraph(0), types: []ir.Type{ir.I64, pick(r, allTypes...), pick(r, allTypes...)}}
	a.block = a.g.NewBlock()
	for i := range graphInputs {
		a.inputs = append(a.inputs, a.add(ir.Inst{Op: ir.Input, Type: ir.I64, Imm: uint64(i)}))
	}
	a.values = slices.Clone(a.inputs[len(graphMemories):])
	a.statements(pick(r, 2, 4, 8), 3)
	a.block.Exit = a.exit(ir.Exit{})
	return a.g
}

func (a *graphAuthor) add(in ir.Inst) ir.Ref {
	x := a.g.Define(in)
	a.block.Body = append(a.block.Body, x)
	return x
}

func (a *graphAuthor) op(op ir.Op, t ir.Type, x, y ir.Ref) ir.Ref {
	return a.add(ir.Inst{Op: op, Type: t, A: x, B: y})
}

func (a *graphAuthor) word(n int) ir.Ref { return a.g.Const(ir.I64, uint64(n)) }

// borrow lets the author of kernels compute a value from those in scope.
func (a *graphAuthor) borrow(compute func(*author) ir.Ref) ir.Ref {
	k := &author{Rand: a.Rand, Builder: ir.NewBuilder(), types: a.types}
	for i, x := range a.values {
		k.values = append(k.values, k.Param(a.g.Insts[x].Type, i))
	}
	result := compute(k)
	copies := make([]ir.Ref, len(k.Trace().Insts))
	for i, in := range k.Trace().Insts {
		switch in.A, in.B, in.C = copies[in.A], copies[in.B], copies[in.C]; in.Op {
		case ir.Nop:
		case ir.Const:
			copies[i] = a.g.Const(in.Type, in.Imm)
		case ir.Param:
			copies[i] = a.values[in.Imm]
		default:
			copies[i] = a.add(in)
		}
	}
	return copies[result]
}

func (a *graphAuthor) value(t ir.Type) ir.Ref {
	return a.borrow(func(k *author) ir.Ref { return k.canonical(k.value(t)) })
}

func (a *graphAuthor) someValues(n int) (values []ir.Ref) {
	for range n {
		values = append(values, pick(a.Rand, a.values...))
	}
	return values
}

func (a *graphAuthor) like(values []ir.Ref) (others []ir.Ref) {
	for _, x := range values {
		others = append(others, a.value(a.g.Insts[x].Type))
	}
	return others
}

func (a *graphAuthor) exit(e ir.Exit) int {
	e.State = a.someValues(pick(a.Rand, 1, 4, 30))
	return a.g.AddExit(e)
}

func (a *graphAuthor) guard(cond ir.Ref) {
	a.add(ir.Inst{Op: ir.Guard, A: cond, Imm: uint64(a.exit(ir.Exit{}))})
}

func (a *graphAuthor) statements(n, depth int) {
	for range n {
		t := pick(a.Rand, a.types...)
		switch choice := a.IntN(20); {
		case choice < 4 && depth > 0:
			a.loop(depth - 1)
		case choice < 6 && depth > 0:
			a.branch(depth - 1)
		case choice < 9:
			a.values = append(a.values, a.add(a.access(ir.Read, t)))
		case choice < 12:
			a.write(t)
		case choice == 12:
			a.call(t)
		case choice == 13:
			a.checked()
		case choice == 14:
			a.values = append(a.values, a.borrow(func(k *author) ir.Ref { return k.Op(ir.Select, k.value(ir.Bool), k.value(t), k.value(t)) }))
		case choice == 15:
			a.values = append(a.values, a.op(ir.Lt, ir.Bool, a.index(), a.index()), a.value(pick(a.Rand, allTypes...)))
		default:
			a.values = append(a.values, a.borrow(func(k *author) ir.Ref { return k.arithmetic(t) }))
		}
	}
}

func (a *graphAuthor) write(t ir.Type) {
	in := a.access(ir.Write, t)
	in.Type, in.C = ir.NoType, a.value(t)
	a.add(in)
}

// elementwise writes a body that may well be vectorised.
func (a *graphAuthor) elementwise() {
	outer, t := a.values, pick(a.Rand, a.types...)
	a.values = []ir.Ref{a.counters[len(a.counters)-1], pick(a.Rand, outer...)}
	for range a.IntN(3) {
		a.values = append(a.values, a.add(a.access(ir.Read, t)))
		a.values = append(a.values, a.borrow(func(k *author) ir.Ref { return k.arithmetic(t) }))
	}
	if a.IntN(3) == 0 {
		a.guard(a.op(ir.Ne, ir.Bool, a.value(ir.U8), a.g.Const(ir.U8, 23)))
	}
	a.write(t)
	a.values = append(outer, a.values...)
}

// index returns a number that is usually a valid index.
func (a *graphAuthor) index() ir.Ref {
	small := a.inputs[len(graphMemories)+1:]
	if len(a.counters) == 0 || a.IntN(6) == 0 {
		return pick(a.Rand, pick(a.Rand, small...), a.op(ir.And, ir.I64, a.value(ir.I64), a.word(15)))
	}
	i := pick(a.Rand, a.counters[len(a.counters)-1], pick(a.Rand, a.counters...))
	switch a.IntN(8) {
	case 0, 1:
		return a.op(ir.Add, ir.I64, i, a.word(pick(a.Rand, -1, 1, 1, 2, 7)))
	case 2:
		return a.op(ir.Add, ir.I64, pick(a.Rand, small...), i)
	case 3:
		return a.op(ir.Sub, ir.I64, a.word(30), i)
	case 4:
		return a.op(ir.Mul, ir.I64, i, pick(a.Rand, a.word(2), small[0]))
	}
	return i
}

func (a *graphAuthor) access(op ir.Op, t ir.Type) ir.Inst {
	buffer, i := pick(a.Rand, 0, 0, 1), a.index()
	inside := a.op(ir.Lt, ir.Bool, a.op(ir.Bitcast, ir.U64, i, 0), a.op(ir.Bitcast, ir.U64, a.inputs[len(graphMemories)], 0))
	a.guard(inside)
	offset := a.op(ir.Mul, ir.I64, i, a.word(pick(a.Rand, t.Size(), t.Size(), 8)))
	return ir.Inst{Op: op, Type: t, Operand: uint8(graphMemories[buffer]), A: a.inputs[buffer], B: offset, C: pick(a.Rand, inside, 0), Imm: pick[uint64](a.Rand, 0, 0, 8*graphItems)}
}

func (a *graphAuthor) checked() {
	op, x, y := ir.Op(a.IntN(3)), pick(a.Rand, a.index(), a.value(ir.I64)), pick(a.Rand, a.index(), a.word(1), a.value(ir.I64))
	overflows := a.op(ir.AddOverflows+op, ir.Bool, x, y)
	if a.values = append(a.values, overflows); a.IntN(2) == 0 {
		a.guard(a.op(ir.Not, ir.Bool, overflows, 0))
	}
	a.values = append(a.values, a.op(ir.Add+op, ir.I64, x, y))
}

func (a *graphAuthor) call(t ir.Type) {
	e := ir.Exit{Name: "f", Args: a.like(a.someValues(a.IntN(4)))}
	if a.IntN(2) == 0 {
		e.Key = e.Name
	} else if a.IntN(2) == 0 {
		e.Writes = 1 << graphMemories[0]
	}
	call := a.add(ir.Inst{Op: ir.Call, Imm: uint64(a.exit(e))})
	a.values = append(a.values, a.add(ir.Inst{Op: ir.Input, Type: t, A: call}))
}

// enter goes on in b, with a new parameter for each of like.
func (a *graphAuthor) enter(b *ir.Block, like []ir.Ref) {
	for _, x := range like {
		b.Params = append(b.Params, a.g.Define(ir.Inst{Op: ir.BlockArg, Type: a.g.Insts[x].Type}))
	}
	a.block, a.values = b, append(a.values, b.Params...)
}

func (a *graphAuthor) jump(to *ir.Block, args []ir.Ref) { a.block.Next, a.block.Args = to, args }

// fork goes on where cond holds, and returns the block for where it does not.
func (a *graphAuthor) fork(cond ir.Ref) *ir.Block {
	from := a.block
	from.Cond, from.Next, from.Else = cond, a.g.NewBlock(), a.g.NewBlock()
	a.block = from.Next
	return from.Else
}

func (a *graphAuthor) branch(depth int) {
	like, join, scope := a.someValues(a.IntN(4)), a.g.NewBlock(), len(a.values)
	other := a.fork(a.value(ir.Bool))
	other.Cold = a.IntN(4) == 0
	for i, b := range []*ir.Block{a.block, other} {
		a.block = b
		if a.statements(a.IntN(4), depth); i == 1 && a.IntN(12) == 0 {
			a.block.Exit = a.exit(ir.Exit{})
		} else {
			a.jump(join, a.like(like))
		}
		a.values = a.values[:scope]
	}
	a.enter(join, like)
}

// loop counts up or down. Its counter is a parameter plus a start, as for a range, or else the parameter itself.
func (a *graphAuthor) loop(depth int) {
	low, high, step := pick(a.Rand, a.word(0), a.word(1), a.index()), pick(a.Rand, a.index(), a.word(5), a.word(28), a.inputs[graphInputs-1]), pick(a.Rand, 1, 1, 1, -1, 2)
	high = a.op(ir.Min, ir.I64, high, a.word(graphItems))
	low = a.op(ir.Max, ir.I64, low, a.word(-2))
	first, asRange := low, a.IntN(2) == 0
	if step < 0 {
		first = high
	}
	vars := append([]ir.Ref{first}, a.someValues(pick(a.Rand, 0, 2, 20))...)
	if asRange {
		vars[0] = a.word(0)
	}
	entry, head := a.g.NewBlock(), a.g.NewBlock()
	a.jump(entry, nil)
	a.block, head.Entry, head.Restart = entry, entry, a.exit(ir.Exit{})
	a.jump(head, vars)
	a.enter(head, vars)
	a.add(ir.Inst{Op: ir.Poll, Imm: uint64(a.g.AddExit(ir.Exit{}))})
	i, by := head.Params[0], step
	if asRange {
		i, by = a.op(ir.Add, ir.I64, first, a.op(ir.Mul, ir.I64, i, a.word(step))), 1
	}
	if step > 0 {
		low = i
	} else {
		high = i
	}
	after, scope := a.fork(a.op(pick(a.Rand, ir.Lt, ir.Lt, ir.Le), ir.Bool, low, high)), len(a.values)
	a.counters = append(a.counters, i)
	if a.IntN(3) == 0 {
		a.elementwise()
	} else {
		a.statements(1+a.IntN(8), depth)
	}
	next := pick(a.Rand, a.like(vars), a.like(vars), slices.Clone(head.Params))
	next[0] = a.op(ir.Add, ir.I64, head.Params[0], a.word(by))
	a.jump(head, next)
	a.block, a.values, a.counters = after, a.values[:scope], a.counters[:len(a.counters)-1]
}
