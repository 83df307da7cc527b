package tracer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Line is a line of source.
type Line struct {
	File   string
	Number int
}

func (p position) line() Line { return Line{p.code.File, int(p.code.Instrs[p.pc].Pos.Line)} }

// A Profile collects what a Tracer knows of where the time goes. A sample that falls in a routine goes to
// its line. Other compiled code cannot be sampled, so a sample waits for its next pause, and goes to the loop that has paused.
type Profile struct {
	atPauses   map[Line]time.Duration
	inRoutines map[int64]time.Duration // the sampler's own

	tracer   *Tracer
	typeName func(any) string
	waiting  atomic.Int64
	hot      []*entryPoint
}

// StartProfile starts a profile. Its reports name the types of objects by typeName.
func (t *Tracer) StartProfile(typeName func(any) string) *Profile {
	t.profile = &Profile{atPauses: map[Line]time.Duration{}, inRoutines: map[int64]time.Duration{}, tracer: t, typeName: typeName}
	return t.profile
}

// Sample takes a sample of the given length, and reports whether it has. If it has not, the
// machine is interpreting or in a call. One other goroutine may call it, at the risk of a stale answer.
//
//go:norace
func (p *Profile) Sample(length time.Duration) bool {
	doing, routine := p.tracer.activity, p.tracer.inRoutine
	if doing == inCompiledCode && routine != 0 {
		p.inRoutines[routine] += length
	} else if doing == inCompiledCode {
		p.waiting.Add(int64(length))
	}
	return doing != inRuntime
}

// Compiled returns the time that each line has spent in compiled code. The machine and the sampling must have stopped.
func (p *Profile) Compiled() map[Line]time.Duration {
	lines := maps.Clone(p.atPauses)
	for routine, took := range p.inRoutines {
		lines[p.tracer.routineLines[routine-1]] += took
	}
	return lines
}

// showRoutine records the write that tells the sampler which routine runs from here on.
func (r *Recorder) showRoutine(number int) {
	r.Write(Pointer{Base: r.Address(unsafe.Pointer(&r.tracer.inRoutine))}, 0, r.Int(number), ir.Journal)
}

func (p *Profile) list(a *entryPoint) {
	if p != nil && !slices.Contains(p.hot, a) {
		p.hot = append(p.hot, a)
	}
}

func (p *Profile) pause(u *unit, e *sideExit) {
	if e.taken++; p.waiting.Load() == 0 {
		return
	}
	at, scope := u.entryPoint.position, e.loop
	if !e.poll {
		scope = e.scope
	}
	if scope != nil {
		at = scope.loop.position
	}
	p.charge(at)
}

// charge gives the waiting samples to a line.
func (p *Profile) charge(at position) {
	if p.waiting.Load() != 0 {
		p.atPauses[at.line()] += time.Duration(p.waiting.Swap(0))
	}
}

// Because says why the instruction at hand is left to the runtime, for profiles.
func (r *Recorder) Because(reason string) { r.because = reason }

func (r *Recorder) whyCall(c *call) string {
	if r.tracer.profile == nil {
		return ""
	}
	var types []string
	for _, v := range c.args {
		switch {
		case v.Box != nil:
			types = append(types, v.Box.Name)
		case v.Type != nil:
			types = append(types, v.Type.Name)
		case v.class != 0:
			types = append(types, r.tracer.profile.typeName(r.Object(v)))
		}
	}
	switch operands := strings.Join(types, ", "); {
	case c.fn == nil:
		return "something keeps a new " + operands
	case c.rare:
		return "only Go can allocate, or store a reference"
	case c.fn.Why != "":
		return c.fn.Why
	case r.because != "":
		return r.because
	case r.retries >= maxRuleRetries:
		return "its operands take too many types"
	case r.instr().Op == jitcode.SetField || c.fn == storeCells:
		return "a variable is given an object"
	default:
		return "it has no compiled form for (" + operands + ")"
	}
}

// A HotSpot is a loop or a function that has been recorded.
type HotSpot struct {
	Name       string
	Line       Line
	Turns      int // in compiled code, those of inner loops and of recursion included
	Native     bool
	Vectorised bool   // in part
	Refused    string // why it is not compiled, if it is not
	Pauses     []Pause
}

// A Pause is a place where compiled code has needed Go.
type Pause struct {
	Line  Line
	Call  string // its name, or empty for a return to the interpreter
	Why   string
	Times int
}

// HotSpots lists the loops and functions that have been recorded, the busiest first.
func (p *Profile) HotSpots() (spots []HotSpot) {
	for _, a := range p.hot {
		spot := HotSpot{Name: a.String(), Line: a.line(), Turns: a.turns, Refused: cmp.Or(a.reason, "what it took for a constant has changed")}
		if u := a.unit; u != nil && u.program != nil {
			spot.Refused, spot.Native, spot.Vectorised, spot.Pauses = "", u.program.native, u.vectorised, u.pauses()
		} else if a.reason == "" && a.turns == 0 {
			continue
		}
		spots = append(spots, spot)
	}
	slices.SortStableFunc(spots, func(x, y HotSpot) int { return y.Turns - x.Turns })
	return spots
}

func (u *unit) pauses() (all []Pause) {
	for i, e := range u.exits {
		if e == nil || e.poll || e.taken == 0 || e.call == nil && (e.guard == 0 || e.reason == leftLoop) {
			continue
		}
		pause := Pause{e.position().line(), strings.TrimSuffix(u.graph.Exits[i].Name, "_temp"), e.reason, e.taken}
		if pause.Why == "" {
			pause.Why = "the path is rare"
			if len(u.graph.Insts) >= maxUnitSize || e.retries >= maxRetries {
				pause.Why = "there are too many paths"
			}
		}
		if at := slices.IndexFunc(all, func(p Pause) bool { return p.Line == pause.Line && p.Call == pause.Call && p.Why == pause.Why }); at >= 0 {
			all[at].Times += pause.Times
		} else {
			all = append(all, pause)
		}
	}
	slices.SortStableFunc(all, func(x, y Pause) int { return y.Times - x.Times })
	return all
}
