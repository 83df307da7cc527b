package portable

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/opt"
)

// A slot names one of a machine's pointers to a block of values.
type slot int32

// A step is one loop over a block, or else an action on the machine.
type step struct {
	loop       block.Func
	act        func(m *machine, n int)
	d, a, b, c slot
}

// A routine is a compiled trace.
type routine struct {
	perRow, steps  []step
	params, yields []slot
	types          []ir.Type // of the yields
}

// A compiler turns one trace into steps, and reuses a buffer once its value is dead.
type compiler struct {
	*Program
	routine
	trace   *ir.Trace
	scopes  []opt.Scope
	lastUse []ir.Ref
	slots   []slot
	expires [][]slot // the buffers that are free after each instruction
	free    []slot
	stores  []ir.Ref
	at      ir.Ref
}

func (p *Program) compile(t *ir.Trace, params int) routine {
	c := compiler{Program: p, trace: t, scopes: opt.Scopes(p.kernel, t)}
	c.slots = make([]slot, len(t.Insts))
	c.expires = make([][]slot, len(t.Insts)+1)
	for range params {
		c.params = append(c.params, p.newSlot(false))
	}
	c.findUses()
	c.steps = c.sequence(0)
	return c.routine
}

func (p *Program) newSlot(buffered bool) slot {
	p.buffered = append(p.buffered, buffered)
	return slot(len(p.buffered) - 1)
}

// findUses notes where each value dies. One that a loop reads lasts until that loop ends.
func (c *compiler) findUses() {
	insts := c.trace.Insts
	c.lastUse = make([]ir.Ref, len(insts))
	var open []ir.Ref
	for i, in := range insts {
		r := ir.Ref(i)
		if c.scopes[r] == opt.Dead {
			continue
		}
		until := r
		switch in.Op {
		case ir.Yield:
			until = ir.Ref(len(insts))
		case ir.Store:
			c.stores = append(c.stores, r)
		case ir.If, ir.Loop:
			open = append(open, r)
		case ir.End:
			start := open[len(open)-1]
			open = open[:len(open)-1]
			for v := range start {
				if c.lastUse[v] >= start {
					c.lastUse[v] = max(c.lastUse[v], r)
				}
			}
		}
		for _, x := range [...]ir.Ref{in.A, in.B, in.C} {
			c.lastUse[x] = max(c.lastUse[x], until)
		}
	}
}

// buffer returns a slot with memory of its own, which stays reserved through until.
func (c *compiler) buffer(until ir.Ref) slot {
	var s slot
	if n := len(c.free); n > 0 {
		s, c.free = c.free[n-1], c.free[:n-1]
	} else {
		s = c.newSlot(true)
	}
	c.expires[until] = append(c.expires[until], s)
	return s
}

// define gives the current instruction its buffer.
func (c *compiler) define() slot {
	if c.scopes[c.at] == opt.PerElement {
		c.slots[c.at] = c.buffer(max(c.at, c.lastUse[c.at]))
	} else {
		c.slots[c.at] = c.newSlot(true)
	}
	return c.slots[c.at]
}

// sequence compiles up to the next While, Next or End of the enclosing region, whose
// running lanes are in the slot active. At the top level that is 0.
func (c *compiler) sequence(active slot) (steps []step) {
	for int(c.at)+1 < len(c.trace.Insts) {
		c.free = append(c.free, c.expires[c.at]...)
		c.expires[c.at] = nil
		c.at++
		in := c.trace.Insts[c.at]
		switch scope := c.scopes[c.at]; {
		case scope == opt.Dead:
		case scope == opt.Once:
			c.once = c.instruction(c.once, in, 0)
		case scope == opt.PerRow:
			c.perRow = c.instruction(c.perRow, in, 0)
		case in.Op == ir.While || in.Op == ir.Next || in.Op == ir.End:
			return steps
		default:
			steps = c.instruction(steps, in, active)
		}
	}
	return steps
}

func (c *compiler) instruction(steps []step, in ir.Inst, active slot) []step {
	a := c.slots[in.A]
	switch in.Op {
	case ir.Param:
		c.slots[c.at] = c.params[in.Imm]
		return steps
	case ir.Yield:
		return c.yield(steps, in)
	case ir.Const:
		d, fill := c.define(), access[in.Type.Size()].fill
		return append(steps, step{act: func(m *machine, n int) { fill(m.slots[d], in.Imm, n) }})
	case ir.Index:
		d, count := c.define(), access[in.Type.Size()].count
		return append(steps, step{act: func(m *machine, n int) { count(m.slots[d], m.col, n) }})
	case ir.Load:
		return append(steps, c.load(in))
	case ir.Store:
		return c.store(steps, in)
	case ir.Table:
		return append(steps, c.table(in))
	case ir.Fail:
		return c.fail(steps, in, active)
	case ir.If, ir.Loop:
		return append(steps, c.region(in, active))
	case ir.Phi:
		return append(steps, moveStep(in.Type, c.define(), a))
	}
	loop := block.For(in.Op, in.Type, c.trace.Insts[in.A].Type)
	return append(steps, step{loop: loop, a: a, b: c.slots[in.B], c: c.slots[in.C], d: c.define()})
}

func moveStep(t ir.Type, d, a slot) step {
	return step{loop: block.For(ir.Bitcast, t, t), d: d, a: a}
}

func andStep(d, a, b slot) step {
	return step{loop: block.For(ir.And, ir.Bool, ir.Bool), d: d, a: a, b: b}
}

