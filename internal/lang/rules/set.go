package rules

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Native code finds, adds and removes ints, short strings, instances and tuples of them, just as value.Set does.

// hash follows value.Hash, under guards.
func (r recorder) hash(v val, depth int) (ir.Ref, bool) {
	if address, ok := r.identity(v); ok {
		return r.Bitcast(r.scramble(address), ir.U64), true
	}
	v = r.plainKey(v)
	if n, ok := r.index(v); ok {
		h := r.Op(ir.Add, n, r.Op(ir.Neg, r.Convert(r.Op(ir.Eq, n, r.Int(-1)), ir.I64)))
		return r.Bitcast(h, ir.U64), r.Holds(r.Below(r.Op(ir.Add, n, r.Int(1<<60)), r.Int(1<<61)))
	} else if _, ok := r.object(v).(string); ok {
		h := r.mixHash(r.mixHash(r.Bitcast(r.bytes(v).length, ir.U64), r.head(v)), r.tail(v))
		return r.Op(ir.Xor, h, r.Op(ir.Shr, h, r.word(32))), r.isShort(v, value.MaxShortText)
	}
	items, state := r.smallTuple(v), r.word(value.TupleStart)
	if items == nil || depth == 0 {
		return 0, false
	}
	for _, item := range items {
		h, ok := r.hash(item, depth-1)
		if !ok {
			return 0, false
		}
		state = r.mixHash(state, h)
	}
	return r.Op(ir.Add, state, r.word(uint64(len(items))^value.TupleEnd)), true
}

func (r recorder) mixHash(state, h ir.Ref) ir.Ref {
	h = r.Op(ir.Add, state, r.Op(ir.Mul, h, r.word(value.TupleInner)))
	return r.Op(ir.Mul, r.Op(ir.Or, r.Op(ir.Shl, h, r.word(31)), r.Op(ir.Shr, h, r.word(33))), r.word(value.TupleOuter))
}

// hashRule is hash(x).
func hashRule(r recorder, args []val) val {
	if len(args) == 1 && r.mapOf(args[0]) == nil {
		if h, ok := r.hash(args[0], maxCompared); ok {
			return boxInt(r.Bitcast(h, ir.I64))
		}
	}
	return nil
}

// A setSearch has found an item's slot or, if it is absent, the one that would take it.
type setSearch struct {
	recorder
	set, slot tracer.Pointer
	hash      ir.Ref
	size      ir.Ref // in slots
	found     bool
}

func (r recorder) searchSet(set, item val) (s setSearch, ok bool) {
	if _, isSet := r.object(set).(*value.Set); !isSet || !r.Native() {
		return s, false
	}
	var hash ir.Ref
	if r.known != nil {
		hash, ok = r.Bitcast(r.known.hash, ir.U64), true
	} else {
		hash, ok = r.hash(item, maxCompared)
	}
	if !ok || r.Holds(r.Op(ir.Eq, r.Read(ir.I64, r.GuardClass(set), value.SetSlotsOffset+lengthOffset, listMemory), r.Int(0))) {
		return s, false
	}
	if s = r.probeSet(set, hash); !s.found || r.known != nil {
		return s, !s.found || r.isKnown(s.slot, 0)
	}
	equal, ok := r.equalItems(r.Load(s.slot, 0, listMemory), item, maxCompared)
	return s, ok && r.Holds(equal)
}

// probeSet finds the first item with a hash, under a guard, in a set that has slots.
func (r recorder) probeSet(set val, hash ir.Ref) setSearch {
	s := setSearch{recorder: r, set: r.GuardClass(set), hash: hash}
	s.size = r.Read(ir.I64, s.set, value.SetSlotsOffset+lengthOffset, listMemory)
	slots := r.Read(ir.U64, s.set, value.SetSlotsOffset, listMemory)
	at := func(k ir.Ref) tracer.Pointer {
		return tracer.Pointer{Base: slots, Index: r.Op(ir.Mul, k, r.Int(int(value.SetSlotStride)))}
	}
	last, vacated := s.probe(at)
	if s.slot, s.found = at(last), r.Holds(r.Read(ir.Bool, at(last), value.SetOccupiedOffset, listMemory)); !s.found {
		s.slot = at(r.Op(ir.Select, r.Op(ir.Lt, vacated, r.Int(0)), last, vacated))
	}
	return s
}

