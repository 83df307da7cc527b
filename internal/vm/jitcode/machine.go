package jitcode

import (
	"context"
	"sync/atomic"

	"github.com/numjit/numjit/internal/base/fault"
)

// DefaultMaxDepth is how deep calls may nest, unless Machine.MaxDepth says otherwise.
const DefaultMaxDepth = 1000

// A Tracer watches the interpreter for hot loops.
type Tracer interface {
	// MergePoint is called with f at a jit_merge_point that counts an iteration. It
	// may run on from there, and leaves f.PC at the instruction to interpret next.
	MergePoint(f *Frame)
	// Entry is like MergePoint for the start of a call.
	Entry(f *Frame)
}

// A Coroutine keeps the state of a call between a ref_yield, whose first operand it is, and a Resume.
type Coroutine interface{ Suspend(f *Frame) }

// An Interpreter runs some code faster than the machine does, with the same effect.
type Interpreter interface {
	// Interpret runs f from f.PC to a return or a yield. It reports false, having done nothing, for code that it does not know.
	Interpret(f *Frame) (Value, bool)
}

// A Machine runs code on one goroutine. The zero Machine is ready for use.
type Machine struct {
	Host        any         // for host functions: the runtime's own state
	Tracer      Tracer      // nil to interpret everything
	Interpreter Interpreter // may be nil
	MaxDepth    int         // past it, a call raises fault.Recursion: a Fault, unless Wrap takes it

	// Wrap turns the error that a host function panicked with into an exception object,
	// or into nil for a Fault. Without it, the error is the object.
	Wrap func(err error) any
	// ClassOf gives the class word of a host object. Without it, each Go type is a class.
	ClassOf func(object any) int64

	// OnPoll, if set before Protect, is called at every Poll. It may raise.
	OnPoll func()

	Buffers [][]byte // raw memory, as Map has entered it

	// Pushes counts the calls, so that a caller can tell whether a host function has run code.
	Pushes uint
	// Heavy is set by a host function that allocates much. Compiled code then lets go of what is dead.
	Heavy bool

	observer  Observer
	frames    []*Frame // the stack, and above it frames for reuse
	depth     int
	ctx       context.Context
	canceled  atomic.Bool // or there is an OnPoll or an interrupt
	interrupt atomic.Pointer[func()]
	watched   map[quasiField]watchers
}

// A Frame is one call of a function.
type Frame struct {
	Code *Code
	PC   int
	Regs []Value // by Slot
	// Direct says that its result goes straight to a register of the frame below.
	Direct bool

	depth    int // the number of frames below it
	backEdge bool
	called   bool // call may hold references
	call     Call
}

// Run calls code from Go. The error is an *Exception or a *Fault. A cancelled
// context is a Fault that wraps fault.Canceled.
func (m *Machine) Run(ctx context.Context, code *Code, args Args) (Value, error) {
	return m.Protect(ctx, func() Value { return m.Resume(m.Enter(code, &args), nil) })
}

// Protect is like Run for a Go function that uses the machine.
func (m *Machine) Protect(ctx context.Context, run func() Value) (result Value, err error) {
	depth, outer := m.depth, m.ctx
	m.ctx = ctx
	m.canceled.Store(ctx.Err() != nil || m.OnPoll != nil)
	stop := context.AfterFunc(ctx, func() { m.canceled.Store(true) })
	defer func() {
		stop()
		if p := recover(); p != nil {
			err = m.Recovered(p)
		}
		m.Unwind(depth)
		m.ctx = outer
	}()
	return run(), nil
}

// Poll stops the machine if its context is done.
func (m *Machine) Poll() {
	if m.canceled.Load() {
		m.cancel()
	}
}

func (m *Machine) cancel() {
	if m.ctx != nil && m.ctx.Err() != nil {
		fault.Raise(fault.Canceled, "%w", context.Cause(m.ctx))
	} else if f := m.interrupt.Swap(nil); f != nil {
		if m.canceled.Store(m.OnPoll != nil); m.ctx != nil && m.ctx.Err() != nil { // it may have ended just now
			m.canceled.Store(true)
		}
		(*f)()
	} else if m.OnPoll != nil {
		m.OnPoll()
	}
}

// Interrupt has the machine call f, which may raise, at its next Poll. Any goroutine may call it.
// One that comes while another is pending may be lost.
func (m *Machine) Interrupt(f func()) {
	m.interrupt.Store(&f)
	m.canceled.Store(true)
}

// Call calls code from a host function, with references as its arguments. An exception passes through as a panic.
func (m *Machine) Call(code *Code, refs ...any) Value {
	f := m.Push(code)
	for i, x := range refs[:min(len(refs), code.refs)] {
		f.Regs[i].Ref = x
	}
	return m.Resume(f, nil)
}

// Enter pushes a frame that holds the arguments.
func (m *Machine) Enter(code *Code, args *Args) *Frame {
	f := m.Push(code)
	for i, x := range args.R[:min(len(args.R), code.refs)] {
		f.Regs[i].Ref = x
	}
	for i, n := range args.I[:min(len(args.I), code.ints)] {
		f.Regs[code.refs+i] = IntValue(n)
	}
	for i, x := range args.F[:min(len(args.F), code.floats)] {
		f.Regs[code.refs+code.ints+i] = FloatValue(x)
	}
	return f
}

// Room returns how many more frames the stack may take.
func (m *Machine) Room() int {
	if m.MaxDepth == 0 {
		return DefaultMaxDepth - m.depth
	}
	return m.MaxDepth - m.depth
}

