package rules

import (
	"math/big"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/numjit/numjit/np"
)

// maxVirtualItems is the length of the longest tuple that is kept virtual.
const maxVirtualItems = 16

// object returns the object of a real reference, or nil for a virtual.
func (r recorder) object(v val) any {
	if v.IsVirtual() {
		return nil
	}
	return r.Object(v)
}

// isPlain reports, under a guard, whether v is a value whose use runs no script code,
// and whose updates change nothing but elements.
func (r recorder) isPlain(v val) bool {
	switch r.object(v).(type) {
	case *np.Array, *value.Virtual, value.Scalar, bool, int, uint, *big.Int, float64, complex128, string, value.Slice:
		r.GuardClass(v)
		return true
	}
	return v.Box != nil || r.isArray(v) || v.Type == r.slice || r.Identical(v, r.Ref(nil))
}

func (r recorder) arePlain(values []val) bool {
	return !slices.ContainsFunc(values, func(v val) bool { return !r.isPlain(v) })
}

func makeTuple(r recorder, items []val) val {
	if len(items) > maxVirtualItems {
		return nil
	}
	return tracer.Virtual(r.tuple, slices.Clone(items)...)
}

func makeList(r recorder, items []val) val {
	if len(items) > maxVirtualItems {
		return nil
	}
	return tracer.Virtual(r.list, slices.Clone(items)...)
}

// isVirtualSequence reports whether v is a virtual tuple or list.
func (r recorder) isVirtualSequence(v val) bool { return v.Type == r.tuple || v.Type == r.list }

// isVirtualContainer reports whether v is a virtual list or dict.
func (r recorder) isVirtualContainer(v val) bool {
	return v.Type == r.list || v.Type == r.emptyDict || keysOf(v) != nil
}

func makeSlice(r recorder, parts []val) val {
	if slices.ContainsFunc(parts, func(v val) bool { return !r.isNumber(v) && !r.Identical(v, r.Ref(nil)) }) {
		return nil
	}
	return tracer.Virtual(r.slice, parts...)
}

// A sequence is a tuple, a list, or an array along its first axis.
type sequence struct {
	length ir.Ref
	// item takes a position, and the condition that has shown it to be inside.
	item func(i, inside ir.Ref) val
}

func (r recorder) sequence(v val) (s sequence, ok bool) {
	if r.isVirtualSequence(v) {
		return sequence{r.Int(len(v.Fields)), func(i, _ ir.Ref) val { r.GuardValue(i); return v.Fields[r.Bits(i)] }}, true
	}
	switch r.object(v).(type) {
	case value.Tuple:
		return r.realTuple(v), true
	case *value.NamedTuple:
		return r.goSlice(r.GuardClass(v), unsafe.Offsetof(value.NamedTuple{}.Items)), true
	case *value.List:
		l := r.openList(v)
		return sequence{l.length(), l.item}, true
	case string:
		return r.text(v)
	case value.Bytes:
		return r.bytes(v), true
	case *value.ByteArray:
		s, _ = r.byteArray(v)
		return s, true
	}
	if a, ok := r.array(v); ok && a.Rank() > 0 {
		return sequence{a.Shape[0], func(i, _ ir.Ref) val { return r.arrayItem(a, boxInt(i)) }}, true
	}
	return s, false
}

// goSlice returns the immutable []any that lies at an offset from p.
func (r recorder) goSlice(p tracer.Pointer, offset uintptr) sequence {
	return sequence{r.Read(ir.I64, p, offset+lengthOffset, ir.Immutable), func(i, inside ir.Ref) val {
		items := tracer.Pointer{Base: r.Read(ir.U64, p, offset, ir.Immutable), Index: r.Op(ir.Mul, i, r.Int(value.ItemSize)), Safe: inside}
		return r.ReadRef(items, 0, ir.Immutable)
	}}
}

// items returns the n items of a short sequence, if it has that many.
func (r recorder) items(s sequence, n int) ([]val, bool) {
	fits := r.Op(ir.Eq, s.length, r.Int(n))
	if n > maxVirtualItems || !r.Holds(fits) {
		return nil, false
	}
	all := make([]val, n)
	for i := range all {
		all[i] = s.item(r.Int(i), fits)
	}
	return all, true
}

// splitIndices returns the indices of a subscript, which may come as one tuple.
func (r recorder) splitIndices(indices []val) []val {
	if t, ok := r.object(indices[0]).(value.Tuple); len(indices) == 1 && (ok || indices[0].Type == r.tuple) {
		s, _ := r.sequence(indices[0])
		if all, ok := r.items(s, max(len(t), len(indices[0].Fields))); ok {
			return all
		}
	}
	return indices
}

