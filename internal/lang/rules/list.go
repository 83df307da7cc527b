package rules

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

const itemsOffset = unsafe.Offsetof(value.List{}.Items)

// A list is a real one.
type list struct {
	recorder
	header tracer.Pointer
}

func (r recorder) openList(v val) list { return list{r, r.GuardClass(v)} }

func (l list) length() ir.Ref { return l.Read(ir.I64, l.header, itemsOffset+lengthOffset, listMemory) }

func (l list) setLength(n ir.Ref) { l.Write(l.header, itemsOffset+lengthOffset, n, listMemory) }

func (l list) at(i, inside ir.Ref) tracer.Pointer {
	return tracer.Pointer{Base: l.Read(ir.U64, l.header, itemsOffset, listMemory), Index: l.Op(ir.Mul, i, l.Int(value.ItemSize)), Safe: inside}
}

func (l list) item(i, inside ir.Ref) val { return l.Load(l.at(i, inside), 0, listMemory) }

// storable returns v in a form that Store takes, under guards, or nil. It builds a virtual object.
func (r recorder) storable(v val) val {
	if v.Type != nil && r.Native() {
		r.Force(v)
	}
	if !r.CanStore(v) || v.Box == wideBox {
		return nil
	} else if v.Box == naturalBox { // its Go type goes by its value
		return r.box(r.narrow(r.open(v)))
	}
	return v
}

// storeItem(list, item, #position) stores at a position that is known to be inside.
var storeItem = &jitcode.Func{Name: "set_list_item", Call: func(c *jitcode.Call) jitcode.Value {
	c.R[0].(*value.List).Items[c.I[0]] = c.R[1]
	return jitcode.Value{}
}}

func (r recorder) setListItem(self val, i ir.Ref, item val) val {
	stored := r.storable(item)
	if stored == nil {
		return r.Call(storeItem, 1<<listMemory, self, item, tracer.Scalar(i))
	}
	r.Store(r.openList(self).at(i, 0), 0, stored, listMemory)
	return self
}

// growList(list) makes room for another item.
var growList = &jitcode.Func{Name: "grow_list", Reach: jitcode.Containers, Call: func(c *jitcode.Call) jitcode.Value {
	c.R[0].(*value.List).Expand(&host.StateOf(c.M).Run)
	return jitcode.Value{}
}}

func appendRule(r recorder, args []val) val {
	r.Force(args[0])
	return r.appendItem(args[0], args[1])
}

func (r recorder) appendItem(self, item val) val {
	l, stored := r.openList(self), r.storable(item)
	if stored == nil {
		return r.Call(host.Append, 1<<listMemory, self, item)
	}
	n := l.length()
	r.CallIf(r.Op(ir.Eq, n, r.Read(ir.I64, l.header, itemsOffset+capacityOffset, listMemory)), growList, 1<<listMemory, self)
	r.Store(l.at(n, 0), 0, stored, listMemory)
	l.setLength(r.Op(ir.Add, n, r.Int(1)))
	return r.Ref(nil)
}

// extendList adds the items of a virtual list or tuple to a real list, and reports whether it could.
func (r recorder) extendList(self, more val) bool {
	if _, isList := r.object(self).(*value.List); !isList || !r.isVirtualSequence(more) || len(more.Fields) > maxUnrolled {
		return false
	}
	r.GuardClass(self)
	items := slices.Clone(more.Fields)
	for i := range items {
		if items[i] = r.storable(items[i]); items[i] == nil {
			return false
		}
	}
	for _, item := range items {
		r.appendItem(self, item)
	}
	return true
}

func (r recorder) popItem(self val) val {
	l, none := r.openList(self), r.Ref(nil)
	last := r.Op(ir.Sub, l.length(), r.Int(1))
	if !r.CanStore(none) || r.Holds(r.Op(ir.Lt, last, r.Int(0))) {
		return nil
	}
	item := l.item(last, 0)
	r.Store(l.at(last, 0), 0, none, listMemory)
	l.setLength(last)
	return item
}
