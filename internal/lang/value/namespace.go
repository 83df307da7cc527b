package value

import (
	"iter"
	"maps"
	"slices"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Namespace holds the variables of a module or the attributes of a class, each in a cell
// that code can name as a constant. Scripts see it as a dict. The zero Namespace is empty.
type Namespace struct {
	cells    map[string]*jitcode.Cell
	order    []*jitcode.Cell
	builtins map[*jitcode.Cell]any // what the cells hold that only stand in for a built-in
	readOnly bool                  // to scripts that hold it as a mapping
}

// IsUnbound reports whether x marks an unbound variable or the end of a loop.
func IsUnbound(x any) bool { return jitcode.WordsOf(x) == jitcode.WordsOf(jitcode.Unbound) }

// Find returns the cell of a name, or nil if nothing has asked for it.
func (n *Namespace) Find(name string) *jitcode.Cell { return n.cells[name] }

// Cell returns the cell of a name, which starts unbound.
func (n *Namespace) Cell(name string) *jitcode.Cell {
	cell := n.cells[name]
	if cell == nil {
		if n.cells == nil {
			n.cells = map[string]*jitcode.Cell{}
		}
		cell = jitcode.NewGlobal(name, jitcode.Unbound)
		n.cells[name], n.order = cell, append(n.order, cell)
	}
	return cell
}

// Inherit makes the cell of an unbound name hold a built-in, so that code reads it at no
// extra cost. The name still counts as unbound.
func (n *Namespace) Inherit(name string, builtin any) {
	if cell := n.Cell(name); IsUnbound(cell.Get()) {
		if n.builtins == nil {
			n.builtins = map[*jitcode.Cell]any{}
		}
		cell.Set(builtin)
		n.builtins[cell] = builtin
	}
}

// Inherits reports whether the cell of a name has been given a built-in to stand in.
func (n *Namespace) Inherits(name string) bool {
	_, ok := n.builtins[n.cells[name]]
	return ok
}

func (n *Namespace) read(cell *jitcode.Cell) (any, bool) {
	if cell == nil {
		return nil, false
	}
	v := cell.Get()
	if builtin, ok := n.builtins[cell]; IsUnbound(v) || ok && Is(v, builtin) {
		return nil, false
	}
	return v, true
}

// Get returns the value of a name, if it is bound.
func (n *Namespace) Get(name string) (any, bool) { return n.read(n.cells[name]) }

// Set binds a name. Binding it again to the same object leaves it a constant for traces.
func (n *Namespace) Set(name string, v any) {
	cell := n.Cell(name)
	delete(n.builtins, cell)
	cell.Replace(v)
}

// Delete unbinds a name, and reports whether it was bound.
func (n *Namespace) Delete(name string) bool {
	_, ok := n.Get(name)
	if ok {
		n.cells[name].Set(jitcode.Unbound)
	}
	return ok
}

// All yields the bound names and their values.
func (n *Namespace) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, cell := range n.order {
			if v, ok := n.read(cell); ok && !yield(cell.Name, v) {
				return
			}
		}
	}
}

// Names lists the bound names in alphabetical order.
func (n *Namespace) Names() []string { return slices.Sorted(maps.Keys(maps.Collect(n.All()))) }

// Dict returns a copy of the variables.
func (n *Namespace) Dict(r *Run) *Dict {
	d := NewDict()
	for name, v := range n.All() {
		d.Set(r, name, v)
	}
	return d
}

// The types of a Namespace. Whatever only reads one works on a copy, by the Plain slot.
var (
	globalsType      = &Type{Name: "dict", Bases: []*Type{DictType}}
	MappingProxyType = &Type{Name: "mappingproxy"}
)

// Type implements Object.
func (n *Namespace) Type() *Type {
	if n.readOnly {
		return MappingProxyType
	}
	return globalsType
}

func (n *Namespace) lookup(r *Run, key any) (any, bool) {
	if name, ok := AsString(r, key); ok {
		return n.Get(name)
	}
	return nil, false
}

func init() {
	copyOf := func(r *Run, x any) any {
		if n, ok := x.(*Namespace); ok {
			return n.Dict(r)
		}
		return x
	}
	MappingProxyType.Slots = Slots{
		Plain:    copyOf,
		Repr:     func(r *Run, x any) string { return r.unlessPrinting(x, func() string { return Repr(r, copyOf(r, x)) }) },
		Len:      func(r *Run, x any) int { return Len(r, copyOf(r, x)) },
		Iter:     func(r *Run, x any) Iterator { return Iter(r, copyOf(r, x)) },
		Key:      unhashable,
		Contains: func(r *Run, x, key any) bool { _, ok := x.(*Namespace).lookup(r, key); return ok },
		GetItem: func(r *Run, x, key any) any {
			v, ok := x.(*Namespace).lookup(r, key)
			if !ok {
				RaiseKey(key)
			}
			return v
		},
		Binary: func(r *Run, op Op, x, y any) (any, bool) { return Binary(r, op, copyOf(r, x), copyOf(r, y)), true },
	}
	MappingProxyType.Extend(func() Members {
		m := namespaceReaders()
		for _, name := range []string{"keys", "values", "items", "copy"} {
			m[name] = DictType.Members()[name]
		}
		return m
	})
	globalsType.Slots = MappingProxyType.Slots
	globalsType.SetItem = func(r *Run, x, key, v any) { x.(*Namespace).Set(String(r, key), v) }
	globalsType.DelItem = func(r *Run, x, key any) {
		if !x.(*Namespace).Delete(String(r, key)) {
			RaiseKey(key)
		}
	}
	globalsType.Extend(namespaceReaders)
	globalsType.Extend(namespaceWriters)
}

func unhashable(_ *Run, x any) any {
	RaiseUnhashable(x)
	return nil
}

func namespaceReaders() Members {
	return Functions(Def("get(self, key, default=None, /)", func(r *Run, a []any) any {
		if v, ok := a[0].(*Namespace).lookup(r, a[1]); ok {
			return v
		}
		return OrElse(a[2], nil)
	}))
}

// namespaceWriters gives the methods of dict that change it. Each works on a copy, and stores what changed.
func namespaceWriters() Members {
	m := Members{}
	for _, name := range []string{"update", "setdefault", "pop", "popitem", "clear"} {
		m[name] = &Builtin{Name: name, Fn: func(r *Run, args []any, kw []Keyword) any {
			n := args[0].(*Namespace)
			d := n.Dict(r)
			result := Call(r, GetAttr(r, d, name), args[1:], kw)
			for name := range n.All() {
				if _, kept := d.Get(r, name); !kept {
					n.Delete(name)
				}
			}
			for key, v := range d.All() {
				n.Set(String(r, key), v)
			}
			return result
		}}
	}
	return m
}