// subscriptRule is host.GetItem.
func subscriptRule(r recorder, args []val) val {
	if v := getItem(r, args); v != nil {
		return v
	} else if r.IsCaught() {
		if v := r.trySubscript(args[0], args[1:]); v != nil {
			return v
		}
	}
	if len(args) != 2 {
		return nil
	}
	return r.itemInGo(args[0], args[1])
}

func getItem(r recorder, args []val) val {
	if _, ok := r.object(args[0]).(*value.Dict); ok || keysOf(args[0]) != nil {
		return r.dictItem(args[0], args[1:], nil)
	}
	if a, ok := r.array(args[0]); ok {
		return r.arrayItem(a, r.splitIndices(args[1:])...)
	} else if r.isArray(args[0]) {
		return r.recordField(args[0], args[1:])
	}
	if v := r.joinedItems(args[0], args[1:]); v != nil || !r.isNumber(args[1]) {
		return v
	}
	if s, i, inside, ok := r.locate(args[0], args[1:]); ok {
		return s.item(i, inside)
	} else if d, ok := r.deque(args[0]); ok {
		return d.item(args[1:])
	}
	return nil
}

// locate checks a subscript of one integer against a sequence.
func (r recorder) locate(v val, indices []val) (s sequence, i, inside ir.Ref, ok bool) {
	if s, ok = r.sequence(v); !ok || len(indices) != 1 {
		return s, 0, 0, false
	}
	if i, ok = r.index(indices[0]); ok {
		i, inside, ok = r.position(i, s.length)
	}
	return s, i, inside, ok
}

func setItem(r recorder, args []val) val {
	if r.isArray(args[0]) {
		target, indices := args[0], r.splitIndices(args[2:])
		if field := r.recordField(target, args[2:]); field != nil {
			target, indices = field, []val{r.Ref(value.Ellipsis)}
		}
		if v := r.setArrayItem(target, args[1], indices); v != nil {
			return v
		} else if r.areOperands(args) {
			return r.call(writesElements)
		}
	}
	if r.isVirtualContainer(args[0]) {
		r.Force(args[0])
	}
	switch r.object(args[0]).(type) {
	case *value.List:
		if _, i, _, ok := r.locate(args[0], args[2:]); ok && r.areComputed(args[1:2]) {
			return r.setListItem(args[0], i, args[1])
		}
	case *value.Dict:
		return r.setDictItem(args[0], args[2:], args[1])
	case *value.ByteArray:
		return r.setByte(args[0], args[2:], args[1])
	}
	if r.arePlain(args) {
		return r.call(writesElements)
	}
	return nil
}

func deleteItem(r recorder, args []val) val {
	switch r.object(args[0]).(type) {
	case *value.List, *value.Dict:
		r.GuardClass(args[0])
		return r.call(r.unlessHooked(writesElements|1<<listMemory, args[1:]...))
	}
	return nil
}

func unpack(r recorder, args []val) val {
	if s, ok := r.sequence(args[0]); ok {
		if all, ok := r.items(s, int(r.Bits(args[1].Word))); ok {
			return makeTuple(r, all)
		}
	}
	return nil
}

// unpackStar takes a virtual list or a short tuple.
func unpackStar(r recorder, args []val) val {
	items, before, after := r.shortItems(args[0]), int(r.Bits(args[1].Word)), int(r.Bits(args[2].Word))
	if items == nil || len(items) < before+after {
		return nil
	} else if rest := makeList(r, items[before:len(items)-after]); rest != nil {
		return makeTuple(r, slices.Concat(items[:before], []val{rest}, items[len(items)-after:]))
	}
	return nil
}

// shortItems returns the items of a virtual list or a short tuple, under guards, or nil.
func (r recorder) shortItems(v val) []val {
	if v.Type == r.list {
		return append([]val{}, v.Fields...)
	}
	return r.smallTuple(v)
}

func toTuple(r recorder, args []val) val {
	if args[0].Type != r.list {
		return nil
	}
	return makeTuple(r, args[0].Fields)
}

func unpacked(r recorder, args []val) val {
	return getItem(r, []val{args[0], boxInt(args[1].Word)})
}

// size returns the number of items in a built-in container. That of a string is in bytes.
func (r recorder) size(v val) (ir.Ref, bool) {
	switch r.object(v).(type) {
	case value.Tuple, string:
		return r.Read(ir.I64, r.GuardClass(v), lengthOffset, ir.Immutable), true
	case *value.List:
		return r.openList(v).length(), true
	case *value.Dict:
		return r.Read(ir.I64, r.GuardClass(v), value.CountOffset, listMemory), true
	case *value.Set:
		return r.Read(ir.I64, r.GuardClass(v), value.SetCountOffset, listMemory), true
	}
	return r.Int(len(v.Fields)), r.isVirtualSequence(v) || v.Type == r.emptyDict || keysOf(v) != nil
}

