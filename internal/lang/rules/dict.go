package rules

import (
	"cmp"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Native code finds and adds the keys that fit in a word, and tuples of such keys, just as value.Dict does. Go removes them, and grows the table.

// A search is the outcome of looking for a key.
type search struct {
	found ir.Ref
	entry tracer.Pointer

	dict       tracer.Pointer
	word, kind ir.Ref
	end        ir.Ref // where it ended, modulo the number of slots
}

// A cachedSearch is reused, as in d[k] += 1, until a call or a loop comes between.
type cachedSearch struct {
	search
	epoch    int
	operands []val
}

func (c *cachedSearch) serves(r recorder, operands []val) bool {
	return c.epoch == r.Epoch() && slices.EqualFunc(c.operands, operands, func(a, b val) bool { return a == b || a.Same(b) })
}

// identity returns the address of an instance that is keyed by it, under guards.
func (r recorder) identity(v val) (ir.Ref, bool) {
	if o, ok := r.instance(v); !ok || !o.layout.Type.IsKeyedByIdentity() {
		return 0, false
	}
	r.Force(v)
	return r.Bitcast(v.Word, ir.I64), true
}

// plainKey returns the built-in value that stands for v as a key, such as the tuple in a named tuple, or else v.
func (r recorder) plainKey(v val) val {
	if o, ok := r.instance(v); ok && o.class().LeavesToNative("__hash__") {
		return cmp.Or(o.unwrapped("__eq__"), v)
	}
	return v
}

// findText(dict, key) gives the position of a string that is too long for a word.
var findText = &jitcode.Func{Name: "find_key", Reach: jitcode.Operands, Call: func(c *jitcode.Call) jitcode.Value {
	return jitcode.IntValue(int64(c.R[0].(*value.Dict).PositionOfText(&host.StateOf(c.M).Run, c.R[1].(string))))
}}

func (r recorder) searchText(container, key val) search {
	r.Because("the key is a string of over 16 bytes")
	at := r.Query(findText, listMemory, jitcode.Int, container, key).Word
	entries := r.Read(ir.U64, r.GuardClass(container), value.EntriesOffset, listMemory)
	return search{found: r.Op(ir.Le, r.Int(0), at), entry: tracer.Pointer{Base: entries, Index: r.Op(ir.Mul, at, r.Int(int(value.EntryStride)))}}
}

// wordKey returns the word and the kind of a subscript, as I64s, under guards.
func (r recorder) wordKey(indices []val) (word, kind ir.Ref, ok bool) {
	if len(indices) == 1 {
		if word, ok = r.identity(indices[0]); ok {
			return word, r.Int(value.IdentityKey), true
		}
		if t, ok := r.object(indices[0]).(*value.Type); ok && value.TypeOf(t).IsKeyedByIdentity() && (t.Class == nil || r.class(indices[0]) != nil) {
			r.Constant(indices[0])
			return r.Bitcast(r.Ref(t).Word, ir.I64), r.Int(value.IdentityKey), true
		}
		indices = []val{r.plainKey(indices[0])}
		if word, ok = r.index(indices[0]); ok {
			return word, r.Int(value.IntKey), true
		} else if n, ok := r.number(indices[0]); ok && (n.DType == dtype.Float64 || n.DType == dtype.Bool) {
			return r.numberKey(n)
		} else if _, ok := r.object(indices[0]).(string); ok {
			return r.Bitcast(r.head(indices[0]), ir.I64), r.Op(ir.Add, r.bytes(indices[0]).length, r.Int(value.TextKey)), r.isShort(indices[0], value.MaxKeyText)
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

// numberKey is wordKey for a float or a bool.
func (r recorder) numberKey(n number) (word, kind ir.Ref, ok bool) {
	if n.DType == dtype.Bool {
		return r.Convert(n.Re, ir.I64), r.Int(value.IntKey), true
	} else if !r.Holds(r.Op(ir.Lt, r.Op(ir.Abs, n.Re), r.Float(1<<62))) {
		return 0, 0, false
	}
	whole := r.Convert(n.Re, ir.I64)
	isWhole := r.Op(ir.Eq, r.Convert(whole, ir.F64), n.Re)
	return r.Op(ir.Select, isWhole, whole, r.Bitcast(n.Re, ir.I64)), r.Op(ir.Select, isWhole, r.Int(value.IntKey), r.Int(value.FloatKey)), true
}

// search looks for a key, if the container is a dict.
func (r recorder) search(container val, indices []val) (s search, ok bool) {
	if _, isDict := r.object(container).(*value.Dict); !isDict || !r.Native() {
		return s, false
	}
	last, operands := &r.lastSearch, append([]val{container}, indices...)
	if r.known != nil {
		if !r.isReadyForKey(container) {
			return s, false
		}
		s = r.probeByHash(container, r.known.hash)
		return s, !r.Holds(s.found) || r.isKnown(s.entry, value.EntryKeyOffset)
	} else if last.serves(r, operands) {
		return last.search, true
	}
	dict := r.GuardClass(container)
	if r.Holds(r.Read(ir.Bool, dict, value.ByHashOffset, listMemory)) {
		r.Because("the dict has met a key with its own __eq__")
		return s, false
	}
	word, kind, ok := r.wordKey(indices)
	_, isText := r.object(indices[0]).(string)
	if isText = isText && len(indices) == 1; !ok && isText && !r.isShort(indices[0], value.MaxShortText) {
		s = r.searchText(container, indices[0])
		*last = cachedSearch{s, r.Epoch(), operands}
		return s, true
	}
	// A key that fits in a word is known by that, and any other first by its hash.
	var hash ir.Ref
	var long val
	if ok {
		hash = r.scramble(word)
	} else if long = indices[0]; !isText {
		long = r.tupleKey(indices)
	}
	if long != nil {
		hash, ok = r.scatter(long, maxCompared)
		word, kind = hash, r.Int(0)
	}
	if !ok || r.Holds(r.Op(ir.Eq, r.Read(ir.I64, dict, value.SlotsOffset+lengthOffset, listMemory), r.Int(0))) {
		return s, false
	}
	s = r.probeDict(dict, hash, word, kind)
	if long != nil && r.Holds(s.found) {
		if equal, ok := r.equalItems(r.Load(s.entry, value.EntryKeyOffset, listMemory), long, maxCompared); !ok || !r.Holds(equal) {
			return s, false
		}
	}
	*last = cachedSearch{s, r.Epoch(), operands}
	return s, true
}

// probeDict finds the first entry with a word and a kind, in a dict that has slots.
func (r recorder) probeDict(dict tracer.Pointer, hash, word, kind ir.Ref) (s search) {
	size, zero, one := r.Read(ir.I64, dict, value.SlotsOffset+lengthOffset, listMemory), r.Int(0), r.Int(1)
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
		at := r.While([]ir.Ref{hash}, misses, func(v []ir.Ref) []ir.Ref { return []ir.Ref{r.Op(ir.Add, v[0], one)} })
		slot, entry := look(at[0])
		s = search{r.Op(ir.Ne, slot, zero), entry, dict, word, kind, at[0]}
	})
	return s
}

// tupleKey returns a subscript if it is a tuple, or nil. It takes a pair only if that cannot fit in a word.
func (r recorder) tupleKey(indices []val) val {
	key := r.key(indices)
	if key == nil {
		return nil
	}
	key = r.plainKey(key)
	items := r.smallTuple(key)
	if items == nil || len(items) == 2 && r.isNumber(r.plainKey(items[0])) && r.isNumber(r.plainKey(items[1])) {
		return nil
	}
	return key
}

// scatter follows the function of that name in package value, under guards.
func (r recorder) scatter(v val, depth int) (ir.Ref, bool) {
	if address, ok := r.identity(v); ok {
		return r.scramble(address), true
	}
	v = r.plainKey(v)
	if n, ok := r.index(v); ok {
		return r.scramble(n), true
	} else if _, ok := r.object(v).(string); ok {
		h := r.scramble(r.Op(ir.Add, r.scramble(r.head(v)), r.Bitcast(r.tail(v), ir.I64)))
		return r.Op(ir.Add, h, r.bytes(v).length), r.isShort(v, value.MaxShortText)
	}
	items := r.smallTuple(v)
	if items == nil || depth == 0 {
		return 0, false
	}
	h := r.Int(len(items))
	for _, item := range items {
		own, ok := r.scatter(item, depth-1)
		if !ok {
			return 0, false
		}
		h = r.Op(ir.Add, r.scramble(h), own)
	}
	return h, true
}

func (r recorder) scramble(word ir.Ref) ir.Ref {
	seed, multiplier := value.Scrambler()
	x, y := r.Op(ir.Xor, r.Bitcast(word, ir.U64), r.Const(ir.U64, seed)), r.Const(ir.U64, multiplier)
	return r.Bitcast(r.Op(ir.Xor, r.Op(ir.MulHi, x, y), r.Op(ir.Mul, x, y)), ir.I64)
}

// dictItem returns the value of a key, or missing, or nil.
func (r recorder) dictItem(dict val, indices []val, missing val) val {
	if keys := keysOf(dict); keys != nil && len(indices) == 1 && r.IsConstant(indices[0]) && isAtom(r.Object(indices[0])) {
		if i := keys.Position(r.run, r.Object(indices[0])); i >= 0 {
			return dict.Fields[i]
		}
		return missing
	} else if keys != nil {
		r.Force(dict)
	}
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
	if r.storeInDict(dict, indices, item) != nil {
		return dict
	}
	return r.call(r.unlessHooked(writesElements|1<<listMemory, indices...))
}

func (r recorder) storeInDict(dict val, indices []val, item val) val {
	s, ok := r.search(dict, indices)
	if !ok || !r.areComputed([]val{item}) {
		return nil
	} else if !r.Holds(s.found) {
		return r.insert(s, r.key(indices), item)
	} else if item = r.storable(item); item != nil {
		r.Store(s.entry, value.EntryValueOffset, item, listMemory)
	}
	return item
}

func (r recorder) setDefault(dict, key, item val) val {
	s, ok := r.search(dict, []val{key})
	if !ok || !r.areComputed([]val{item}) {
		return nil
	} else if !r.Holds(s.found) {
		return r.insert(s, key, item)
	}
	return r.Load(s.entry, value.EntryValueOffset, listMemory)
}

// dictHasRoom reports, under a guard, whether a dict can take a key as it is.
func (r recorder) dictHasRoom(dict tracer.Pointer) bool {
	read := func(offset uintptr) ir.Ref { return r.Read(ir.I64, dict, offset, listMemory) }
	n := read(value.EntriesOffset + lengthOffset)
	used := r.Op(ir.Max, read(value.FilledOffset), n)
	if r.Holds(r.Op(ir.And, r.Op(ir.Lt, r.Op(ir.Add, used, used), read(value.SlotsOffset+lengthOffset)), r.Op(ir.Lt, n, read(value.EntriesOffset+capacityOffset)))) {
		return true
	}
	r.Because("the dict must grow")
	return false
}

// insert adds a key that a search has not found, if there is room, and returns its item.
func (r recorder) insert(s search, key, item val) val {
	if s.word == 0 {
		return nil
	}
	read := func(offset uintptr) ir.Ref { return r.Read(ir.I64, s.dict, offset, listMemory) }
	n, size := read(value.EntriesOffset+lengthOffset), read(value.SlotsOffset+lengthOffset)
	if !r.dictHasRoom(s.dict) {
		return nil
	}
	if item = r.storable(item); item == nil || key == nil {
		return nil
	} else if key = r.storable(key); key == nil {
		return nil
	}
	entry := tracer.Pointer{Base: r.Read(ir.U64, s.dict, value.EntriesOffset, listMemory), Index: r.Op(ir.Mul, n, r.Int(int(value.EntryStride)))}
	slot := tracer.Pointer{Base: r.Read(ir.U64, s.dict, value.SlotsOffset, listMemory), Index: r.Op(ir.Mul, r.Op(ir.And, s.end, r.Op(ir.Sub, size, r.Int(1))), r.Int(4))}
	r.Store(entry, value.EntryKeyOffset, key, listMemory)
	r.Store(entry, value.EntryValueOffset, item, listMemory)
	r.Write(entry, value.EntryWordOffset, s.word, listMemory)
	r.Write(entry, value.EntryKindOffset, r.Convert(s.kind, ir.U8), listMemory)
	r.Write(entry, value.EntryDeletedOffset, r.Bool(false), listMemory)
	r.Write(slot, 0, r.Convert(r.Op(ir.Add, n, r.Int(1)), ir.I32), listMemory)
	for _, counter := range []uintptr{value.EntriesOffset + lengthOffset, value.CountOffset, value.FilledOffset} {
		r.increase(s.dict, counter, r.Int(1))
	}
	return item
}
