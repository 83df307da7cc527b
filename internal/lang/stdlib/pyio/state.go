package pyio

import (
	"runtime"
	"slices"
	"syscall"
	"weak"

	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/lang/value"
)

// maxOpen is how many files a run may have open, so that it cannot starve its host of them.
const maxOpen = 512

// state is what a run keeps about its files.
type state struct {
	folder      string // the working folder, within a root
	unflushed   []*Binary
	unfinished  []*Binary // compressed files, which are whole only once closed
	open        []weak.Pointer[Binary]
	descriptors []*Binary
	streams     [3]*TextFile
}

func stateOf(r *value.Run) *state { return value.Local(r, func() *state { return new(state) }) }

// Flush writes out what the run has left in the buffers of its files.
func Flush(r *value.Run) {
	s := stateOf(r)
	for len(s.unflushed) > 0 {
		b := s.unflushed[0]
		s.unflushed, b.listed = s.unflushed[1:], false
		b.drain()
	}
}

// HasOutput reports whether Finish has anything to do.
func HasOutput(r *value.Run) bool { return len(stateOf(r).unflushed)+len(stateOf(r).unfinished) > 0 }

// Finish ends the compressed files that the run has left open, and flushes the others.
func Finish(r *value.Run) {
	for s := stateOf(r); len(s.unfinished) > 0; {
		s.unfinished[len(s.unfinished)-1].close()
	}
	Flush(r)
}

// Release closes the run's files, after Finish.
func Release(r *value.Run) {
	for _, p := range stateOf(r).open {
		if b := p.Value(); b != nil && !b.closed {
			b.closed = true
			files.Release(b.device)
		}
	}
}

// makeRoom forgets closed and dropped files, and raises if too many remain.
func (s *state) makeRoom(r *value.Run) {
	gone := func(p weak.Pointer[Binary]) bool { b := p.Value(); return b == nil || b.closed }
	if s.open = slices.DeleteFunc(s.open, gone); len(s.open) >= maxOpen {
		runtime.GC()
		s.open = slices.DeleteFunc(s.open, gone)
	}
	if len(s.open) >= maxOpen {
		check(r, syscall.EMFILE)
	}
}
