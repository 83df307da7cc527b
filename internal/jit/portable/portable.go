// Package portable runs kernels in plain Go, each instruction over a block of columns
// at a time. It serves machines without a native back end, and is the oracle for those.
package portable

import (
	"sync"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
)

// blockSize columns amortise the dispatch of a step and still fit the first-level cache.
const blockSize = 256

// A Program is a compiled kernel. It is safe for concurrent use.
type Program struct {
	kernel                *ir.Kernel
	width                 int    // columns in a block
	buffered              []bool // for each slot, whether it has memory of its own
	once                  []step
	body, combine, finish routine
	allLanes              slot
	totals                []slot // a reduction's accumulators
	floatSum              bool   // Combine is one addition of floats
	machines              sync.Pool
}

// Compile prepares k, which must not change afterwards.
func Compile(k *ir.Kernel) *Program {
	p := &Program{kernel: k, width: blockSize, buffered: []bool{false}}
	if k.Mode == ir.Serial {
		p.width = 1
	}
	p.allLanes = p.newSlot(true)
	p.body = p.compile(k.Body, 0)
	if k.Mode == ir.Fold || k.Mode == ir.Pairwise {
		n := len(p.body.yields)
		p.combine, p.finish = p.compile(k.Combine, 2*n), p.compile(k.Finish, n)
		for range n {
			p.totals = append(p.totals, p.newSlot(true))
		}
		p.floatSum = n == 1 && k.Lanes == 8 && isFloatSum(k.Combine)
	}
	p.machines.New = func() any { return p.newMachine() }
	return p
}

// A machine is the state of one run.
type machine struct {
	*Program
	slots    []ptr
	args     []ir.Arg
	row, col int
	status   uint64
	stack    []uint64 // the left halves that a pairwise sum has yet to combine
}

func (p *Program) newMachine() *machine {
	m := &machine{Program: p, slots: make([]ptr, len(p.buffered)), args: make([]ir.Arg, len(p.kernel.Operands))}
	// An extra cache line keeps the buffers out of each other's cache sets.
	size := p.width + 8
	memory := make([]uint64, len(m.slots)*size)
	for s, buffered := range p.buffered {
		if buffered {
			m.slots[s], memory = ptr(&memory[0]), memory[size:]
		}
	}
	fill[uint8](m.slots[p.allLanes], 1, p.width)
	m.run(p.once, p.width)
	return m
}

// Run runs the kernel over rows × cols elements and returns its status word.
func (p *Program) Run(args []ir.Arg, rows, cols int) uint64 {
	m := p.machines.Get().(*machine)
	copy(m.args, args)
	for i, operand := range p.kernel.Operands {
		if operand.Step != ir.AnyStep {
			m.args[i].Step = operand.Step
		}
	}
	m.status = 0
	for m.row = 0; m.row < rows; m.row++ {
		m.runRow(cols)
	}
	status := m.status
	m.release()
	return status
}

// release returns m to the pool without its pointers into the caller's arrays.
func (m *machine) release() {
	clear(m.args)
	for s, buffered := range m.buffered {
		if !buffered {
			m.slots[s] = nil
		}
	}
	m.machines.Put(m)
}

func (m *machine) runRow(cols int) {
	m.col = 0
	m.run(m.body.perRow, min(cols, m.width))
	switch m.kernel.Mode {
	case ir.Fold:
		m.fold(cols)
	case ir.Pairwise:
		m.pairwise(0, cols)
	default:
		for ; m.col < cols; m.col += m.width {
			m.run(m.body.steps, min(m.width, cols-m.col))
		}
		return
	}
	for i, param := range m.finish.params {
		m.slots[param] = m.slots[m.totals[i]]
	}
	m.col = 0
	m.run(m.finish.steps, 1)
}

func (m *machine) run(steps []step, n int) {
	slots := m.slots
	for i := range steps {
		if s := &steps[i]; s.loop != nil {
			s.loop(slots[s.d], slots[s.a], slots[s.b], slots[s.c], n)
		} else {
			s.act(m, n)
		}
	}
}

// locate returns the address of a Load or a Store in the current column, and its step.
func (m *machine) locate(in *ir.Inst) (ptr, int) {
	arg := &m.args[in.Operand]
	return unsafe.Add(arg.Ptr, m.row*arg.Row+m.col*arg.Step+int(in.Imm)), arg.Step
}
