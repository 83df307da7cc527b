package value

import (
	"cmp"
	"io"
	"math/big"
	"os"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// DefaultMaxDepth limits nested calls, and the nesting of containers that are printed,
// compared or hashed.
const DefaultMaxDepth = 1000

// pollInterval is short, since one turn may copy or compare a very long string.
const pollInterval = 8

// Run is the state of one execution of a script. One goroutine uses it at a time.
type Run struct {
	Env     *core.Env
	Stdout  io.Writer
	Root    *os.Root // the folder that the script may use, or nil for none
	AnyFile bool     // whether it may use every file, in place of Root
	Process
	// Redirect, if set, returns sys.stdout, and whether the script has replaced it.
	Redirect func() (file any, replaced bool)

	Machine   *jitcode.Machine
	NoClasses *jitcode.Cell // fixed until the script defines one
	Handling  *Exception    // what the innermost running handler caught, or nil

	KnownKey KnownKey

	Modules *Dict                 // sys.modules
	Path    *List                 // sys.path
	Import  func(name string) any // returns the module with a dotted name, or raises

	// NewDriver, if set, compiles a driver.
	NewDriver func(Driver) any
	rawref.Numbers

	Depth          int // of nested calls
	MaxDepth       int // or 0 for DefaultMaxDepth
	DeepestAllowed int // the most that the script may set MaxDepth to, or 0 for DefaultMaxDepth

	meter      meter
	mortals    *mortals
	moreDigits int        // how far MaxDigits is above its default
	bigs       [4]big.Int // space for the operands and results of short big ints
	unreserved int        // bytes of small objects, since the process's limit was last checked
	ticks      uint
	texts      *textIndexes
	block      *[blockWords]uint64 // see rawWords
	blockLeft  int
	wideBlock  []uint64
	drivers    map[driverKey]*driven
	textWork   int
	scratch    [4]*Scratch
	spare      int // how many of scratch are free
	pending    []*Virtual
	printing   []any // the containers whose repr is being built
	arguments  []any // on their way to a script's function
	locals     []any // one pointer of each type
}

// Poll raises if the run has been cancelled, or has outgrown its memory limit.
func (r *Run) Poll() {
	if r.Env.Poll(); r.IsLimited() {
		r.checkMemory()
		r.meter.raise()
	}
}

// Tick is a Poll that is cheap enough for every turn of a built-in loop.
func (r *Run) Tick() {
	if r.ticks++; r.ticks%pollInterval == 0 {
		r.tock()
	}
}

// tock polls, and allows for the small objects that are made between ticks and never reserved.
func (r *Run) tock() {
	const bytesPerTick = 256
	r.Poll()
	r.Reserve(pollInterval, bytesPerTick)
}

// pollIfLong is Poll for work on n bytes that does not tick.
func (r *Run) pollIfLong(n int) {
	if n >= longText && r != nil {
		r.Env.Poll()
	}
}

// Enter counts one level of nesting, and raises RecursionError past MaxDepth.
func (r *Run) Enter() {
	if r.Depth >= cmp.Or(r.MaxDepth, DefaultMaxDepth) {
		Raise(RecursionError, "maximum recursion depth exceeded")
	}
	r.Depth++
}

// Leave undoes Enter.
func (r *Run) Leave() { r.Depth-- }

// Local returns the run's own state of type T, which create makes on first use.
func Local[T any](r *Run, create func() *T) *T {
	for _, local := range r.locals {
		if state, ok := local.(*T); ok {
			return state
		}
	}
	state := create()
	r.locals = append(r.locals, state)
	return state
}

// Virtual is an array expression that has not been computed. Only an operation
// marked [Temp] returns one, and exactly one later operation of the same
// statement consumes it. Until then the run lists it as pending, so that
// [Run.Flush] can compute it before anything writes to its inputs.
type Virtual struct {
	expr    any
	eval    func(r *Run, expr any) any // nil once expr is the result
	escaped bool                       // so its result does too
}

// Defer returns a pending Virtual for expr, which eval computes.
func (r *Run) Defer(expr any, eval func(r *Run, expr any) any) *Virtual {
	v := &Virtual{expr: expr, eval: eval}
	r.pending = append(r.pending, v)
	return v
}

// Take consumes v. It returns the expression, or its result if it was flushed.
func (v *Virtual) Take(r *Run) any {
	if i := slices.Index(r.pending, v); i >= 0 {
		r.pending = slices.Delete(r.pending, i, i+1)
	}
	return v.expr
}

// Force returns x, computed if it is a Virtual.
func Force(r *Run, x any) any {
	if v, ok := x.(*Virtual); ok {
		return v.force(r)
	}
	return x
}

func (v *Virtual) force(r *Run) any {
	if v.eval != nil {
		v.expr, v.eval = v.eval(r, v.Take(r)), nil
		if v.escaped {
			jitcode.Escape(v.expr)
		}
	}
	return v.expr
}

// Flush computes every pending Virtual.
func (r *Run) Flush() {
	for len(r.pending) > 0 {
		r.pending[0].force(r)
	}
}

// Pending returns the Virtuals that have not been computed or consumed.
func (r *Run) Pending() []*Virtual { return r.pending }

// Discard forgets the pending Virtuals of a statement that raised.
func (r *Run) Discard() { r.pending = nil }

// Settle prepares a call that may write to arrays: it flushes, and replaces each
// Virtual in args by its result.
func (r *Run) Settle(args []any) {
	r.Flush()
	ForceAll(r, args)
}

// ForceAll replaces each Virtual in args by its result.
func ForceAll(r *Run, args []any) {
	for i, x := range args {
		if v, ok := x.(*Virtual); ok {
			args[i] = v.force(r)
		}
	}
}
