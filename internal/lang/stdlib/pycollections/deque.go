package pycollections

import (
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// Deque is collections.deque.
var Deque = &value.Type{Name: "deque", Module: "collections"}

// A deque is a ring, whose size is a power of two.
type deque struct {
	ring         []any
	head, length int
	most         int // or -1
	changes      int
	printing     bool
}

// Type implements value.Object.
func (*deque) Type() *value.Type { return Deque }

func (d *deque) at(i int) *any { return &d.ring[(d.head+i)&(len(d.ring)-1)] }

func (d *deque) items() []any {
	all := make([]any, d.length)
	copy(all[copy(all, d.ring[d.head:]):], d.ring)
	return all
}

func (d *deque) push(r *value.Run, x any, left bool) {
	if d.most == 0 {
		return
	} else if d.length == d.most {
		d.pop(!left)
	} else if d.length == len(d.ring) {
		r.Reserve(2*d.length, value.ItemSize)
		ring := make([]any, max(2*d.length, 8))
		copy(ring[copy(ring, d.ring[d.head:]):], d.ring[:d.head])
		d.ring, d.head = ring, 0
	}
	end := d.length
	if left {
		d.head, end = (d.head-1)&(len(d.ring)-1), 0
	}
	*d.at(end) = x
	d.length++
	d.changes++
}

func (d *deque) pop(left bool) (x any) {
	if d.length == 0 {
		value.Raise(value.IndexError, "pop from an empty deque")
	}
	d.length--
	d.changes++
	end := d.at(d.length)
	if left {
		end, d.head = d.at(0), (d.head+1)&(len(d.ring)-1)
	}
	x, *end = *end, nil
	return x
}

func (d *deque) extend(r *value.Run, items any, left bool) *deque {
	if items == any(d) {
		items = value.Tuple(d.items())
	}
	for x := range value.Each(r, items) {
		d.push(r, x, left)
	}
	return d
}

// rotate moves the last n items to the front, by the shorter way round.
func (d *deque) rotate(r *value.Run, n int) {
	if d.length == 0 {
		return
	}
	n = (n%d.length + d.length) % d.length
	forward := n <= d.length/2
	for range min(n, d.length-n) {
		d.push(r, d.pop(!forward), forward)
	}
}

func (d *deque) removeAt(r *value.Run, i int) {
	d.rotate(r, -i)
	d.pop(true)
	d.rotate(r, i)
}

// refill replaces the items.
func (d *deque) refill(r *value.Run, items []any) *deque {
	d.ring, d.head, d.length, d.changes = nil, 0, 0, d.changes+1
	return d.extend(r, value.Tuple(items), false)
}

func (d *deque) initialise(r *value.Run, a []any) *deque {
	if d.most = bind.IntOr(a[1], -1); value.Given(a[1]) && d.most < 0 {
		value.Raise(value.ValueError, "maxlen must be non-negative")
	}
	return d.refill(r, nil).extend(r, value.OrElse(a[0], value.Tuple{}), false)
}

func (d *deque) with(r *value.Run, items []any) *deque {
	return (&deque{most: d.most}).refill(r, items)
}

// List implements value.Sequence.
func (d *deque) List() *value.List { return value.NewList(d.items()) }

func (d *deque) limit() any {
	if d.most < 0 {
		return nil
	}
	return d.most
}

type dequeIterator struct {
	d             *deque
	next, changes int
}

// Next implements value.Iterator.
func (it *dequeIterator) Next(*value.Run) (any, bool) {
	if it.changes != it.d.changes {
		value.Raise(value.RuntimeError, "deque mutated during iteration")
	} else if it.next >= it.d.length {
		return nil, false
	}
	it.next++
	return *it.d.at(it.next - 1), true
}

func init() {
	self := bind.Self[*deque]
	place := func(x, index any) *any { return self(x).at(value.Position("deque", value.Int(index), self(x).length)) }
	Deque.New = bind.New("deque(iterable=(), maxlen=None)", func(r *value.Run, a []any) any { return new(deque).initialise(r, a) })
	Deque.Slots = value.Slots{
		Len:     func(_ *value.Run, x any) int { return self(x).length },
		Iter:    func(_ *value.Run, x any) value.Iterator { return &dequeIterator{self(x), 0, self(x).changes} },
		GetItem: func(_ *value.Run, x, index any) any { return *place(x, index) },
		SetItem: func(_ *value.Run, x, index, item any) { *place(x, index) = item },
		DelItem: func(r *value.Run, x, index any) {
			self(x).removeAt(r, value.Position("deque", value.Int(index), self(x).length))
		},
		Key:    func(_ *value.Run, x any) any { value.RaiseUnhashable(x); return nil },
		Repr:   func(r *value.Run, x any) string { return self(x).repr(r) },
		Binary: dequeBinary,
		InPlace: func(r *value.Run, op value.Op, x, y any) (any, bool) {
			if op == value.Add {
				self(x).extend(r, y, false)
			}
			return x, op == value.Add
		},
	}
	Deque.Extend(dequeMembers)
}

func (d *deque) repr(r *value.Run) string {
	if d.printing {
		return "[...]"
	}
	d.printing = true
	defer func() { d.printing = false }()
	if d.most >= 0 {
		return fmt.Sprintf("deque(%s, maxlen=%d)", value.Repr(r, d.List()), d.most)
	}
	return "deque(" + value.Repr(r, d.List()) + ")"
}

func dequeBinary(r *value.Run, op value.Op, x, y any) (any, bool) {
	a, first := x.(*deque)
	b, second := y.(*deque)
	switch op &^= value.Temp; {
	case first && second && op.IsComparison():
		return value.Binary(r, op, a.List(), b.List()), true
	case first && second && op == value.Add:
		return a.with(r, append(a.items(), b.items()...)), true
	case op == value.Mul && first && value.IsInt(y):
		return a.with(r, value.Binary(r, op, a.List(), y).(*value.List).Items), true
	case op == value.Mul && second && value.IsInt(x):
		return dequeBinary(r, op, y, x)
	}
	return nil, false
}

func dequeMembers() value.Members {
	m := bind.With(value.Members{"__hash__": nil, "maxlen": bind.Getter((*deque).limit)},
		bind.Procedure("clear()", func(r *value.Run, d *deque, _ []any) { d.refill(r, nil) }),
		bind.Method("copy()", func(r *value.Run, d *deque, _ []any) any { return d.with(r, d.items()) }),
		bind.Method("count(value, /)", func(r *value.Run, d *deque, a []any) any { return bind.Send(r, d.List(), "count", a[0]) }),
		bind.Method("index(value, /, *bounds)", func(r *value.Run, d *deque, a []any) any {
			return bind.Send(r, d.List(), "index", append([]any{a[0]}, a[1].(value.Tuple)...)...)
		}),
		bind.Procedure("insert(index, value, /)", func(r *value.Run, d *deque, a []any) {
			if d.length == d.most {
				value.Raise(value.IndexError, "deque already at its maximum size")
			}
			list := d.List()
			bind.Send(r, list, "insert", a...)
			d.refill(r, list.Items)
		}),
		bind.Procedure("remove(value, /)", func(r *value.Run, d *deque, a []any) {
			it := dequeIterator{d, 0, d.changes}
			for x := range value.Each(r, &it) {
				if value.Equal(r, x, a[0]) {
					d.removeAt(r, it.next-1)
					return
				}
			}
			value.Raise(value.ValueError, "%s is not in deque", value.Repr(r, a[0]))
		}),
		bind.Procedure("__init__(iterable=(), maxlen=None)", func(r *value.Run, d *deque, a []any) { d.initialise(r, a) }),
		bind.Procedure("reverse()", func(r *value.Run, d *deque, _ []any) {
			items := d.items()
			slices.Reverse(items)
			d.refill(r, items)
		}),
		bind.Procedure("rotate(n=1, /)", func(r *value.Run, d *deque, a []any) { d.rotate(r, bind.IntOr(a[0], 1)) }),
		bind.Method("__reduce__()", func(r *value.Run, d *deque, _ []any) any {
			return value.Tuple{Deque, value.Tuple{value.Tuple{}, d.limit()}, nil, value.Iter(r, d)}
		}),
	)
	for suffix, left := range map[string]bool{"": false, "left": true} {
		bind.With(m,
			bind.Procedure("append"+suffix+"(item, /)", func(r *value.Run, d *deque, a []any) { d.push(r, a[0], left) }),
			bind.Procedure("extend"+suffix+"(iterable, /)", func(r *value.Run, d *deque, a []any) { d.extend(r, a[0], left) }),
			bind.Method("pop"+suffix+"()", func(_ *value.Run, d *deque, _ []any) any { return d.pop(left) }),
		)
	}
	return m
}
