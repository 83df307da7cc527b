package tracer

import (
	"fmt"

	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/flow"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// A unit is a loop with the loops in it, or a function: a first trace and all its
// bridges, which are compiled together.
type unit struct {
	loop       *loop // nil for a function
	entryPoint *entryPoint
	inputs     []input
	parameters []parameter // by input, if the unit may call itself
	graph      *ir.Graph   // as recorded
	bits       []uint64    // by IR value, for the run at hand
	exits      []*sideExit // by exit
	labels     []*label
	traces     int

	arrivals               map[position]int // the instruction from which recorded traces came, or -1 for several
	constants              []any
	assumption             jitcode.Assumption
	journal                journalUse
	vectorised             bool // in part
	pools                  []*rawref.Pool
	recording              bool
	deadEnds, turnsSampled int // see noteDeadEnd
	payoff                 payoff
	program                *program
}

type input struct {
	slot jitcode.Slot
	kind jitcode.Kind
}

// A sideExit is what the tracer knows of a guard, a residual call or a poll.
type sideExit struct {
	*snapshot
	guard ir.Ref // until it has a bridge
	call  *call
	poll  bool
	// routine, if set, is run before a poll goes on.
	routine func()
	counter

	// For profiles.
	loop   *label // of a poll
	reason string // why a guard has no bridge, or why a call is made
	taken  int
}

// maxUnitSize is the number of instructions past which a unit grows no more bridges.
const maxUnitSize = 40_000

// A program is a unit as it was last compiled.
type program struct {
	jit.Runner
	graph  *ir.Graph       // optimised
	exits  []*compiledExit // by exit, once it has been taken
	fuel   uint64
	native bool
	idle   []*activation // each one's frame names the one before it as its next
}

// assemble optimises the unit as it now stands, and gives it a new program.
func (t *Tracer) assemble(u *unit) {
	defer t.switchTo(t.switchTo(compiling))
	u.journal.prepare(u)
	t.verify(u.graph)
	p := &program{graph: flow.Optimise(u.graph, func(k *ir.Kernel, block []uint64) ir.Exit { return t.vectorised(u, k, block) })}
	t.verify(p.graph)
	p.Runner, p.native = jit.CompileGraph(p.graph, t.level)
	// A turn runs an instruction at most once, so this is 100 µs or so between pauses.
	p.exits, p.fuel = make([]*compiledExit, len(p.graph.Exits)), uint64(1<<20/len(p.graph.Insts)+1)
	u.program = p
	u.payoff.restart(u)
}

func (t *Tracer) verify(g *ir.Graph) {
	if t.Verify {
		if err := g.Verify(); err != nil {
			panic(fmt.Sprintf("tracer: %v, in\n%s", err, g))
		}
	}
}

// A checkpoint is the size of a unit before a recording. The instructions of one that
// fails are left unused.
type checkpoint struct{ blocks, labels, exits int }

func (u *unit) checkpoint() checkpoint {
	return checkpoint{len(u.graph.Blocks), len(u.labels), len(u.exits)}
}

func (u *unit) rollBack(to checkpoint) {
	u.graph.Blocks, u.labels = u.graph.Blocks[:to.blocks], u.labels[:to.labels]
	u.graph.Exits, u.exits = u.graph.Exits[:to.exits], u.exits[:to.exits]
}

// attach turns a guard into a branch to its bridge.
func (u *unit) attach(s *sideExit, bridge *ir.Block) {
	b, rest := flow.Split(u.graph, s.guard)
	b.Cond, b.Next, b.Else = u.graph.Insts[s.guard].A, rest, bridge
	s.guard = 0
}