// Push puts a frame with zeroed registers on the stack, for Resume. Reference register n is Regs[n].
func (m *Machine) Push(code *Code) *Frame {
	m.Poll()
	if m.Pushes++; m.depth >= len(m.frames) || m.Room() <= 0 {
		m.grow()
	}
	f := m.frames[m.depth]
	m.depth++
	f.Code, f.PC, f.backEdge, f.Direct = code, 0, false, false
	if n := code.NumSlots(); n <= cap(f.Regs) {
		f.Regs = f.Regs[:n]
	} else {
		f.Regs = make([]Value, n)
	}
	return f
}

func (m *Machine) grow() {
	if m.Room() <= 0 {
		fault.Raise(fault.Recursion, "maximum recursion depth exceeded")
	}
	m.frames = append(m.frames, &Frame{depth: m.depth, call: Call{M: m}})
}

// Mark pushes a frame without registers, which stands for a call that compiled code has inlined.
func (m *Machine) Mark(code *Code, pc int) *Frame {
	if m.depth == len(m.frames) {
		m.frames = append(m.frames, &Frame{depth: m.depth, call: Call{M: m}})
	}
	f := m.frames[m.depth]
	f.Code, f.PC, f.backEdge, f.Direct = code, pc, false, true
	m.depth++
	return f
}

// Unmark pops the last frame, which Mark has pushed.
func (m *Machine) Unmark() { m.depth-- }

// Depth returns the number of frames on the stack.
func (m *Machine) Depth() int { return m.depth }

// Unwind pops frames until depth are left. A host function that recovers from an exception must call it.
func (m *Machine) Unwind(depth int) {
	for m.depth > depth {
		m.Pop(m.frames[m.depth-1])
	}
}

// Pop pops f, and any frames above it.
func (m *Machine) Pop(f *Frame) {
	if m.depth > f.depth+1 {
		m.Unwind(f.depth + 1)
	}
	// For so few, loops are quicker than clear, which calls the runtime.
	regs := f.Regs
	for i := range regs {
		if regs[i].Bits = 0; regs[i].Ref != nil {
			regs[i].Ref = nil
		}
	}
	if f.called {
		args := f.call.R[:cap(f.call.R)]
		for i := range args {
			if args[i] != nil {
				args[i] = nil
			}
		}
	}
	f.Regs, f.called, m.depth = f.Regs[:0], false, f.depth
}

// CodeAt returns the code of a running call, where 0 is the innermost, or nil.
func (m *Machine) CodeAt(n int) *Code {
	if n < 0 || n >= m.depth {
		return nil
	}
	return m.frames[m.depth-1-n].Code
}

// Stack returns the running calls, outermost first.
func (m *Machine) Stack() []Site {
	stack := make([]Site, m.depth)
	for i, f := range m.frames[:m.depth] {
		stack[i] = Site{f.Code, f.Code.Instrs[f.PC].Pos}
	}
	return stack
}

// TracesEntry reports whether the tracer must see a frame that has just been pushed: if the call is recursive, or not among the Unseen.
func (m *Machine) TracesEntry(f *Frame) bool {
	if f.Code.Unseen > 0 && m.Caller(f) != f.Code {
		f.Code.Unseen--
		return false
	}
	return m.Tracer != nil
}

// Resume interprets f until it returns, and pops it. If pending is given it runs
// first, and f's handlers catch what it raises as if from the call at f.PC.
func (m *Machine) Resume(f *Frame, pending func()) Value {
	var result Value
	if f.Code.catches {
		for done := false; !done; pending = nil {
			result, done = m.try(f, pending)
		}
	} else {
		if pending != nil {
			pending()
		}
		result = m.interpret(f)
	}
	if !f.Direct {
		Escape(result.Ref)
	}
	m.Unwind(f.depth)
	return result
}

// try interprets f until it returns or reaches a handler.
func (m *Machine) try(f *Frame, pending func()) (result Value, done bool) {
	defer func() {
		if !done && f.Code.Handler(f.PC) >= 0 {
			m.Catch(f, recover())
		}
	}()
	if pending != nil {
		pending()
	}
	return m.interpret(f), true
}

// Catch takes f to the handler of the instruction at f.PC, for a recovered panic. A fault panics on.
func (m *Machine) Catch(f *Frame, panicked any) {
	err := m.Recovered(panicked)
	if _, ok := err.(*Exception); !ok { //nolint:errorlint // a Fault may wrap an Exception
		panic(err)
	}
	m.Unwind(f.depth + 1)
	f.Regs[f.Code.extraSlot(caughtException)].Ref, f.PC = err, f.Code.Handler(f.PC)
}

// Throw raises an error from Recovered at the instruction at f.PC. It panics unless f itself catches that.
func (m *Machine) Throw(f *Frame, err error) {
	if f.Code.Handler(f.PC) < 0 {
		panic(err)
	}
	m.Catch(f, err)
}

// Complete gives the instruction at f.PC its result, and steps past it.
func (f *Frame) Complete(result Value) {
	if in := &f.Code.Instrs[f.PC]; in.Result != Void {
		f.Regs[in.Dest] = result
	}
	f.PC++
}

// Get returns the register or constant in a slot.
func (f *Frame) Get(s Slot) *Value {
	if s < 0 {
		return &f.Code.Constants[^s]
	}
	return &f.Regs[s]
}
