package rules

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/stdlib/pycollections"
)

const (
	headOffset    = unsafe.Offsetof(pycollections.Ring{}.Head)
	countOffset   = unsafe.Offsetof(pycollections.Ring{}.Length)
	mostOffset    = unsafe.Offsetof(pycollections.Ring{}.Most)
	changesOffset = unsafe.Offsetof(pycollections.Ring{}.Changes)
)

// A deque keeps its slots where a list keeps its items.
type deque struct{ slots list }

func (r recorder) deque(v val) (deque, bool) {
	if _, ok := r.object(v).(*pycollections.Ring); !ok {
		return deque{}, false
	}
	return deque{r.openList(v)}, true
}

func (d deque) get(offset uintptr) ir.Ref {
	return d.slots.Read(ir.I64, d.slots.header, offset, listMemory)
}

func (d deque) add(offset uintptr, n int) {
	l := d.slots
	l.Write(l.header, offset, l.Op(ir.Add, d.get(offset), l.Int(n)), listMemory)
}

// slot returns where the item at position i is.
func (d deque) slot(i ir.Ref) ir.Ref {
	l := d.slots
	return l.Op(ir.And, l.Op(ir.Add, d.get(headOffset), i), l.Op(ir.Sub, l.length(), l.Int(1)))
}

func (d deque) item(indices []val) val {
	if len(indices) == 1 {
		if i, ok := d.slots.index(indices[0]); ok {
			if i, inside, ok := d.slots.position(i, d.get(countOffset)); ok {
				return d.slots.item(d.slot(i), inside)
			}
		}
	}
	return nil
}

func (d deque) method(name string, args []val) val {
	switch {
	case (name == "append" || name == "appendleft") && len(args) == 1 && d.slots.areComputed(args):
		return d.push(args[0], name == "appendleft")
	case (name == "pop" || name == "popleft") && len(args) == 0:
		return d.pop(name == "popleft")
	}
	return nil
}

func (d deque) end(left bool) ir.Ref {
	if left {
		return d.get(headOffset)
	}
	return d.slot(d.slots.Op(ir.Sub, d.get(countOffset), d.slots.Int(1)))
}

func (d deque) pop(left bool) val {
	l := d.slots
	if !l.CanStore(l.Ref(nil)) || l.Holds(l.Op(ir.Eq, d.get(countOffset), l.Int(0))) {
		return nil
	}
	item := l.item(d.end(left), 0)
	d.drop(left)
	return item
}

func (d deque) drop(left bool) {
	l := d.slots
	l.Store(l.at(d.end(left), 0), 0, l.Ref(nil), listMemory)
	d.resize(-1, left)
}

func (d deque) resize(by int, left bool) {
	if l := d.slots; left {
		l.Write(l.header, headOffset, d.slot(l.Int(-by)), listMemory)
	}
	d.add(countOffset, by)
	d.add(changesOffset, 1)
}

// push leaves it to the method to make room.
func (d deque) push(item val, left bool) val {
	l, n := d.slots, d.get(countOffset)
	stored := l.storable(item)
	if stored == nil || !l.CanStore(l.Ref(nil)) {
		return nil
	}
	if l.Holds(l.Op(ir.Eq, n, d.get(mostOffset))) {
		if l.Holds(l.Op(ir.Eq, n, l.Int(0))) {
			return nil
		}
		d.drop(!left)
	} else if l.Holds(l.Op(ir.Eq, n, l.length())) {
		return nil
	}
	d.resize(1, left)
	l.Store(l.at(d.end(left), 0), 0, stored, listMemory)
	return l.Ref(nil)
}
