// Package tracer compiles the hot loops of JitCode.
//
// A Recorder runs one turn of a hot loop in the interpreter's place and writes it down
// in the IR, inlining calls and keeping new objects virtual. Each decision becomes a
// guard, with a snapshot from which the interpreter can take over. A guard that often
// fails grows a bridge. A loop's traces, those of the loops inside it included, form one
// graph, which is optimised and compiled whole whenever it grows.
package tracer

import (
	"cmp"
	"encoding/binary"
	"runtime"
	"time"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// A Rule records a call of a host function as what it does, and carries that out. It
// returns the result, or any Value for a function without one. If it returns nil it
// must have had no effect, and the call is made.
type Rule func(r *Recorder, args []*Value) *Value

// A Runtime tells the tracer about a language's host functions and objects.
type Runtime interface {
	// Rule returns the rule for a function, or nil.
	Rule(f *jitcode.Func) Rule
	// BoxOf returns how a number is boxed, or nil for any other object.
	BoxOf(x any) *Box
	// Unrolls reports whether an inner loop with these reds is sure to end within a few turns.
	Unrolls(r *Recorder, reds []*Value) bool
	// Suspend records how a coroutine keeps its registers, to go on at pc. If it returns false it has had no effect.
	Suspend(r *Recorder, coroutine *Value, pc int, regs []*Value) bool
}

// Options configure a Tracer.
type Options struct {
	Threshold int               // 0 for DefaultThreshold
	Explain   func(text string) // if set, hears which loops are compiled, and why any is not
	Runtime   Runtime           // may be nil
	Allocated func() int        // if set, counts the bytes of the large objects that have been made
	Portable  bool              // never make native code
	Verify    bool              // check each graph, and panic if it is malformed
}

// A Tracer serves one machine.
type Tracer struct {
	Options
	Stats    Stats
	machine  *jitcode.Machine
	level    cpu.Level
	started  time.Time
	activity activity
	switched time.Duration // when it last started or stopped compiling
	profile  *Profile      // nil unless one is being taken

	// Traces that are recorded during a profile say which of their routines is running.
	routineLines []Line
	inRoutine    int64 // counts from 1

	running    []*activation     // the outermost first
	journal    *rawref.Journal   // nil until a trace needs it
	failure    any               // what a call of little reach has just panicked with
	committed  bool              // since pools were last swept
	runsCode   map[position]bool // the instructions whose calls have done so unforeseen
	boxers     map[*Box]*rawref.Boxer
	kernels    map[string]*jit.Program // of vectorised loops, by their text
	epoch      int                     // see Recorder.Epoch
	steps      int                     // see Recorder.Step
	scratch    *kernelScratch          // nil until a trace enters a kernel
	recordings int                     // that are under way
}

// New makes m trace its hot loops.
func New(m *jitcode.Machine, options Options) *Tracer {
	options.Threshold = cmp.Or(options.Threshold, DefaultThreshold)
	t := &Tracer{Options: options, machine: m, level: cpu.Active, boxers: map[*Box]*rawref.Boxer{}, runsCode: map[position]bool{}}
	t.kernels, t.started = map[string]*jit.Program{}, time.Now()
	if options.Portable {
		t.level = cpu.Portable
	}
	m.Tracer = t
	return t
}

// MergePoint implements jitcode.Tracer.
func (t *Tracer) MergePoint(f *jitcode.Frame) {
	l := t.loopAt(f.Code, f.PC)
	if !t.visit(l.entryFor(f), f) {
		f.PC++
	}
}

// maxEntryPoints limits the combinations of greens that a merge point counts apart.
const maxEntryPoints = 1 << 12

func (l *loop) entryFor(f *jitcode.Frame) *entryPoint {
	if l.byGreens == nil {
		return &l.entryPoint
	}
	key := make([]byte, 0, 64)
	for _, s := range greensOf(&f.Code.Instrs[f.PC]) {
		_, data := rawref.Split(f.Get(s).Ref)
		key = binary.LittleEndian.AppendUint64(key, f.Get(s).Bits^data)
	}
	a := l.byGreens[string(key)]
	if a == nil {
		if len(l.byGreens) == maxEntryPoints {
			clear(l.byGreens)
		}
		a = &entryPoint{position: l.position, loop: l}
		l.byGreens[string(key)] = a
	}
	return a
}

// Call calls code as Machine.Call does, and traces it from its entry once it is hot.
func (t *Tracer) Call(code *jitcode.Code, args jitcode.Args) jitcode.Value {
	return t.start(code, args, t.Entry)
}

// A function is what the tracer knows of calls of some code.
type function struct {
	owner *Tracer
	entryPoint
	flow *controlFlow // nil until a loop needs it
}

func (t *Tracer) functionOf(code *jitcode.Code) *function {
	fn, ok := code.Profile.(*function)
	if !ok || fn.owner != t {
		fn = &function{owner: t, entryPoint: entryPoint{position: position{code, 0}}}
		code.Profile = fn
	}
	return fn
}

// Entry implements jitcode.Tracer.
func (t *Tracer) Entry(f *jitcode.Frame) {
	fn := t.functionOf(f.Code)
	fn.recurses = fn.recurses || t.machine.Caller(f) == f.Code
	t.visit(&fn.entryPoint, f)
}

// start lets begin run the first part of a call, which may end by raising into the new frame.
func (t *Tracer) start(code *jitcode.Code, args jitcode.Args, begin func(*jitcode.Frame)) jitcode.Value {
	f := t.machine.Enter(code, &args)
	return t.machine.Resume(f, func() { begin(f) })
}

// visit enters the entry point's code, or counts and perhaps records. It reports whether it did either.
func (t *Tracer) visit(a *entryPoint, f *jitcode.Frame) bool {
	if a.unit != nil && a.unit.assumption.Broken {
		t.explain(a, "dropped: something that it took for a constant has changed")
		a.unit = nil
		a.backOff()
	}
	switch {
	case t.machine.Room() <= maxFrames, a.unit != nil && a.unit.recording:
		return false
	case a.unit != nil:
		t.enter(a.unit, f)
	case t.isHot(a):
		t.recordFirst(a, f, false)
	default:
		return false
	}
	return true
}

// recordFirst records the first trace of a unit, which starts at f.
func (t *Tracer) recordFirst(a *entryPoint, f *jitcode.Frame, constant bool) {
	l := a.loop
	t.profile.list(a)
	u := &unit{entryPoint: a, graph: ir.NewGraph(256), bits: make([]uint64, 1, 256), exits: []*sideExit{nil}, arrivals: map[position]int{}}
	if a.unit = u; l != nil {
		u.loop = l.analyse()
	}
	f.Scratch()  // empties the last arguments
	f.DropDead() // nothing else is let go of until the recording ends
	r := t.newRecorder(u, f)
	r.frames = []frame{{code: f.Code, pc: f.PC, regs: make([]*Value, len(f.Regs))}}
	for s := range f.Code.Live(f.PC).All() {
		register, _ := f.Code.RegisterAt(jitcode.Slot(s))
		if constant {
			r.top().regs[s] = r.literal(register.Kind, f.Regs[s])
		} else {
			r.top().regs[s] = r.input(0, 2*len(u.inputs), register.Kind, f.Regs[s])
			u.inputs = append(u.inputs, input{jitcode.Slot(s), register.Kind})
		}
	}
	if l == nil && !constant {
		r.unboxParameters()
	}
	r.finish(func(reason string) {
		if reason == "" {
			t.compile(u, "compiled")
			return
		}
		a.unit = nil
		if a.tries++; reason == leftLoop && a.tries%quickTries != 0 {
			a.count = a.limit(t.Threshold)
			return
		}
		if a.backOff(); reason != a.reason && reason != tooShort {
			a.reason = reason
			t.explain(a, "not compiled: "+reason)
		}
	})
}

// quickTries is how many turns in a row are recorded, to find one that reaches the loop's head again.
const quickTries = 8

func (t *Tracer) canBridge(u *unit, s *sideExit) bool {
	return !u.recording && !u.assumption.Broken && len(u.graph.Insts) < maxUnitSize && s.retries < maxRetries
}

// bridge records a trace from a guard that has just failed. The objects that a holds stay alive meanwhile.
func (t *Tracer) bridge(u *unit, s *sideExit, root *jitcode.Frame, a *activation) {
	before := u.checkpoint()
	r := t.newRecorder(u, root)
	r.state, r.from = s.clone(), a
	r.retries++
	first := r.block
	r.finish(func(reason string) {
		if reason != "" {
			u.rollBack(before)
			s.backOff()
			s.reason = reason
			return
		}
		u.attach(s, first)
		t.compile(u, "extended from "+s.where())
	})
}

func (t *Tracer) newRecorder(u *unit, root *jitcode.Frame) *Recorder {
	t.epoch++
	return &Recorder{tracer: t, unit: u, graph: u.graph, root: root, block: u.graph.NewBlock()}
}

// finish records, tells conclude why that failed if it did, and hands over to the interpreter.
func (r *Recorder) finish(conclude func(reason string)) {
	r.unit.recording = true
	r.tracer.recordings++
	before := r.tracer.switchTo(compiling)
	reason, raised := r.record()
	r.tracer.switchTo(before)
	r.tracer.recordings--
	r.unit.recording = false
	if reason != "" {
		r.tracer.Stats.Aborts++
	}
	regs := r.rebuild(r.materialiser(), nil, raised != nil)
	runtime.KeepAlive(r)
	conclude(reason)
	var pending func(*jitcode.Frame)
	if raised != nil {
		pending = func(f *jitcode.Frame) { r.tracer.machine.Throw(f, raised) }
	}
	r.resume(r.tracer.machine, r.root, regs, pending)
}

func (t *Tracer) compile(u *unit, event string) {
	start := time.Now()
	u.traces++
	t.Stats.Traces++
	t.assemble(u)
	if t.Explain != nil {
		t.explain(u.entryPoint, event+": "+u.program.summary(time.Since(start)))
	}
}
