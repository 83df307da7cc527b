package rules

import (
	"math"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// An iteratorKind is an iterator of Go's that is a source and a few ints. A virtual one has
// those as its fields, and a real one at these offsets.
type iteratorKind struct {
	*tracer.VirtualType
	sample any
	source func(r recorder, p tracer.Pointer) val
	ints   []uintptr
	next   func(it iterator) val // gives jitcode.Unbound at the end
}

func newIteratorKind(kind *iteratorKind, build func(source any, n func(i int) int) any) *iteratorKind {
	kind.VirtualType = &tracer.VirtualType{Name: "iterator", Identity: true, Data: kind, Make: func(f []jitcode.Value) any {
		return build(f[0].Ref, func(i int) int { return int(f[1+i].Int()) })
	}}
	return kind
}

// The ints of an iterator over a dict. One over a set has the first two, and the others only the first.
const (
	iteratorIndex = iota
	iteratorSize
	iteratorStep
	iteratorPart
)

var (
	dictIterator = newIteratorKind(&iteratorKind{
		sample: (*value.DictIter)(nil), next: iterator.nextInDict,
		source: func(r recorder, p tracer.Pointer) val { return r.dictAt(p, unsafe.Offsetof(value.DictIter{}.Dict)) },
		ints: []uintptr{
			unsafe.Offsetof(value.DictIter{}.Index), unsafe.Offsetof(value.DictIter{}.Size),
			unsafe.Offsetof(value.DictIter{}.Step), unsafe.Offsetof(value.DictIter{}.Part),
		},
	}, func(dict any, n func(int) int) any {
		return &value.DictIter{Dict: dict.(*value.Dict), Index: n(iteratorIndex), Step: n(iteratorStep), Size: n(iteratorSize), Part: value.DictPart(n(iteratorPart))}
	})
	sequenceIterator = newIteratorKind(&iteratorKind{
		sample: (*value.SeqIter)(nil), next: iterator.nextInSequence, ints: []uintptr{unsafe.Offsetof(value.SeqIter{}.Index)},
		source: func(r recorder, p tracer.Pointer) val {
			return r.ReadRef(p, unsafe.Offsetof(value.SeqIter{}.Seq), ir.Immutable)
		},
	}, func(sequence any, n func(int) int) any { return &value.SeqIter{Seq: sequence, Index: n(iteratorIndex)} })
	reverseIterator = newIteratorKind(&iteratorKind{
		sample: (*value.Reversed)(nil), next: iterator.nextInReverse, ints: []uintptr{unsafe.Offsetof(value.Reversed{}.Left)},
		source: func(r recorder, p tracer.Pointer) val {
			return r.ReadRef(p, unsafe.Offsetof(value.Reversed{}.Seq), ir.Immutable)
		},
	}, func(sequence any, n func(int) int) any { return &value.Reversed{Seq: sequence, Left: n(iteratorIndex)} })

	setIterator = newIteratorKind(&iteratorKind{
		sample: (*value.SetIter)(nil), next: iterator.nextInSet, ints: []uintptr{unsafe.Offsetof(value.SetIter{}.Index), unsafe.Offsetof(value.SetIter{}.Size)},
		source: func(r recorder, p tracer.Pointer) val {
			return r.RefTo(r.Read(ir.U64, p, unsafe.Offsetof(value.SetIter{}.Set), ir.Immutable), (*value.Set)(nil))
		},
	}, func(set any, n func(int) int) any {
		return &value.SetIter{Set: set.(*value.Set), Index: n(iteratorIndex), Size: n(iteratorSize)}
	})

	// dictView has the dict and the part as its fields.
	dictView = &tracer.VirtualType{Name: "dict view", Identity: true, Make: func(f []jitcode.Value) any {
		return &value.DictView{Dict: f[0].Ref.(*value.Dict), Part: value.DictPart(f[1].Int())}
	}}

	iteratorMemory = memoryOfField("state of an iterator")
)

func (r recorder) dictAt(p tracer.Pointer, offset uintptr) val {
	return r.RefTo(r.Read(ir.U64, p, offset, ir.Immutable), (*value.Dict)(nil))
}

func (kind *iteratorKind) start(source val, ints ...ir.Ref) val {
	fields := []val{source}
	for _, x := range ints {
		fields = append(fields, tracer.Scalar(x))
	}
	return tracer.Virtual(kind.VirtualType, fields...)
}

// An iterator is a real or a virtual one, opened.
type iterator struct {
	recorder
	kind   *iteratorKind
	self   val
	at     tracer.Pointer // of a real one
	source val
}

func (r recorder) iterator(v val) (it iterator, ok bool) {
	for _, kind := range []*iteratorKind{dictIterator, sequenceIterator, reverseIterator, setIterator} {
		if v.Type == kind.VirtualType {
			return iterator{recorder: r, kind: kind, self: v, source: v.Fields[0]}, true
		} else if jitcode.WordsOf(r.object(v)).Type == jitcode.WordsOf(kind.sample).Type {
			p := r.GuardClass(v)
			return iterator{r, kind, v, p, kind.source(r, p)}, true
		}
	}
	return it, false
}

func (it iterator) get(i int) ir.Ref {
	if it.self.IsVirtual() {
		return it.self.Fields[1+i].Word
	}
	return it.Read(ir.I64, it.at, it.kind.ints[i], iteratorMemory)
}

// set is an effect, so no guard may follow it.
func (it iterator) set(i int, x ir.Ref) {
	if !it.self.IsVirtual() {
		it.Write(it.at, it.kind.ints[i], x, iteratorMemory)
		return
	}
	changed := *it.self
	changed.Fields = slices.Clone(changed.Fields)
	changed.Fields[1+i] = tracer.Scalar(x)
	it.Replace(it.self, &changed)
}

// isListOrTuple reports whether v is one in this run. It guards nothing.
func (r recorder) isListOrTuple(v val) bool {
	switch r.object(v).(type) {
	case *value.List, value.Tuple:
		return true
	}
	return r.isVirtualSequence(v)
}

// advance gives item i of a list or a tuple, and moves the index on, or to where it ends.
func (it iterator) advance(i, next ir.Ref, end int) val {
	if !it.isListOrTuple(it.source) {
		return nil
	}
	s, _ := it.sequence(it.source)
	inside := it.Below(i, s.length)
	if !it.Holds(inside) {
		it.set(iteratorIndex, it.Int(end))
		return it.Ref(jitcode.Unbound)
	}
	item := s.item(i, inside)
	it.set(iteratorIndex, next)
	return item
}

func (it iterator) nextInSequence() val {
	i := it.get(iteratorIndex)
	return it.advance(i, it.Op(ir.Add, i, it.Int(1)), math.MaxInt)
}

func (it iterator) nextInReverse() val {
	i := it.Op(ir.Sub, it.get(iteratorIndex), it.Int(1))
	return it.advance(i, i, 0)
}

func (it iterator) nextInDict() val {
	r, dict, one := it.recorder, it.GuardClass(it.source), it.Int(1)
	if !r.Holds(r.Op(ir.Eq, it.get(iteratorStep), one)) || !r.Holds(r.Op(ir.Eq, it.get(iteratorSize), r.Read(ir.I64, dict, value.CountOffset, listMemory))) {
		return nil
	}
	part := it.get(iteratorPart)
	r.GuardValue(part)
	entries, n := r.Read(ir.U64, dict, value.EntriesOffset, listMemory), r.Read(ir.I64, dict, value.EntriesOffset+lengthOffset, listMemory)
	at := func(i ir.Ref) tracer.Pointer {
		return tracer.Pointer{Base: entries, Index: r.Op(ir.Mul, i, r.Int(int(value.EntryStride)))}
	}
	isDeleted := func(v []ir.Ref) ir.Ref { return r.Read(ir.Bool, at(v[0]), value.EntryDeletedOffset, listMemory) }
	i := []ir.Ref{it.get(iteratorIndex)}
	if !r.Holds(r.Below(i[0], n)) {
		it.set(iteratorStep, r.Int(0))
		return r.Ref(jitcode.Unbound)
	} else if r.Holds(isDeleted(i)) { // the last entry never is
		r.Region(func() {
			i = r.While(i, isDeleted, func(v []ir.Ref) []ir.Ref { return []ir.Ref{r.Op(ir.Add, v[0], one)} })
		})
	}
	var item val
	switch value.DictPart(r.Bits(part)) {
	case value.DictKeys:
		item = r.Load(at(i[0]), value.EntryKeyOffset, listMemory)
	case value.DictValues:
		item = r.Load(at(i[0]), value.EntryValueOffset, listMemory)
	default:
		item = makeTuple(r, []val{r.Load(at(i[0]), value.EntryKeyOffset, listMemory), r.Load(at(i[0]), value.EntryValueOffset, listMemory)})
	}
	it.set(iteratorIndex, r.Op(ir.Add, i[0], one))
	return item
}

func (it iterator) nextInSet() val {
	r, set := it.recorder, it.GuardClass(it.source)
	slots, n := r.Read(ir.U64, set, value.SetSlotsOffset, listMemory), r.Read(ir.I64, set, value.SetSlotsOffset+lengthOffset, listMemory)
	if !r.Holds(r.Op(ir.Eq, it.get(iteratorSize), r.Read(ir.I64, set, value.SetCountOffset, listMemory))) {
		return nil
	}
	i, last := []ir.Ref{it.get(iteratorIndex)}, r.Op(ir.Sub, n, r.Int(1))
	if !r.Holds(r.Below(i[0], n)) {
		return r.Ref(jitcode.Unbound)
	}
	at := func(i ir.Ref) tracer.Pointer {
		return tracer.Pointer{Base: slots, Index: r.Op(ir.Mul, i, r.Int(int(value.SetSlotStride)))}
	}
	isLive := func(i ir.Ref) ir.Ref { return r.Read(ir.Bool, at(i), value.SetLiveOffset, listMemory) }
	r.Region(func() {
		i = r.While(i, func(v []ir.Ref) ir.Ref { return r.Op(ir.And, r.Op(ir.Lt, v[0], last), r.Op(ir.Not, isLive(v[0]))) },
			func(v []ir.Ref) []ir.Ref { return []ir.Ref{r.Op(ir.Add, v[0], r.Int(1))} })
	})
	if !r.Holds(isLive(i[0])) {
		return r.Ref(jitcode.Unbound)
	}
	item := r.Load(at(i[0]), 0, listMemory)
	it.set(iteratorIndex, r.Op(ir.Add, i[0], r.Int(1)))
	return item
}

// viewOf is dict.keys(), values() or items().
func (r recorder) viewOf(dict val, name string) val {
	part := slices.Index([]string{value.DictKeys: "keys", value.DictValues: "values", value.DictItems: "items"}, name)
	if part < 0 {
		return nil
	}
	r.GuardClass(dict)
	return tracer.Virtual(dictView, dict, tracer.Scalar(r.Int(part)))
}

// iterate is iter(v), for a dict, a view of one, a set, a list, a tuple or an iterator.
func (r recorder) iterate(v val) val {
	if keysOf(v) != nil {
		r.Force(v)
	}
	part := r.Int(int(value.DictKeys))
	if _, isDict := r.object(v).(*value.Dict); v.Type == dictView {
		v, part = v.Fields[0], v.Fields[1].Word
	} else if _, ok := r.iterator(v); ok || r.isGenerator(v) {
		return r.sameClass(v)
	} else if r.isListOrTuple(v) {
		return sequenceIterator.start(r.sameClass(v), r.Int(0))
	} else if _, isSet := r.object(v).(*value.Set); isSet {
		n, _ := r.size(v)
		return setIterator.start(v, r.Int(0), n)
	} else if !isDict {
		return nil
	}
	read := func(offset uintptr) ir.Ref { return r.Read(ir.I64, r.GuardClass(v), offset, listMemory) }
	return dictIterator.start(v, read(value.FirstOffset), read(value.CountOffset), r.Int(1), part)
}

// sameClass returns v, under a guard on its Go type if it is real.
func (r recorder) sameClass(v val) val {
	if !v.IsVirtual() {
		r.GuardClass(v)
	}
	return v
}

func iterRule(r recorder, args []val) val {
	if len(args) != 1 {
		return nil
	}
	return r.iterate(args[0])
}

// reverse is reversed(v), for a list or a tuple.
func (r recorder) reverse(v val) val {
	if !r.isListOrTuple(v) {
		return nil
	}
	n, _ := r.size(v)
	return reverseIterator.start(v, n)
}
