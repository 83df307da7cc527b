package value

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/numjit/numjit/internal/base/arith"
)

// Nothing counts references, so __del__ waits for Go's collector to find its instance unreachable. The method then
// runs on the script's own goroutine: when the next such instance is made, in Collect, or at the end of the run.

// mortals holds the instances of a run that have __del__. Go's finalisers add to dead.
type mortals struct {
	living      map[int]weak.Pointer[Instance] // by their numbers, in order of birth
	held        []*Instance                    // under a memory limit, which must go on seeing them
	born        int
	collections int
	running     bool

	mu   sync.Mutex
	dead map[int]*Instance
}

// newMortal returns an instance that does not point into itself, which would keep it from its finaliser.
func (r *Run) newMortal(root *Map) *Instance {
	if r.mortals == nil {
		r.mortals = &mortals{living: map[int]weak.Pointer[Instance]{}}
	}
	m, o := r.mortals, &Instance{Map: root}
	if r.IsLimited() {
		m.held = append(m.held, o)
		return o
	}
	r.finaliseDead()
	number := m.born
	m.living[number], m.born = weak.Make(o), number+1
	runtime.SetFinalizer(o, func(o *Instance) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.dead == nil {
			m.dead = map[int]*Instance{}
		}
		m.dead[number] = o
	})
	return o
}

// finaliseDead runs __del__ for the instances that Go has handed over.
func (r *Run) finaliseDead() {
	m := r.mortals
	if m.running {
		return
	}
	m.mu.Lock()
	dead := m.dead
	m.dead = nil
	m.mu.Unlock()
	m.running = true
	defer func() { m.running = false }()
	for _, number := range slices.Sorted(maps.Keys(dead)) {
		delete(m.living, number)
		r.finalise(dead[number])
	}
}

// finalise reports an exception and goes on, as Python does.
func (r *Run) finalise(o *Instance) {
	if e := r.Catch(BaseException, func() { CallSpecial(r, o, "__del__") }); e != nil && r.Stderr != nil {
		_, _ = fmt.Fprintf(r.Stderr, "Exception ignored in %s.__del__: %v\n", o.TypeName(), e.Class.Name)
	}
}

// Collect runs __del__ for every instance that nothing refers to.
func (r *Run) Collect() {
	m := r.mortals
	if m == nil || len(m.living) == 0 || m.running {
		return
	}
	r.Machine.Roots(func(any) {}) // which clears the dead registers
	clear(r.arguments[:cap(r.arguments)])
	runtime.GC()
	m.await()
	r.finaliseDead()
}

// await gives Go's finalisers, which the host may hold up, a moment to hand over what has been collected.
func (m *mortals) await() {
	collected := 0
	for _, p := range m.living {
		collected += arith.OneIf(p.Value() == nil)
	}
	for range 1000 {
		m.mu.Lock()
		n := len(m.dead)
		if m.mu.Unlock(); n >= collected {
			return
		}
		time.Sleep(100 * time.Microsecond)
	}
}

// Dropped is Collect after a variable has been deleted or cleared. As that is slow, it soon does so only now and then.
func (r *Run) Dropped() {
	const always = 64
	if m := r.mortals; m != nil {
		if m.collections++; m.collections <= always || m.collections&(m.collections-1) == 0 {
			r.Collect()
		}
	}
}

// FinaliseAll runs __del__ for the instances that have not had it run, at the end of a script.
func (r *Run) FinaliseAll() {
	for _, o := range r.TakeMortals() {
		r.finalise(o)
	}
}

// TakeMortals returns those instances, and withdraws their finalisers. Each refers to its run, so Go would never collect either.
func (r *Run) TakeMortals() []*Instance {
	m := r.mortals
	if m == nil {
		return nil
	}
	all := map[int]*Instance{}
	for number, p := range m.living {
		if o := p.Value(); o != nil {
			runtime.SetFinalizer(o, nil)
			all[number] = o
		}
	}
	m.await()
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.Copy(all, m.dead)
	r.mortals = nil
	for _, number := range slices.Sorted(maps.Keys(all)) {
		m.held = append(m.held, all[number])
	}
	return m.held
}

// HasMortals reports whether the script has made an instance that has __del__.
func (r *Run) HasMortals() bool { return r.mortals != nil }
