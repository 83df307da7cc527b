package flow

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
)

const argWords = int(unsafe.Sizeof(ir.Arg{}) / 8)

// A prologue is the code that runs the kernels of a loop, and then enters the loop.
type prologue struct {
	*ir.Graph
	at, join *ir.Block
	unmoved  []ir.Ref // the loop's arguments if no kernel runs
	block    []uint64 // the kernels' arguments
}

func (p *prologue) add(in ir.Inst) ir.Ref {
	x := p.Define(in)
	p.at.Body = append(p.at.Body, x)
	return x
}

func (p *prologue) op(op ir.Op, a, b ir.Ref) ir.Ref {
	t := p.Insts[a].Type
	if op == ir.Lt || op == ir.Eq {
		t = ir.Bool
	}
	return p.add(ir.Inst{Op: op, Type: t, A: a, B: b})
}

func (p *prologue) integer(n int) ir.Ref { return p.Const(ir.I64, uint64(n)) }

func (p *prologue) word(n int) ir.Ref {
	return p.Const(ir.U64, uint64(uintptr(unsafe.Pointer(&p.block[n]))))
}

func (p *prologue) put(n int, x ir.Ref) {
	p.add(ir.Inst{Op: ir.Write, Operand: uint8(ir.Elements), A: p.word(n), C: x})
}

func (p *prologue) newBlock() *ir.Block {
	b := p.NewBlock()
	b.Depth = p.at.Depth
	return b
}

// require goes straight to the loop unless cond holds.
func (p *prologue) require(cond ir.Ref) {
	b := p.at
	b.Cond, b.Next, b.Else, b.Args = cond, p.newBlock(), p.newBlock(), nil
	b.Else.Next, b.Else.Args, p.at = p.join, slices.Clone(p.unmoved), b.Next
}

func (p *prologue) requireNoFailure() {
	status := p.add(ir.Inst{Op: ir.Read, Type: ir.I64, Operand: uint8(ir.Elements), A: p.word(ir.StatusWord)})
	p.require(p.op(ir.Eq, status, p.integer(0)))
}

// extent returns the address of the lowest byte that n turns touch, or more, and of the highest.
func (p *prologue) extent(s stream, n ir.Ref) (low, high ir.Ref) {
	low = p.op(ir.Add, s.first, p.integer(int(s.access.Imm)))
	high = p.op(ir.Add, low, p.op(ir.Mul, n, p.integer(s.step)))
	if s.step < 0 {
		low, high = high, low
	}
	return low, p.op(ir.Add, high, p.integer(s.size-1))
}

// rewrite puts a prologue between the loop's entry and its head.
func (v *vectoriser) rewrite(bodies []*ir.Trace, call KernelCall) {
	head := v.out.Blocks[v.head.ID]
	scalars := ir.FirstArgWord + argWords*len(v.streams)
	p := prologue{Graph: v.out, at: head.Entry, unmoved: head.Entry.Args, block: make([]uint64, scalars+1+len(v.scalars))}
	p.join = p.newBlock()
	for _, x := range head.Params {
		p.join.Params = append(p.join.Params, p.Define(p.Insts[x]))
	}
	head.Entry, p.join.Next, p.join.Args = p.join, head, slices.Clone(p.join.Params)

	low, high := v.counter.low, v.counter.high
	n := p.op(ir.Sub, high, low)
	p.require(p.op(ir.Lt, p.integer(minVectorTurns-1), n))
	// So that nothing wraps round, the counter's ends must be small.
	p.require(p.op(ir.And, p.op(ir.Lt, p.integer(-1<<smallBits), p.op(ir.Min, low, high)), p.op(ir.Lt, p.op(ir.Max, low, high), p.integer(1<<smallBits))))
	for s, t := range v.conflicts {
		sLow, sHigh := p.extent(s, n)
		tLow, tHigh := p.extent(t, n)
		p.require(p.op(ir.Or, p.op(ir.Lt, sHigh, tLow), p.op(ir.Lt, tHigh, sLow)))
	}

	p.block[ir.RowsWord], p.block[ir.FirstArgWord] = 1, p.Insts[p.word(scalars)].Imm
	p.put(ir.ColsWord, n)
	operands := []ir.Operand{{Size: 8 * (1 + len(v.scalars))}}
	for i, s := range v.streams[1:] {
		operands = append(operands, ir.Operand{Size: s.size, Step: s.step})
		p.put(ir.FirstArgWord+argWords*(i+1), p.op(ir.Add, s.first, p.integer(int(s.access.Imm))))
		p.block[ir.FirstArgWord+argWords*(i+2)-1] = uint64(s.step)
	}
	for i, x := range v.scalars {
		p.put(scalars+1+i, x)
	}
	for _, body := range bodies {
		if len(bodies) > 1 {
			p.requireNoFailure()
		}
		p.add(ir.Inst{Op: ir.Call, Imm: uint64(p.AddExit(call(&ir.Kernel{Operands: operands, Body: body}, p.block)))})
	}

	moved := slices.Clone(p.unmoved)
	for i, x := range head.Params {
		if counts, ok := v.inductions[x]; ok {
			moved[i] = p.op(ir.Add, counts.first, p.op(ir.Mul, n, counts.step))
		}
	}
	p.at.Next, p.at.Args = p.join, moved
}
