package rules

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Native code finds the keys that fit in a word, just as value.Dict does. Go adds and removes them.

// A search is the outcome of looking for a key.
type search struct {
	found ir.Ref
	entry tracer.Pointer
}

// A cachedSearch is reused, as in d[k] += 1, until a call or a loop comes between.
type cachedSearch struct {
	search
	epoch    int
	operands []val
}

// wordKey returns the word and the kind of a subscript, as I64s, under guards.
func (r recorder) wordKey(indices []val) (word, kind ir.Ref, ok bool) {
	if len(indices) == 1 {
		if word, ok = r.index(indices[0]); ok {
			return word, r.Int(value.IntKey), true
		} else if _, ok := r.object(indices[0]).(string); ok {
			return r.textKey(indices[0])
		}
		indices = r.splitIndices(indices)
	}
	if len(indices) != 2 {
		return 0, 0, false
	}
	word = r.Int(0)
	for _, v := range indices {
		x, ok := r.index(v)
		if !ok || !r.Holds(r.Below(r.Op(ir.Add, x, r.Int(1<<31)), r.Int(1<<32))) {
			return 0, 0, false
		}
		word = r.Op(ir.Or, r.Op(ir.Shl, word, r.Int(32)), r.Op(ir.And, x, r.Int(1<<32-1)))
	}
	return word, r.Int(value.PairKey), true
}

func (r recorder) textKey(v val) (word, kind ir.Ref, ok bool) {
	text := r.bytes(v)
	if !r.Holds(r.Op(ir.Le, text.length, r.Int(value.MaxKeyText))) {
		return 0, 0, false
	}
	r.Region(func() {
		more := func(v []ir.Ref) ir.Ref { return r.Op(ir.Lt, v[1], text.length) }
		word = r.While([]ir.Ref{r.Int(0), r.Int(0)}, more, func(v []ir.Ref) []ir.Ref {
			return []ir.Ref{r.Op(ir.Or, r.Op(ir.Shl, v[0], r.Int(8)), text.item(v[1], 0).Parts[0]), r.Op(ir.Add, v[1], r.Int(1))}
		})[0]
	})
	return word, r.Op(ir.Add, text.length, r.Int(value.TextKey)), true
}

// search looks for a key, if the container is a dict.
func (r recorder) search(container val, indices []val) (s search, ok bool) {
	if _, isDict := r.object(container).(*value.Dict); !isDict || !r.Native() {
		return s, false
	}
	last, operands := &r.lastSearch, append([]val{container}, indices...)
	if last.epoch == r.Epoch() && slices.EqualFunc(last.operands, operands, val.Same) {
		return last.search, true
	}
	dict := r.GuardClass(container)
	word, kind, ok := r.wordKey(indices)
	size, zero, one := r.Read(ir.I64, dict, value.SlotsOffset+lengthOffset, listMemory), r.Int(0), r.Int(1)
	if !ok || r.Holds(r.Op(ir.Eq, size, zero)) {
		return s, false
	}
	slots, entries := r.Read(ir.U64, dict, value.SlotsOffset, listMemory), r.Read(ir.U64, dict, value.EntriesOffset, listMemory)
	// A slot without an entry gives the first, which is there to be read.
	look := func(at ir.Ref) (slot ir.Ref, entry tracer.Pointer) {
		index := r.Op(ir.Mul, r.Op(ir.And, at, r.Op(ir.Sub, size, one)), r.Int(4))
		slot = r.Convert(r.Read(ir.I32, tracer.Pointer{Base: slots, Index: index}, 0, listMemory), ir.I64)
		return slot, tracer.Pointer{Base: entries, Index: r.Op(ir.Mul, r.Op(ir.Max, r.Op(ir.Sub, slot, one), zero), r.Int(int(value.EntryStride)))}
	}
	misses := func(v []ir.Ref) ir.Ref {
		slot, entry := look(v[0])
		difference := r.Op(ir.Or, r.Op(ir.Xor, r.Read(ir.I64, entry, value.EntryWordOffset, listMemory), word),
			r.Op(ir.Xor, r.Convert(r.Read(ir.U8, entry, value.EntryKindOffset, listMemory), ir.I64), kind))
		return r.Op(ir.Or, r.Op(ir.Lt, slot, zero), r.Op(ir.And, r.Op(ir.Lt, zero, slot), r.Op(ir.Ne, difference, zero)))
	}
	r.Region(func() {
		at := r.While([]ir.Ref{r.scramble(word)}, misses, func(v []ir.Ref) []ir.Ref { return []ir.Ref{r.Op(ir.Add, v[0], one)} })
		slot, entry := look(at[0])
		s = search{r.Op(ir.Ne, slot, zero), entry}
	})
	*last = cachedSearch{s, r.Epoch(), operands}
	return s, true
}

func (r recorder) scramble(word ir.Ref) ir.Ref {
	seed, multiplier := value.Scrambler()
	x, y := r.Op(ir.Xor, r.Bitcast(word, ir.U64), r.Const(ir.U64, seed)), r.Const(ir.U64, multiplier)
	return r.Bitcast(r.Op(ir.Xor, r.Op(ir.MulHi, x, y), r.Op(ir.Mul, x, y)), ir.I64)
}

// dictItem returns the value of a key, or missing, or nil.
func (r recorder) dictItem(dict val, indices []val, missing val) val {
	s, ok := r.search(dict, indices)
	if !ok {
		return nil
	} else if !r.Holds(s.found) {
		return missing
	}
	return r.Load(s.entry, value.EntryValueOffset, listMemory)
}

func (r recorder) setDictItem(dict val, indices []val, item val) val {
	r.GuardClass(dict)
	if stored := r.storable(item); stored != nil && r.areComputed([]val{item}) {
		if s, ok := r.search(dict, indices); ok && r.Holds(s.found) {
			r.Store(s.entry, value.EntryValueOffset, stored, listMemory)
			return dict
		}
	}
	return r.call(r.unlessHooked(writesElements|1<<listMemory, r.args[2:]...))
}