// setHasRoom reports, under a guard, whether a set can take an item as it is.
func (r recorder) setHasRoom(set tracer.Pointer) bool {
	filled, size := r.Read(ir.I64, set, value.SetFilledOffset, listMemory), r.Read(ir.I64, set, value.SetSlotsOffset+lengthOffset, listMemory)
	if r.Holds(r.Op(ir.Lt, r.Op(ir.Mul, r.Op(ir.Add, filled, r.Int(1)), r.Int(5)), r.Op(ir.Mul, r.Op(ir.Sub, size, r.Int(1)), r.Int(3)))) {
		return true
	}
	r.Because("the set must grow")
	return false
}

// probe returns the first slot that is vacant or has the hash, and the last vacated one before it, or -1.
func (s setSearch) probe(at func(ir.Ref) tracer.Pointer) (last, vacated ir.Ref) {
	const slot, start, perturb, free = 0, 1, 2, 3
	r, mask := s.recorder, s.Op(ir.Sub, s.size, s.Int(1))
	first := r.Op(ir.And, r.Bitcast(s.hash, ir.I64), mask)
	isLive := func(k ir.Ref) ir.Ref { return r.Read(ir.Bool, at(k), value.SetLiveOffset, listMemory) }
	r.Region(func() {
		end := r.While([]ir.Ref{first, first, s.hash, r.Int(-1)}, func(v []ir.Ref) ir.Ref {
			matches := r.Op(ir.And, isLive(v[slot]), r.Op(ir.Eq, r.Read(ir.U64, at(v[slot]), value.SetHashOffset, listMemory), s.hash))
			return r.Op(ir.And, r.Read(ir.Bool, at(v[slot]), value.SetOccupiedOffset, listMemory), r.Op(ir.Not, matches))
		}, func(v []ir.Ref) []ir.Ref {
			runEnd := r.Op(ir.Add, v[start], r.Int(value.LinearProbes))
			stays := r.Op(ir.And, r.Op(ir.Le, runEnd, mask), r.Op(ir.Lt, v[slot], runEnd))
			shifted := r.Op(ir.Shr, v[perturb], r.Const(ir.U64, 5))
			jump := r.Op(ir.And, r.Op(ir.Add, r.Op(ir.Mul, v[start], r.Int(5)), r.Op(ir.Add, r.Bitcast(shifted, ir.I64), r.Int(1))), mask)
			return []ir.Ref{
				r.Op(ir.Select, stays, r.Op(ir.Add, v[slot], r.Int(1)), jump), r.Op(ir.Select, stays, v[start], jump),
				r.Op(ir.Select, stays, v[perturb], shifted), r.Op(ir.Select, isLive(v[slot]), v[free], v[slot]),
			}
		})
		last, vacated = end[slot], end[free]
	})
	return last, vacated
}

func (r recorder) increase(p tracer.Pointer, offset uintptr, by ir.Ref) {
	r.Write(p, offset, r.Op(ir.Add, r.Read(ir.I64, p, offset, listMemory), by), listMemory)
}

func (s setSearch) put(item val, hash ir.Ref, live bool) {
	s.Store(s.slot, 0, item, listMemory)
	s.Write(s.slot, value.SetHashOffset, hash, listMemory)
	s.Write(s.slot, value.SetLiveOffset, s.Bool(live), listMemory)
}

// setMethod is add, discard or remove. It leaves the growing of a table to Go.
func (r recorder) setMethod(set val, name string, item val) val {
	if name != "add" && name != "discard" && name != "remove" {
		return nil
	}
	s, ok := r.searchSet(set, item)
	switch {
	case !ok || r.Holds(r.Read(ir.Bool, s.set, value.SetFrozenOffset, ir.Immutable)) || name == "remove" && !s.found:
		return nil
	case s.found && name != "add":
		s.put(r.Ref(nil), r.Int(0), false)
		r.increase(s.set, value.SetCountOffset, r.Int(-1))
	case !s.found && name == "add":
		if !r.setHasRoom(s.set) {
			return nil
		} else if item = r.storable(item); item == nil {
			return nil
		}
		s.put(item, s.hash, true)
		r.increase(s.set, value.SetFilledOffset, r.Convert(r.Op(ir.Not, r.Read(ir.Bool, s.slot, value.SetOccupiedOffset, listMemory)), ir.I64))
		r.Write(s.slot, value.SetOccupiedOffset, r.Bool(true), listMemory)
		r.increase(s.set, value.SetCountOffset, r.Int(1))
	}
	return r.Ref(nil)
}

func makeSet(r recorder, items []val) val {
	if r.areInert(items...) {
		return r.within(jitcode.Operands)
	}
	return nil
}

func addToSet(r recorder, args []val) val {
	if v := r.setMethod(args[0], "add", args[1]); v != nil {
		return v
	}
	return r.call(r.unlessHooked(writesElements|1<<listMemory, args[1]))
}
