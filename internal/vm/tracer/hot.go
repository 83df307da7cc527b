package tracer

import (
	"slices"
	"time"
)

// DefaultThreshold is how many light turns make a loop hot.
const DefaultThreshold = 200

// callsPerTurn is how many calls of a function count as one turn. The loop that makes them
// should be compiled first, as it inlines them.
const callsPerTurn = 5

// minSteps is how many instructions a function's trace must save, to pay for entering it. A residual call costs callSteps.
const (
	minSteps  = 10
	callSteps = 2
)

// paysOff reports whether the first trace of a unit, which took so many steps, is faster than interpreting.
func (r *Recorder) paysOff(steps int) bool {
	u := r.unit
	if u.loop != nil || u.traces > 0 || u.entryPoint.recurses || len(u.labels) > 0 || r.tracer.Runtime == nil {
		return true
	}
	for _, e := range u.exits[1:] {
		if e.call != nil && !e.call.rare {
			steps -= callSteps
		} else if e.routine != nil {
			steps += minSteps
		}
	}
	return steps >= minSteps
}

// A counter counts turns, calls or guard failures up to a threshold, which doubles after each failed recording.
type counter struct {
	count    int
	failures uint8
}

// limit is uneven, or a loop that raises in every other turn might be recorded only in those.
func (c *counter) limit(threshold int) int { return threshold<<c.failures + int(c.failures) }

func (c *counter) tick(threshold int) bool {
	if c.count++; c.count < c.limit(threshold) {
		return false
	}
	c.count = 0
	return true
}

func (c *counter) backOff() { c.failures = min(c.failures+1, 30) }

// A loop is hot once it has taken about as long as compiling it would. So a few of its
// first turns are timed, and the shortest stands for all.
const (
	hotAfter   = time.Millisecond
	timedTurns = 3
)

// A pace is how long the turns of a loop take.
type pace struct {
	visits         int
	last, shortest time.Duration
	threshold      int // 0 while it is not known
}

func (p *pace) measure(now time.Duration) {
	if turn := now - p.last; p.visits == 1 || turn < p.shortest {
		p.shortest = turn
	}
	if p.visits, p.last = p.visits+1, now; p.visits > timedTurns {
		p.threshold = max(int(hotAfter/max(p.shortest, 1)), p.visits)
	}
}

func (t *Tracer) now() time.Duration { return time.Since(t.started) }

// isHot counts a visit to an entry point that has no code.
func (t *Tracer) isHot(a *entryPoint) bool {
	if a.loop == nil && !a.recurses {
		// The machine does the counting.
		if a.count ^= 1; a.count == 1 {
			a.code.Unseen = t.Threshold * callsPerTurn << a.failures
		}
		return a.count == 0
	} else if a.loop != nil && a.pace.threshold == 0 {
		a.pace.measure(t.now())
	}
	return a.tick(t.threshold(a))
}

// threshold is lower for a heavy loop, but only while compiling has taken little of the run.
func (t *Tracer) threshold(a *entryPoint) int {
	if early := a.pace.threshold; early != 0 && early < t.Threshold && 5*t.Stats.Compiling < t.now() {
		return early
	}
	return t.Threshold
}

// bridgeThreshold grows with the unit, as every bridge compiles all of it again.
func (t *Tracer) bridgeThreshold(u *unit) int {
	return 1 + t.threshold(u.entryPoint)*(100+len(u.graph.Insts)/2)/1000
}

// Entering a loop and leaving it costs about as much as interpreting a few light turns.
const (
	deadEndSample = 512
	leastTurns    = 4
	maxLightSize  = 2000 // instructions of the IR
)

// noteDeadEnd counts an exit that cannot have a bridge. A light loop that seldom gets far before
// one, as when it yields to a consumer in Go, is left to the interpreter.
func (t *Tracer) noteDeadEnd(u *unit, reason string) {
	if u.deadEnds++; u.deadEnds%deadEndSample != 0 || u.loop == nil {
		return
	}
	a := u.entryPoint
	isLight := len(u.program.graph.Insts) < maxLightSize && !slices.ContainsFunc(u.exits[1:], func(e *sideExit) bool { return e.routine != nil })
	if isLight && a.unit == u && a.turns-u.turnsSampled < leastTurns*deadEndSample {
		t.drop(u, reason, 10)
	}
	u.turnsSampled = a.turns
}
