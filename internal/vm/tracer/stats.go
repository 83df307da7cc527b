package tracer

// Stats counts what a Tracer has done, so that tests and profiles can tell how a program ran.
type Stats struct {
	Traces  int // compiled: first traces and bridges
	Kernels int // compiled for loops that are vectorised. The turns that they run are not counted
	Aborts  int // recordings that were given up

	// Turns of loops that compiled code has started, inner ones included, by back end.
	NativeTurns, PortableTurns int

	Entries int // from the interpreter into compiled code
	Calls   int // residual calls, for each of which compiled code has paused
}

// Turns returns the turns that compiled code has started on any back end.
func (s Stats) Turns() int { return s.NativeTurns + s.PortableTurns }

// countTurns adds the turns of one run of p, each of which has taken one unit of fuel.
func (s *Stats) countTurns(p *program, fuelLeft uint64) {
	if p.native {
		s.NativeTurns += int(p.fuel - fuelLeft)
	} else {
		s.PortableTurns += int(p.fuel - fuelLeft)
	}
}
