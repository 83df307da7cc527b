package tracer

import "time"

// Stats counts what a Tracer has done, so that tests and profiles can tell how a program ran.
type Stats struct {
	Traces  int // compiled: first traces and bridges
	Kernels int // compiled for loops that are vectorised. The turns that they run are not counted
	Aborts  int // recordings that were given up

	Compiling time.Duration // recording included, but not the calls that it makes

	// Turns of loops that compiled code has started, inner ones included, by back end.
	NativeTurns, PortableTurns int

	Entries int // from the interpreter into compiled code
	Calls   int // residual calls, for each of which compiled code has paused
}

// Turns returns the turns that compiled code has started on any back end.
func (s Stats) Turns() int { return s.NativeTurns + s.PortableTurns }

// countTurns adds the turns of one run of a.
func (s *Stats) countTurns(a *activation, turns int) {
	if a.unit.entryPoint.turns += turns; a.program.native {
		s.NativeTurns += turns
	} else {
		s.PortableTurns += turns
	}
}

// An activity is what a Tracer's machine is doing.
type activity uint8

const (
	inRuntime activity = iota // or in the interpreter
	inCompiledCode
	compiling
)

// switchTo keeps the account of the time spent on compiling, and returns the last activity.
func (t *Tracer) switchTo(next activity) (last activity) {
	now := t.now()
	if t.activity == compiling {
		t.Stats.Compiling += now - t.switched
	}
	last, t.activity, t.switched = t.activity, next, now
	return last
}
