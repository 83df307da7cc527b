package jitcode

import "unsafe"

// An Assumption is the belief of compiled code that what it folded has not changed.
type Assumption struct{ Broken bool }

type watchers []*Assumption

func (w *watchers) add(a *Assumption) {
	if n := len(*w); n == 0 || (*w)[n-1] != a {
		*w = append(*w, a)
	}
}

func (w watchers) notify() {
	for _, a := range w {
		a.Broken = true
	}
}

type quasiField struct {
	object Words
	mutate string
}

// Watch breaks a when a quasi-immutable field of object is next written.
func (m *Machine) Watch(object any, mutate *Field, a *Assumption) {
	if m.watched == nil {
		m.watched = map[quasiField]watchers{}
	}
	key := quasiField{WordsOf(object), mutate.Name}
	w := m.watched[key]
	w.add(a)
	m.watched[key] = w
}

// Mutate announces a write to a quasi-immutable field of object.
func (m *Machine) Mutate(object any, mutate *Field) {
	key := quasiField{WordsOf(object), mutate.Name}
	m.watched[key].notify()
	delete(m.watched, key)
}

// A Format says how to box the words of a number. Compiled code writes its address
// into cells unseen by the collector, so it must live as long as the program.
type Format struct{ Box func(a, b, c uint64) any }

// A Cell is a variable that outlives a frame. Compiled code keeps numbers in it
// unboxed. The zero Cell holds nil.
type Cell struct {
	// Name is that of a global, and empty for any other cell.
	Name     string
	value    any
	format   uintptr // a *Format when bits has replaced value
	bits     [3]uint64
	fixed    bool // quasi-immutable still
	watchers watchers
}

// Where compiled code finds the parts of a Cell.
const (
	CellValueOffset  = unsafe.Offsetof(Cell{}.value)
	CellFormatOffset = unsafe.Offsetof(Cell{}.format)
	CellBitsOffset   = unsafe.Offsetof(Cell{}.bits)
)

// CellValue is the field through which code reads and writes a *Cell.
var CellValue = &Field{
	Name: "Cell.value",
	Get:  func(cell any) Value { return RefValue(cell.(*Cell).Load()) },
	Set:  func(cell any, v Value) { cell.(*Cell).Set(v.Ref) },
}

// Unbound is what a variable holds while it has no value.
var Unbound any = new(unbound)

type unbound struct{ _ byte }

// NewGlobal returns a cell whose value traces take for a constant until it is first
// rebound. Code must name it as a constant operand.
func NewGlobal(name string, value any) *Cell { return &Cell{Name: name, value: value, fixed: true} }

// Get returns the cell's value, which escapes.
func (c *Cell) Get() any { return Escape(c.Load()) }

// Load is Get for a value that goes straight to a register.
func (c *Cell) Load() any {
	if c.format != 0 {
		c.box()
	}
	return c.value
}

func (c *Cell) box() {
	_, c.value = c.Peek()
	c.format = 0
}

// Peek is like Get, but leaves an unboxed number so, and also returns its format.
func (c *Cell) Peek() (*Format, any) {
	if format := *(**Format)(unsafe.Pointer(&c.format)); format != nil {
		return format, format.Box(c.bits[0], c.bits[1], c.bits[2])
	}
	return nil, c.value
}

// Set changes the cell's value.
func (c *Cell) Set(value any) {
	if c.Fixed() {
		c.Release()
	}
	Swap(c.value, value)
	c.value, c.format = value, 0
}

// Replace is Set that leaves the cell fixed where nothing has assumed a different value.
func (c *Cell) Replace(value any) {
	if c.Fixed() && len(c.watchers) > 0 && WordsOf(c.value) == WordsOf(value) {
		return
	}
	fixed := c.fixed && len(c.watchers) == 0
	c.Set(value)
	c.fixed = fixed
}

// Release makes the cell mutable for good, and breaks what was assumed of it.
func (c *Cell) Release() {
	c.watchers.notify()
	c.fixed, c.watchers = false, nil
}

// Fixed reports whether the cell is bound and has never been rebound.
func (c *Cell) Fixed() bool { return c.fixed && c.value != Unbound }

// Watch breaks a when the cell is rebound.
func (c *Cell) Watch(a *Assumption) { c.watchers.add(a) }
