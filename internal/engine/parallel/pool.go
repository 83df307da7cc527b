package parallel

import (
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/numjit/numjit/internal/base/clock"
	"github.com/numjit/numjit/internal/base/profile"
)

// idleTime is how long a worker looks for another loop before it ends. Waking a thread
// takes as long as a loop over 100,000 elements, and such loops come in bursts.
const idleTime = 100 * time.Microsecond

// A workerPool is the goroutines that share callers' loops. An idle program has none.
//
// It takes no lock. A caller puts its loop in a slot and sets that slot's bit in open. Idle
// workers only read that word, so any number of them cost each other nothing.
type workerPool struct {
	open  atomic.Uint64 // the slots whose loops have a stretch that nobody has taken
	_     [120]byte     // what follows changes with every loop
	slots [64]atomic.Pointer[loop]

	callers  atomic.Int64 // of loops in progress
	workers  atomic.Int64 // at work or idle
	threads  atomic.Int64 // the most that callers and workers may use, as of the last loop
	lastLoop atomic.Int64 // when it ended, on the monotonic clock
}

var pool workerPool

// submit opens l to workers, and returns its slot, or -1 if so many loops are running that there
// is none. It starts as many workers as are worth waking, and one more in a burst of loops, but
// none for which callers and workers have left no thread.
func (p *workerPool) submit(l *loop, worthWaking, threads int) (slot int) {
	callers := int(p.callers.Add(1))
	for !p.slots[slot].CompareAndSwap(nil, l) {
		if slot++; slot == len(p.slots) {
			return -1
		}
	}
	p.threads.Store(int64(threads))
	p.open.Or(1 << slot)
	for {
		workers := p.workers.Load()
		missing := worthWaking - 1 - int(workers)
		room := min(len(l.stretches)*callers, threads) - callers - int(workers)
		if missing < 1 && room > 0 && clock.Monotonic()-time.Duration(p.lastLoop.Load()) < idleTime {
			missing = 1
		}
		if missing = min(missing, room); missing <= 0 {
			return slot
		}
		if p.workers.CompareAndSwap(workers, workers+int64(missing)) {
			for range missing {
				go p.work()
			}
			go func() {}() // the scheduler keeps the latest goroutine from other threads for a while
			return slot
		}
	}
}

// finish closes l to workers, and waits for those that have joined it.
func (p *workerPool) finish(l *loop, slot int) {
	all := int64(len(l.stretches))
	untaken := max(all-l.taken.Swap(all), 0)
	if untaken > 0 && slot >= 0 {
		p.open.And(^(1 << slot))
	}
	if l.unfinished.Add(-1-untaken) > 0 && !spinUntil(func() bool { return l.unfinished.Load() == 0 }) {
		l.finished.Lock()
	}
	if slot >= 0 {
		p.slots[slot].Store(nil)
	}
	p.lastLoop.Store(int64(clock.Monotonic()))
	p.callers.Add(-1)
}

func (p *workerPool) work() {
	for {
		var l *loop
		var stretch int
		if spinUntil(func() bool { l, stretch = p.join(); return l != nil }) {
			if profile.Labelling() {
				l.env.RestoreLabels()
			}
			l.work(stretch)
			if l.unfinished.Add(-1) == 0 {
				l.finished.Unlock()
			}
			if workers := p.workers.Load(); p.callers.Load()+workers > p.threads.Load() && p.workers.CompareAndSwap(workers, workers-1) {
				return // callers need its thread
			}
			continue
		}
		// A caller that has counted this worker has opened its loop by now.
		if p.workers.Add(-1); p.open.Load() == 0 {
			return
		}
		p.workers.Add(1)
	}
}

// join takes a stretch of an open loop, if there is one.
func (p *workerPool) join() (l *loop, stretch int) {
	for open := p.open.Load(); open != 0; open &= open - 1 {
		slot := bits.TrailingZeros64(open)
		if l = p.slots[slot].Load(); l == nil || int(l.taken.Load()) >= len(l.stretches) || p.open.Load()&(1<<slot) == 0 {
			continue
		}
		if stretch = int(l.taken.Add(1)) - 1; stretch < len(l.stretches) {
			if stretch == len(l.stretches)-1 {
				p.open.And(^(1 << slot)) // the slot is still l's, as its caller waits for this worker
			}
			return l, stretch
		}
	}
	return nil, 0
}

// spinUntil reports whether done comes true within idleTime.
func spinUntil(done func() bool) bool {
	const (
		turnsPerLook = 32      // at the clock
		maxLooks     = 1 << 12 // the clock stands still under testing/synctest
	)
	var start time.Duration
	for look := range maxLooks {
		for range turnsPerLook {
			if done() {
				return true
			}
		}
		if now := clock.Monotonic(); look == 0 {
			start = now
		} else if now-start > idleTime {
			break
		}
	}
	return false
}
