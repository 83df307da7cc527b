package jitcode

// interpret runs f from f.PC to a return.
func (m *Machine) interpret(f *Frame) Value {
	if m.Interpreter != nil {
		if result, ok := m.Interpreter.Interpret(f); ok {
			return result
		}
	}
	instrs, regs := f.Code.Instrs, f.Regs
	for pc := f.PC; ; {
		in := &instrs[pc]
		f.PC = pc
		pc++
		switch in.fast {
		case Nop, CatchException, GuardValue, RecordQuasi:
		case Copy:
			regs[in.Dest] = *f.Get(in.A)
		case addInt:
			regs[in.Dest].Bits = f.Get(in.A).Bits + f.Get(in.B).Bits
		case Compute:
			regs[in.Dest].Bits = f.eval(in)
		case PtrTest:
			regs[in.Dest].Bits = f.testRefs(in)
		case IsConstant, IsVirtual:
			regs[in.Dest].Bits = 0
		case Checked:
			if in.Overflows(f.Get(in.A).Int(), f.Get(in.B).Int()) {
				pc = m.jump(in.Target)
			} else {
				regs[in.Dest].Bits = f.eval(in)
			}
		case Goto:
			pc = m.jump(in.Target)
		case GotoIfNot:
			if f.eval(in) == 0 {
				pc = m.jump(in.Target)
			}
		case GotoIfNotPtr:
			if f.testRefs(in) == 0 {
				pc = m.jump(in.Target)
			}
		case Switch:
			pc = m.jump(int32(f.Code.SwitchTarget(f.PC, f.Get(in.A).Int())))
		case LoopHeader:
			f.backEdge = true
		case MergePoint:
			if m.Tracer != nil && (f.backEdge || !f.Code.headers) {
				f.backEdge = false
				m.Tracer.MergePoint(f)
				pc = f.PC
			}
		case Return:
			if len(in.Slots) == 0 {
				return Value{}
			}
			return *f.Get(in.A)
		case Yield:
			f.Get(in.A).Ref.(Coroutine).Suspend(f)
			return *f.Get(in.B)
		case getCell:
			regs[in.Dest].Ref = f.Get(in.A).Ref.(*Cell).Load()
		case setCell:
			f.Get(in.A).Ref.(*Cell).Set(f.Get(in.B).Ref)
		case callRefs:
			c := f.Scratch()
			for _, s := range in.Slots {
				c.R = append(c.R, f.Get(s).Ref)
			}
			if result := in.Host.Invoke(c); in.Result != Void {
				regs[in.Dest] = result
			}
		case InlineCall:
			f.Complete(in.Args[0].(*Callee).Invoke(f.gather(in)))
		case LastException, LastExcValue, GotoIfMismatch, Raise, Reraise, Unreachable:
			pc = m.exceptional(f, in)
		default:
			f.Complete(in.Host.Invoke(f.gather(in)))
		}
	}
}

// jump polls, so that no loop can outlast its context.
func (m *Machine) jump(target int32) int {
	m.Poll()
	return int(target)
}

func (f *Frame) eval(in *Instr) uint64 {
	return in.Eval(f.Get(in.A).Bits, f.Get(in.B).Bits, f.Get(in.C).Bits)
}

func (f *Frame) testRefs(in *Instr) uint64 {
	var other any
	if len(in.Slots) == 2 {
		other = f.Get(in.B).Ref
	}
	return in.Eval(truth(WordsOf(f.Get(in.A).Ref) == WordsOf(other)), 0, 0)
}

func (f *Frame) gather(in *Instr) *Call {
	c := f.Scratch()
	for i, s := range in.Slots {
		c.Add(in.Kinds[i], *f.Get(s))
	}
	return c
}

// Scratch returns the frame's empty lists for the arguments of a host function.
func (f *Frame) Scratch() *Call {
	f.call.Reset()
	f.called = true
	return &f.call
}

// Invoke calls the function.
func (f *Func) Invoke(c *Call) Value {
	if f.Call == nil {
		Faultf("host function %s is not bound", f.Name)
	}
	if c.M != nil && c.M.observer != nil && !f.Unobserved {
		return c.M.observer.Call(f, c)
	}
	return f.Call(c)
}

// Invoke calls the callee.
func (callee *Callee) Invoke(c *Call) Value {
	switch {
	case callee.Code != nil:
		return c.M.Resume(c.M.Enter(callee.Code, &c.Args), nil)
	case callee.Func == nil:
		Faultf("callee %s is not bound", callee.Name)
	}
	return callee.Func.Invoke(c)
}

// SwitchTarget returns the instruction that follows the switch at pc for a key.
func (c *Code) SwitchTarget(pc int, key int64) int {
	for _, to := range c.Instrs[pc].Descr().(SwitchTable) {
		if to.Key == key {
			return int(c.Labels[to.Target])
		}
	}
	return pc + 1
}

// exceptional runs the instructions that raise or handle, and returns the next one.
func (m *Machine) exceptional(f *Frame, in *Instr) int {
	switch in.Op {
	case LastException:
		f.Regs[in.Dest] = IntValue(m.Class(caught(f.Regs[in.A]).Value))
	case LastExcValue:
		f.Regs[in.Dest] = RefValue(caught(f.Regs[in.A]).Value)
	case GotoIfMismatch:
		if m.Class(caught(f.Regs[in.B]).Value) != f.Get(in.A).Int() {
			return m.jump(in.Target)
		}
	case Reraise:
		panic(caught(f.Regs[in.A]))
	case Raise:
		if f.Get(in.A).Ref == nil {
			Faultf("cannot raise null")
		}
		panic(&Exception{Value: f.Get(in.A).Ref})
	default:
		Faultf("control reached an unreachable instruction")
	}
	return f.PC + 1
}
