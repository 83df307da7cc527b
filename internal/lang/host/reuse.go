package host

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// The buffers of dead arrays are reused by deferred counting. References from cells and from the
// fields of instances and generators are counted. Those from registers are not: a sweep looks
// through the live ones. An array that goes anywhere else escapes, and is left to Go's collector.
// So the cost does not depend on what else the script holds.
//
// Everything that a host function is given or allocates escapes, unless it says that it only
// borrows, and its result is transparent. A new function or type is thus safe by default.

const (
	bytesPerVisit = 1024 // a sweep waits until so much has been allocated for each register of the last

	// What a large array replaces often dies a few calls later, as in x = f(x)[1:]. So the sweep is
	// repeated at the next calls, once for every so many sweeps that the new bytes would pay for.
	sweepsPerRepeat, maxRepeats = 8, 32

	// Observing costs a little on every call. It ends after so many without an allocation, and one
	// more for each bytesPerIdleCall that would then escape.
	idleCalls, bytesPerIdleCall = 4096, 64

	hugeBytes = 8 << 20 // see hoards
)

// A reuser is the jitcode.Observer of a script that allocates arrays.
type reuser struct {
	*core.Recycler
	machine  *jitcode.Machine
	flushing jitcode.Call

	observing  bool
	inCall     bool  // a host function is running, and has not called back into the script
	borrows    bool  // it keeps nothing
	calls      int   // counts them, which tells a function's own state from that of one under it
	operands   []any // as it was given them
	sweepAfter int   // bytes
	repeats    int   // of the last sweep, that are still due
	mayHoard   bool  // there are several huge buffers
	idle       int   // calls since the last sweep
}

// ReuseBuffers makes the script that m runs reuse the buffers of dead arrays. What its runs
// return, and what Go code reads of their variables, is never reused.
func (s *State) ReuseBuffers(m *jitcode.Machine, r *core.Recycler) {
	s.reuser = reuser{Recycler: r, machine: m, flushing: jitcode.Call{M: m}}
	s.Env.Recycler, r.Wake = r, func() {
		s.reuser.observing = true
		m.SetObserver(&s.reuser)
	}
}

// StopReusing lets every array escape, until the script next allocates one.
func (s *State) StopReusing() { s.reuser.stop() }

func (u *reuser) stop() {
	u.endCall(false)
	u.EscapeAll()
	u.machine.SetObserver(nil)
	u.observing, u.idle = false, 0
}

// Call implements jitcode.Observer.
func (u *reuser) Call(f *jitcode.Func, c *jitcode.Call) jitcode.Value {
	u.endCall(false) // of a function that has called back, or raised
	if unswept := u.Unswept(); unswept > u.sweepAfter {
		u.repeats = min(unswept/(sweepsPerRepeat*u.sweepAfter+1), maxRepeats)
		u.sweep(c)
	} else if u.repeats > 0 || u.mayHoard && len(run(c).Pending()) > 0 {
		u.repeats = max(u.repeats-1, 0)
		u.sweep(c)
	} else if u.idle++; u.idle%idleCalls == 0 && u.idle > u.WatchedBytes()/bytesPerIdleCall {
		u.stop()
		return f.Call(c)
	}
	u.inCall, u.borrows, u.operands = true, false, append(u.operands, c.R...)
	u.calls++
	own := u.calls
	u.Open()
	result := f.Call(c)
	// If f has caught what a function under it raised, it is that one which borrowed.
	u.endCall(u.inCall && u.calls == own && u.borrows && value.IsTransparent(result.Ref))
	return result
}

func (u *reuser) endCall(keptNothing bool) {
	if !u.inCall {
		return
	}
	for i, x := range u.operands {
		if u.operands[i] = nil; !keptNothing {
			jitcode.Escape(x)
		}
	}
	u.inCall, u.operands = false, u.operands[:0]
	u.Close(keptNothing)
}

func (u *reuser) sweep(c *jitcode.Call) {
	r, visits := run(c), 0
	var hoarder *value.Virtual
	mark := func(x any) {
		if v, ok := x.(*value.Virtual); !ok || !slices.Contains(r.Pending(), v) {
			value.EachArray(x, (*core.Array).MarkLive)
		}
		visits++
	}
	u.Sweep(func() bool {
		for _, x := range c.R {
			mark(x)
		}
		complete := u.machine.Roots(mark)
		for _, v := range r.Pending() {
			if complete && hoards(v) && !slices.ContainsFunc(c.R, func(x any) bool { return value.Is(x, v) }) {
				hoarder = v
			}
			value.EachArray(v, (*core.Array).MarkLive)
		}
		return complete
	})
	if u.idle = 0; !u.Scrub {
		u.sweepAfter = visits * bytesPerVisit
	}
	if u.mayHoard = u.WatchedBytes() >= 2*hugeBytes; hoarder != nil {
		u.inCall = true
		u.Open()
		value.Force(r, hoarder)
		u.endCall(true)
		u.sweep(c)
	}
}

// hoards reports whether an expression alone keeps several huge arrays alive. One that must wait
// for more operands is better computed now, as f(a) + f(b) is in f(a) + f(b) + f(c).
func hoards(v *value.Virtual) bool {
	var first *core.Array
	several := false
	value.EachArray(v, func(a *core.Array) {
		if a.SeemsDead() && a.Size()*a.DType().ItemSize() >= hugeBytes {
			first = cmp.Or(first, a)
			several = several || !core.MayOverlap(first, a)
		}
	})
	return several
}

func holdsArray(x any) (found bool) {
	value.EachArray(x, func(*core.Array) { found = true })
	return found
}

// observes reports whether an operation on x must be left to a host function, where it is observed.
func (s *State) observes(x any) bool { return s.reuser.observing && holdsArray(x) }

// flush is Flush for the interpreter, whose results may be reused.
func (s *State) flush() {
	if len(s.Pending()) > 0 {
		Flush.Invoke(&s.reuser.flushing)
	}
}

func escapeAll(args []any, kw []value.Keyword) {
	for _, x := range args {
		jitcode.Escape(x)
	}
	for _, k := range kw {
		jitcode.Escape(k.Value)
	}
}

// borrow is run for a function that keeps nothing of transparent operands, and stores nothing in a list other than its first.
func borrow(c *jitcode.Call) *value.Run {
	s := StateOf(c.M)
	if s.reuser.inCall {
		s.reuser.borrows = len(c.R) == 0 || value.IsTransparent(c.R[0]) && areInert(c.R[1:])
	}
	return &s.Run
}

// areInert reports whether none of the operands could keep an array that NumPy hands it, other than by a callback.
func areInert(operands []any) bool {
	for _, x := range operands {
		if !isInert(x) {
			return false
		}
	}
	return true
}

func isInert(x any) bool {
	switch x.(type) {
	case *value.List, *value.Type:
		return true
	}
	return value.IsTransparent(x) || value.TypeOf(x).KeepsNothing
}

// borrowForCall notes whether a call of fn, which is no script function, keeps nothing.
func (u *reuser) borrowForCall(fn any, args []any, kw []value.Keyword) {
	switch fn := fn.(type) {
	case *value.Builtin:
		u.borrows = fn.KeepsNothing
	case *value.Method:
		u.borrows = fn.Fn.KeepsNothing && isInert(fn.Self)
	case *value.Type:
		u.borrows = fn == value.FloatType || fn == value.IntType || fn == value.BoolType
	}
	u.borrows = u.borrows && areInert(args)
	for _, k := range kw {
		u.borrows = u.borrows && isInert(k.Value)
	}
}
