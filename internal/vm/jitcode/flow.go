package jitcode

import (
	"iter"
	"math/bits"
	"slices"
)

// A Set is a set of small numbers, such as slots or instructions.
type Set []uint64

// NewSet returns an empty set with room for the numbers below n.
func NewSet(n int) Set { return make(Set, (n+63)/64) }

// Has reports whether n is in s.
func (s Set) Has(n int) bool { return s[n>>6]>>(n&63)&1 != 0 }

// Add puts n in s.
func (s Set) Add(n int) { s[n>>6] |= 1 << (n & 63) }

// Remove takes n out of s.
func (s Set) Remove(n int) { s[n>>6] &^= 1 << (n & 63) }

// Union adds the members of t, and reports whether any was new.
func (s Set) Union(t Set) bool {
	var added uint64
	for i, w := range t {
		added |= w &^ s[i]
		s[i] |= w
	}
	return added != 0
}

// All yields the members in order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, w := range s {
			for ; w != 0; w &= w - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(w)) {
					return
				}
			}
		}
	}
}

// Successors appends to next the instructions that may follow the one at pc.
// A handler follows its catch_exception.
func (c *Code) Successors(next []int, pc int) []int {
	in := &c.Instrs[pc]
	if !in.Ends() {
		next = append(next, pc+1)
	}
	switch in.Op {
	case Goto, GotoIfNot, GotoIfNotPtr, GotoIfMismatch, Checked, CatchException:
		next = append(next, int(in.Target))
	case Switch:
		for _, to := range in.Descr().(SwitchTable) {
			next = append(next, int(c.Labels[to.Target]))
		}
	}
	return next
}

// Writes reports whether the instruction sets the slot Dest.
func (in *Instr) Writes() bool { return in.Result != Void || in.Op == Push }

// Live returns the slots whose values are needed on reaching the instruction at pc.
// The operands of a -live- count as uses.
func (c *Code) Live(pc int) Set {
	if c.live == nil {
		c.live = c.liveness()
	}
	return c.live[pc]
}

func (c *Code) liveness() []Set {
	running := NewSet(c.NumSlots())
	live, storage := make([]Set, len(c.Instrs)), make(Set, len(running)*len(c.Instrs))
	for pc := range live {
		live[pc] = storage[pc*len(running):][:len(running)]
	}
	var next []int
	for changed := true; changed; {
		changed = false
		for pc := len(live) - 1; pc >= 0; pc-- {
			clear(running)
			next = c.Successors(next[:0], pc)
			for _, to := range next {
				running.Union(live[to])
			}
			c.stepBack(running, live, pc)
			changed = live[pc].Union(running) || changed
		}
	}
	return live
}

// stepBack turns the set after the instruction at pc into the set before it.
func (c *Code) stepBack(running Set, live []Set, pc int) {
	in := &c.Instrs[pc]
	if in.Writes() {
		running.Remove(int(in.Dest))
	}
	// An overflow or an exception leaves the result unwritten.
	if in.Op == Checked {
		running.Union(live[in.Target])
	} else if handler := c.Handler(pc); handler >= 0 {
		running.Union(live[handler])
	}
	for _, s := range in.Slots {
		if s >= 0 {
			running.Add(int(s))
		}
	}
}

// Kept lists the slots that a Coroutine must keep to go on at pc, which is 0 or follows a yield:
// those that are live, other than %r0 and the result of the yield.
func (c *Code) Kept(pc int) []Slot {
	if c.kept == nil {
		c.kept = make([][]Slot, len(c.Instrs))
	}
	if c.kept[pc] == nil {
		c.kept[pc] = c.listKept(pc)
	}
	return c.kept[pc]
}

func (c *Code) listKept(pc int) []Slot {
	slots := []Slot{}
	for s := range c.Live(pc).All() {
		if s > 0 && (pc == 0 || Slot(s) != c.Instrs[pc-1].Dest || c.Live(c.Handler(pc-1)).Has(s)) {
			slots = append(slots, Slot(s))
		}
	}
	return slots
}

// Places numbers the slots that are ever Kept, from 0 to n. It gives -1 for the others.
func (c *Code) Places() (bySlot []int, n int) {
	if c.places == nil {
		c.places = slices.Repeat([]int{-1}, c.NumSlots()+1)
		for pc := range c.Instrs {
			if pc > 0 && c.Instrs[pc-1].Op != Yield {
				continue
			}
			for _, slot := range c.Kept(pc) {
				if c.places[slot] < 0 {
					c.places[slot], n = n, n+1
				}
			}
		}
		c.places[c.NumSlots()] = n
	}
	return c.places, c.places[len(c.places)-1]
}