func (r recorder) truth(v val) (ir.Ref, bool) {
	if n, ok := r.number(v); ok {
		return r.nonzero(n), true
	}
	if item := r.onlyElement(v); item != nil {
		return r.truth(item)
	} else if n, ok := r.size(v); ok {
		return r.Op(ir.Ne, n, r.Int(0)), true
	} else if d, ok := r.deque(v); ok {
		return r.Op(ir.Ne, d.get(countOffset), r.Int(0)), true
	} else if r.prototypeOf(v) != nil {
		r.sameClass(v)
		return r.Bool(true), true
	}
	return r.Bool(false), r.Identical(v, r.Ref(nil))
}

func truthRule(r recorder, args []val) val {
	if holds, ok := r.truth(args[0]); ok {
		return tracer.Scalar(r.Convert(holds, ir.I64))
	}
	return nil
}

func notRule(r recorder, args []val) val {
	if holds, ok := r.truth(args[0]); ok {
		return boxBool(r.Op(ir.Not, holds))
	}
	return nil
}

// hasIdentity reports, under a guard, whether v is an object that is only the same as itself.
func (r recorder) hasIdentity(v val) bool {
	switch r.object(v).(type) {
	case *value.Instance, *value.Type, *value.List, *value.Dict, *host.Function:
		r.GuardClass(v)
		return true
	}
	return r.mapOf(v) != nil || v.Type == r.list
}

// isRule handles a comparison with None, or with an object that has an identity.
func isRule(r recorder, args []val) val {
	if r.hasIdentity(args[1]) || r.hasIdentity(args[0]) {
		return boxBool(r.Bool(r.Identical(args[0], args[1])))
	} else if x, y := r.Unbox(args[0]), r.Unbox(args[1]); x.Box == boolBox && y.Box == boolBox {
		return r.compare(value.Eq, x.Parts[0], y.Parts[0])
	}
	if none := r.Ref(nil); r.Identical(args[1], none) {
		return boxBool(r.Bool(r.Identical(args[0], none)))
	}
	return nil
}

// isAmong looks for an item in a virtual tuple or list, or in a constant tuple.
func (r recorder) isAmong(item, container val) val {
	all := container.Fields
	if !r.isVirtualSequence(container) {
		if !r.IsConstant(container) {
			return nil
		} else if all = r.smallTuple(container); all == nil {
			return nil
		}
	}
	found := r.Bool(false)
	for _, x := range all {
		equal, ok := r.equalItems(x, item, maxCompared)
		if !ok {
			return nil
		}
		found = r.Op(ir.Or, found, equal)
	}
	return boxBool(found)
}

func (r recorder) isIn(item, container val) val {
	if keys := keysOf(container); keys != nil && r.IsConstant(item) && isAtom(r.Object(item)) {
		return boxBool(r.Bool(keys.Position(r.run, r.Object(item)) >= 0))
	}
	if s, ok := r.search(container, []val{item}); ok {
		return boxBool(s.found)
	} else if s, ok := r.searchSet(container, item); ok {
		return boxBool(r.Bool(s.found))
	}
	return r.isAmong(item, container)
}

func inRule(r recorder, args []val) val {
	if v := r.isIn(args[0], args[1]); v != nil {
		return v
	} else if v := r.inText(args[0], args[1]); v != nil {
		return v
	}
	switch r.object(args[1]).(type) {
	case *value.Dict, *value.Set, string:
		r.GuardClass(args[1])
		return r.call(r.unlessHooked(writesElements, args[0]))
	case *value.List, value.Tuple:
		return r.call(r.unlessHooked(writesElements, args...))
	}
	return nil
}

func getAttr(r recorder, args []val) val {
	name := r.Object(args[1]).(*value.Site).Name
	if member, ok := r.member(args[0], name); ok {
		return r.Ref(member)
	}
	if method := r.bindMethod(args[0], name); method != nil {
		return method
	} else if r.isArray(args[0]) {
		return r.arrayAttr(args[0], name)
	}
	n, ok := r.number(args[0])
	if !ok || n.Im == 0 || name != "real" && name != "imag" {
		return nil
	}
	if name == "imag" {
		n.Re = n.Im
	}
	n.DType, n.Im = n.DType.Real(), 0
	return r.box(n)
}

// member looks a name up in v, if that is a module.
func (r recorder) member(v val, name string) (any, bool) {
	if _, ok := r.object(v).(*value.Module); !ok {
		return nil, false
	}
	m := r.Constant(v).(*value.Module)
	if m.Globals != nil && (m.Globals.Find(name) == nil || !r.Watch(m.Globals.Find(name))) {
		return nil, false
	}
	return m.Lookup(name)
}
