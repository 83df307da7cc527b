package pycollections

import (
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// Deque is collections.deque.
var Deque = &value.Type{Name: "deque", Module: "collections"}

// A Ring is a deque. Traces read and write its exported fields, and take it for a list of its slots.
type Ring struct {
	Slots        []any // a power of two of them
	Head, Length int
	Most         int // or -1
	Changes      int
	printing     bool
}

// Type implements value.Object.
func (*Ring) Type() *value.Type { return Deque }

func (d *Ring) at(i int) *any { return &d.Slots[(d.Head+i)&(len(d.Slots)-1)] }

func (d *Ring) items() []any {
	all := make([]any, d.Length)
	copy(all[copy(all, d.Slots[d.Head:]):], d.Slots)
	return all
}

func (d *Ring) push(r *value.Run, x any, left bool) {
	if d.Most == 0 {
		return
	} else if d.Length == d.Most {
		d.pop(!left)
	} else if d.Length == len(d.Slots) {
		r.Reserve(2*d.Length, value.ItemSize)
		ring := make([]any, max(2*d.Length, 8))
		copy(ring[copy(ring, d.Slots[d.Head:]):], d.Slots[:d.Head])
		d.Slots, d.Head = ring, 0
	}
	end := d.Length
	if left {
		d.Head, end = (d.Head-1)&(len(d.Slots)-1), 0
	}
	*d.at(end) = x
	d.Length++
	d.Changes++
}

func (d *Ring) pop(left bool) (x any) {
	if d.Length == 0 {
		value.Raise(value.IndexError, "pop from an empty deque")
	}
	d.Length--
	d.Changes++
	end := d.at(d.Length)
	if left {
		end, d.Head = d.at(0), (d.Head+1)&(len(d.Slots)-1)
	}
	x, *end = *end, nil
	return x
}

func (d *Ring) extend(r *value.Run, items any, left bool) *Ring {
	if items == any(d) {
		items = value.Tuple(d.items())
	}
	for x := range value.Each(r, items) {
		d.push(r, x, left)
	}
	return d
}

// rotate moves the last n items to the front, by the shorter way round.
func (d *Ring) rotate(r *value.Run, n int) {
	if d.Length == 0 {
		return
	}
	n = (n%d.Length + d.Length) % d.Length
	forward := n <= d.Length/2
	for range min(n, d.Length-n) {
		d.push(r, d.pop(!forward), forward)
	}
}

func (d *Ring) removeAt(r *value.Run, i int) {
	d.rotate(r, -i)
	d.pop(true)
	d.rotate(r, i)
}

// refill replaces the items.
func (d *Ring) refill(r *value.Run, items []any) *Ring {
	d.Slots, d.Head, d.Length, d.Changes = nil, 0, 0, d.Changes+1
	return d.extend(r, value.Tuple(items), false)
}

func (d *Ring) initialise(r *value.Run, a []any) *Ring {
	if d.Most = bind.IntOr(a[1], -1); value.Given(a[1]) && d.Most < 0 {
		value.Raise(value.ValueError, "maxlen must be non-negative")
	}
	return d.refill(r, nil).extend(r, value.OrElse(a[0], value.Tuple{}), false)
}

func (d *Ring) with(r *value.Run, items []any) *Ring {
	return (&Ring{Most: d.Most}).refill(r, items)
}

// List implements value.Sequence.
func (d *Ring) List() *value.List { return value.NewList(d.items()) }

func (d *Ring) limit() any {
	if d.Most < 0 {
		return nil
	}
	return d.Most
}

type dequeIterator struct {
	d             *Ring
	next, changes int
}

// Next implements value.Iterator.
func (it *dequeIterator) Next(*value.Run) (any, bool) {
	if it.changes != it.d.Changes {
		value.Raise(value.RuntimeError, "deque mutated during iteration")
	} else if it.next >= it.d.Length {
		return nil, false
	}
	it.next++
	return *it.d.at(it.next - 1), true
}

func init() {
	self := bind.Self[*Ring]
	place := func(x, index any) *any { return self(x).at(value.Position("deque", value.Int(index), self(x).Length)) }
	Deque.New = bind.New("deque(iterable=(), maxlen=None)", func(r *value.Run, a []any) any { return new(Ring).initialise(r, a) })
	Deque.Slots = value.Slots{
		Len:     func(_ *value.Run, x any) int { return self(x).Length },
		Iter:    func(_ *value.Run, x any) value.Iterator { return &dequeIterator{self(x), 0, self(x).Changes} },
		GetItem: func(_ *value.Run, x, index any) any { return *place(x, index) },
		SetItem: func(_ *value.Run, x, index, item any) { *place(x, index) = item },
		DelItem: func(r *value.Run, x, index any) {
			self(x).removeAt(r, value.Position("deque", value.Int(index), self(x).Length))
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

func (d *Ring) repr(r *value.Run) string {
	if d.printing {
		return "[...]"
	}
	d.printing = true
	defer func() { d.printing = false }()
	if d.Most >= 0 {
		return fmt.Sprintf("deque(%s, maxlen=%d)", value.Repr(r, d.List()), d.Most)
	}
	return "deque(" + value.Repr(r, d.List()) + ")"
}

func dequeBinary(r *value.Run, op value.Op, x, y any) (any, bool) {
	a, first := x.(*Ring)
	b, second := y.(*Ring)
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
	m := bind.With(value.Members{"__hash__": nil, "maxlen": bind.Getter((*Ring).limit)},
		bind.Procedure("clear()", func(r *value.Run, d *Ring, _ []any) { d.refill(r, nil) }),
		bind.Method("copy()", func(r *value.Run, d *Ring, _ []any) any { return d.with(r, d.items()) }),
		bind.Method("count(value, /)", func(r *value.Run, d *Ring, a []any) any { return bind.Send(r, d.List(), "count", a[0]) }),
		bind.Method("index(value, /, *bounds)", func(r *value.Run, d *Ring, a []any) any {
			return bind.Send(r, d.List(), "index", append([]any{a[0]}, a[1].(value.Tuple)...)...)
		}),
		bind.Procedure("insert(index, value, /)", func(r *value.Run, d *Ring, a []any) {
			if d.Length == d.Most {
				value.Raise(value.IndexError, "deque already at its maximum size")
			}
			list := d.List()
			bind.Send(r, list, "insert", a...)
			d.refill(r, list.Items)
		}),
		bind.Procedure("remove(value, /)", func(r *value.Run, d *Ring, a []any) {
			it := dequeIterator{d, 0, d.Changes}
			for x := range value.Each(r, &it) {
				if value.Equal(r, x, a[0]) {
					d.removeAt(r, it.next-1)
					return
				}
			}
			value.Raise(value.ValueError, "%s is not in deque", value.Repr(r, a[0]))
		}),
		bind.Procedure("__init__(iterable=(), maxlen=None)", func(r *value.Run, d *Ring, a []any) { d.initialise(r, a) }),
		bind.Procedure("reverse()", func(r *value.Run, d *Ring, _ []any) {
			items := d.items()
			slices.Reverse(items)
			d.refill(r, items)
		}),
		bind.Procedure("rotate(n=1, /)", func(r *value.Run, d *Ring, a []any) { d.rotate(r, bind.IntOr(a[0], 1)) }),
		bind.Method("__reduce__()", func(r *value.Run, d *Ring, _ []any) any {
			return value.Tuple{Deque, value.Tuple{value.Tuple{}, d.limit()}, nil, value.Iter(r, d)}
		}),
	)
	for suffix, left := range map[string]bool{"": false, "left": true} {
		bind.With(m,
			bind.Procedure("append"+suffix+"(item, /)", func(r *value.Run, d *Ring, a []any) { d.push(r, a[0], left) }),
			bind.Procedure("extend"+suffix+"(iterable, /)", func(r *value.Run, d *Ring, a []any) { d.extend(r, a[0], left) }),
			bind.Method("pop"+suffix+"()", func(_ *value.Run, d *Ring, _ []any) any { return d.pop(left) }),
		)
	}
	return m
}