func (c *compiler) yield(steps []step, in ir.Inst) []step {
	for len(c.yields) <= int(in.Imm) {
		c.yields, c.types = append(c.yields, 0), append(c.types, 0)
	}
	source, s := c.trace.Insts[in.A], c.slots[in.A]
	if source.Op == ir.Param { // the caller is about to overwrite the parameters
		s = c.newSlot(true)
		steps = append(steps, moveStep(source.Type, s, c.slots[in.A]))
	}
	c.yields[in.Imm], c.types[in.Imm] = s, source.Type
	return steps
}

func (c *compiler) table(in ir.Inst) step {
	table, a, d := c.trace.Tables[in.Imm], c.slots[in.A], c.define()
	lookUp, indexSize := access[in.Type.Size()].lookUp, c.trace.Insts[in.A].Type.Size()
	return step{act: func(m *machine, n int) { lookUp(m.slots[d], table, m.slots[a], indexSize, n) }}
}

func (c *compiler) fail(steps []step, in ir.Inst, active slot) []step {
	cond := c.slots[in.A]
	if active != 0 {
		cond = c.buffer(c.at)
		steps = append(steps, andStep(cond, c.slots[in.A], active))
	}
	return append(steps, step{act: func(m *machine, n int) {
		if anyTrue(m.slots[cond], n) {
			m.status |= in.Imm
		}
	}})
}

func (c *compiler) oneColumn() bool { return c.width == 1 || c.trace == c.kernel.Finish }

func (c *compiler) load(in ir.Inst) step {
	size := in.Type.Size()
	// A value may stay where it lies unless a store could change it while it is needed.
	unchanged := len(c.stores) == 0 || c.lastUse[c.at] <= c.stores[0]
	if unchanged && in.A == 0 && in.Type != ir.Bool && c.kernel.Operands[in.Operand].Step == size {
		d := c.newSlot(false)
		c.slots[c.at] = d
		return step{act: func(m *machine, _ int) { m.slots[d], _ = m.locate(&in) }}
	}
	if c.oneColumn() && in.A == 0 && in.Type != ir.Bool {
		return step{act: access[size].single(in, c.define())}
	}
	offsets, d, gather := c.slots[in.A], c.define(), access[size].gather
	return step{act: func(m *machine, n int) {
		p, stride := m.locate(&in)
		gather(m.slots[d], p, stride, m.slots[offsets], n)
		if in.Type == ir.Bool {
			normalise(m.slots[d], n)
		}
	}}
}

func (c *compiler) store(steps []step, in ir.Inst) []step {
	size, a, offset := c.trace.Insts[in.A].Type.Size(), c.slots[in.A], c.slots[in.B]
	if last := len(steps) - 1; last >= 0 && steps[last].loop != nil && steps[last].d == a &&
		c.lastUse[in.A] == c.at && c.stores[0] == c.at && in.B == 0 && c.kernel.Operands[in.Operand].Step == size {
		// The last loop writes straight to the operand.
		producer := steps[last]
		d := c.newSlot(false)
		producer.d = d
		steps[last] = step{act: func(m *machine, _ int) { m.slots[d], _ = m.locate(&in) }}
		return append(steps, producer)
	}
	if c.oneColumn() && in.B == 0 {
		return append(steps, step{act: access[size].single(in, a)})
	}
	scatter := access[size].scatter
	return append(steps, step{act: func(m *machine, n int) {
		p, stride := m.locate(&in)
		if offset != 0 {
			p = unsafe.Add(p, *(*int64)(m.slots[offset]))
		}
		scatter(p, stride, m.slots[a], n)
	}})
}

// region compiles an If or a Loop through its End.
func (c *compiler) region(in ir.Inst, outer slot) step {
	if outer == 0 {
		outer = c.allLanes
	}
	active := c.newSlot(true)
	if in.Op == ir.If {
		cond := c.slots[in.A]
		body := append([]step{andStep(active, cond, outer)}, c.sequence(active)...)
		body = c.nexts(body, active)
		return step{act: func(m *machine, n int) {
			if anyTrue(m.slots[cond], n) {
				m.run(body, n)
			}
		}}
	}
	enter := []step{moveStep(ir.Bool, active, outer)}
	head := c.sequence(active)
	head = append(head, andStep(active, active, c.slots[c.trace.Insts[c.at].A]))
	body := c.nexts(c.sequence(active), active)
	return step{act: func(m *machine, n int) {
		m.run(enter, n)
		for m.run(head, n); anyTrue(m.slots[active], n); m.run(head, n) {
			m.run(body, n)
		}
	}}
}

// nexts compiles the assignments that end a region, and leaves c at its End.
func (c *compiler) nexts(steps []step, active slot) []step {
	var assign []step
	for ; c.trace.Insts[c.at].Op != ir.End; c.at++ {
		if c.scopes[c.at] == opt.Dead {
			continue
		}
		in := c.trace.Insts[c.at]
		t, phi, value := c.trace.Insts[in.A].Type, c.slots[in.A], c.slots[in.B]
		if c.trace.Insts[in.B].Op == ir.Phi {
			value = c.newSlot(true)
			steps = append(steps, moveStep(t, value, c.slots[in.B]))
		}
		assign = append(assign, step{loop: block.For(ir.Select, t, ir.Bool), d: phi, a: active, b: value, c: phi})
		c.expires[c.at+1] = append(c.expires[c.at+1], c.expires[c.at]...)
	}
	return append(steps, assign...)
}
