package parallel

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// linger is how long a helper looks for another loop before it ends. Waking a thread
// takes as long as a loop over 100,000 elements, and such loops come in bursts.
const linger = 100 * time.Microsecond

// A team is the goroutines that help callers with their loops. An idle program has none.
type team struct {
	mu       sync.Mutex
	open     []*loop // those with a stretch that no worker has taken
	callers  int     // of loops in progress
	helpers  int     // goroutines, at work or not
	lastLoop time.Time

	wanted atomic.Bool // open is not empty
}

var crew team

// invite opens l to helpers. It starts as many as are worth waking, and one more in a
// burst of loops, but none for which callers and helpers have left no thread.
func (t *team) invite(l *loop, worthWaking int) {
	t.mu.Lock()
	t.setOpen(append(t.open, l))
	t.callers++
	missing := worthWaking - 1 - t.helpers
	if missing < 1 && time.Since(t.lastLoop) < linger {
		missing = 1
	}
	missing = max(0, min(missing, len(l.stretches)*t.callers-t.callers-t.helpers, Threads()-t.callers-t.helpers))
	t.helpers += missing
	t.mu.Unlock()
	for range missing {
		go t.help()
	}
	if missing > 0 {
		go func() {}() // the scheduler keeps the latest goroutine from other threads for a while
	}
}

// dismiss closes l to helpers, and waits for those at work on it.
func (t *team) dismiss(l *loop) {
	t.mu.Lock()
	t.close(l)
	t.mu.Unlock()
	if !spinUntil(func() bool { return l.helping.Load() == 0 }) {
		l.helped.Lock()
	}
	t.mu.Lock()
	t.callers--
	t.lastLoop = time.Now()
	t.mu.Unlock()
}

func (t *team) close(l *loop) {
	t.setOpen(slices.DeleteFunc(t.open, func(other *loop) bool { return other == l }))
}

func (t *team) setOpen(loops []*loop) {
	t.open = loops
	t.wanted.Store(len(loops) > 0)
}

func (t *team) help() {
	for {
		l, seat, stay := t.join(spinUntil(t.wanted.Load))
		if !stay {
			return
		}
		if l != nil {
			l.work(seat)
			l.helped.RUnlock()
			l.helping.Add(-1)
		}
	}
}

// join gives a helper a stretch of an open loop, if there is one. The helper leaves
// the team if there is none and it has lingered in vain, or if callers need its thread.
func (t *team) join(called bool) (l *loop, seat int, stay bool) {
	if !spinUntil(t.mu.TryLock) { // Lock alone would soon put the thread to sleep
		t.mu.Lock()
	}
	defer t.mu.Unlock()
	switch {
	case len(t.open) == 0 && !called || t.callers+t.helpers > Threads():
		t.helpers--
		return nil, 0, false
	case len(t.open) == 0:
		return nil, 0, true
	}
	l = t.open[0]
	if l.seats++; l.seats == len(l.stretches) {
		t.close(l)
	}
	l.helping.Add(1)
	l.helped.RLock()
	return l, l.seats - 1, true
}

// spinUntil reports whether done comes true within linger.
func spinUntil(done func() bool) bool {
	const maxTurns = 1 << 14 // the clock stands still under testing/synctest
	if done() {
		return true
	}
	start := time.Now()
	for turn := 0; turn < maxTurns && time.Since(start) < linger; turn++ {
		if done() {
			return true
		}
	}
	return false
}
