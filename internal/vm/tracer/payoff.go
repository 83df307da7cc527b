package tracer

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Compiled code that does little between its pauses is slower than the interpreter. So each exit knows how
// much has been saved on the way there, and a unit whose account stays in the red is dropped. The account
// is kept in interpreted instructions, not in time, so that a program is compiled alike in every run.

// What the interpreter would not have paid.
const (
	leafCost  = 3   // a call of little reach
	pauseCost = 12  // any other call
	exitCost  = 20  // entering and leaving
	frameCost = 10  // rebuilding an inlined call
	raiseCost = 200 // a second panic, to pass an exception on
)

const (
	payoffSample = 4096 // pauses
	// leastFailures makes a unit that has been dropped wait for some 100 ms of turns before its next chance.
	leastFailures = 12
)

// A payoff is the account of a unit, since it was last compiled or judged.
type payoff struct {
	judged          bool // or else the interpreter is too slow at what it does for instructions to tell
	traces, tails   int  // the sum of what its traces save after their last pauses
	pauses, balance int
	turns           int // of its entry point, at the start
}

// savingOf returns what is saved by tracing an instruction as so many of the IR.
func savingOf(in *jitcode.Instr, size int) int {
	switch in.Op {
	case jitcode.Nop, jitcode.CatchException, jitcode.Goto:
		return 0
	}
	return 1 + size/16
}

// savedAfter returns what is left to count after a call. One that always pauses settles the account.
func (c *call) savedAfter(saved int, exit ir.Exit) int {
	switch {
	case c.rare || c.shared || exit.Link != nil:
		return saved
	case c.fn != nil && c.fn.Reach != jitcode.Everything:
		return saved - leafCost
	}
	return 0
}

func (p *payoff) noteTrace(tail int) { p.traces, p.tails = p.traces+1, p.tails+tail }

// restart begins the account of a new program.
func (p *payoff) restart(u *unit) {
	usesArrays := slices.ContainsFunc(u.exits[1:], func(e *sideExit) bool { return e.routine != nil }) ||
		slices.ContainsFunc(u.graph.Insts, func(in ir.Inst) bool {
			return (in.Op == ir.Read || in.Op == ir.Write) && ir.Memory(in.Operand) == ir.Elements
		})
	p.judged, p.pauses, p.balance, p.turns = u.program.native && !usesArrays, 0, 0, u.entryPoint.turns
}

// note adds what a unit has gained up to a pause or an exit.
func (p *payoff) note(gain int) { p.pauses, p.balance = p.pauses+1, p.balance+gain }

// review may drop a unit. As that ends its runs after their calls, each of those must end its instruction.
func (t *Tracer) review(u *unit) {
	if u.payoff.pauses >= payoffSample {
		t.judge(u)
	}
}

func (t *Tracer) judge(u *unit) {
	p, a := &u.payoff, u.entryPoint
	balance := p.balance + (a.turns-p.turns)*p.tails/max(p.traces, 1)
	p.pauses, p.balance, p.turns = 0, 0, a.turns
	if balance < 0 && p.judged && a.unit == u && !u.recording && t.Runtime != nil && t.Threshold >= DefaultThreshold {
		t.drop(u, "it does too little between its calls to gain", leastFailures)
		u.assumption.Broken = true
	}
}

// drop leaves a unit's code to the interpreter, until that is far hotter than at first.
func (t *Tracer) drop(u *unit, reason string, failures uint8) {
	a := u.entryPoint
	a.backOff()
	a.unit, a.reason, a.failures = nil, reason, max(a.failures, failures)
	t.explain(a, "dropped: "+reason)
}
