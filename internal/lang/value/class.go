package value

import (
	"slices"
	"strings"
	"weak"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Class is the part of a Type that a script defined. It belongs to one run.
type Class struct {
	Meta     *Type // the metaclass
	QualName string
	Native   *Type // the built-in type that its instances are at heart: object, list, ValueError, type…
	Root     *Map  // of a new instance
	// Version stays fixed until look-up in the class gives another cell, or an attribute comes to
	// bind in another way. It is then replaced. A plain value may change within its cell.
	Version *jitcode.Cell

	hooks
	run        *Run
	mro        []*Type
	attrs      Namespace
	found      map[string]*jitcode.Cell
	foundAfter map[lookup]*jitcode.Cell
	subclasses []weak.Pointer[Type]
	slots      map[string]bool // the names in __slots__, the bases' too
	hasDict    bool            // instances take any attribute
	maps       int             // how many there are
	fields     int             // that a new instance has room for
}

// A lookup is the search for a name in the classes that follow one in the MRO.
type lookup struct {
	after *Type
	name  string
}

// maxLookups bounds the cache of a class, since getattr can ask for any name.
const maxLookups = 1 << 12

// Find returns the cell of the attribute that the class has or inherits, or nil. It runs no script code.
func (c *Class) Find(name string) *jitcode.Cell {
	cell, known := c.found[name]
	if !known {
		if c.found == nil || len(c.found) == maxLookups {
			c.found = map[string]*jitcode.Cell{}
		}
		cell = searchClasses(c.mro, name)
		c.found[name] = cell
	}
	return cell
}

// Constant is Find for reading an attribute on the class itself. It gives nil if the metaclass has a say in that.
// The answer holds while the versions of both are fixed.
func (c *Class) Constant(name string) *jitcode.Cell {
	cell := c.Find(name)
	if attr, _ := c.Meta.Lookup(name); cell == nil || isDataDescriptor(attr) {
		return nil
	}
	if meta := c.Meta.Class; meta != nil && (meta.getattribute != nil || meta.getattr != nil && TypeOf(cell.Get()).Class != nil && IsDescriptor(cell.Get())) {
		return nil
	}
	return cell
}

// FindAfter is Find among the classes that follow one in the MRO, as super searches.
func (c *Class) FindAfter(after *Type, name string) *jitcode.Cell {
	cell, known := c.foundAfter[lookup{after, name}]
	if !known {
		cell = searchClasses(c.mro[slices.Index(c.mro, after)+1:], name)
		if c.foundAfter == nil || len(c.foundAfter) == maxLookups {
			c.foundAfter = map[lookup]*jitcode.Cell{}
		}
		c.foundAfter[lookup{after, name}] = cell
	}
	return cell
}

func searchClasses(mro []*Type, name string) *jitcode.Cell {
	for _, t := range mro {
		if t.Class != nil {
			if cell := t.Class.attrs.Find(name); cell != nil {
				return cell
			}
		} else if v, ok := t.own(name); ok {
			return jitcode.NewGlobal(name, v)
		}
	}
	return nil
}

// Lookup returns the attribute that t has or inherits, as it stands in the class. It runs no script code.
func (t *Type) Lookup(name string) (any, bool) {
	if t.Class != nil {
		if cell := t.Class.Find(name); cell != nil {
			return cell.Get(), true
		}
		return nil, false
	}
	for _, base := range t.MRO() {
		if v, ok := base.own(name); ok {
			return v, true
		}
	}
	return nil, false
}

// MRO lists t and its ancestors, in the order that attributes are looked for.
func (t *Type) MRO() []*Type {
	if t.Class != nil {
		return t.Class.mro
	}
	t.mroOnce.Do(func() {
		t.mro = []*Type{t}
		for _, base := range t.bases() {
			t.mro = slices.DeleteFunc(t.mro, func(seen *Type) bool { return slices.Contains(base.MRO(), seen) })
			t.mro = append(t.mro, base.MRO()...)
		}
	})
	return t.mro
}

func (t *Type) bases() []*Type {
	if len(t.Bases) == 0 && t != ObjectType {
		return []*Type{ObjectType}
	}
	return t.Bases
}

// maxAncestors bounds the MRO, so that a chain of classes takes no quadratic memory.
const maxAncestors = 1000

// linearize merges the orders of the bases by the C3 rule.
func linearize(r *Run, t *Type) []*Type {
	var lists [][]*Type
	for i, base := range t.Bases {
		if slices.Contains(t.Bases[:i], base) {
			Raise(TypeError, "duplicate base class %s", base.Name)
		}
		lists = append(lists, base.MRO())
	}
	lists = append(lists, t.Bases)
	inTails := map[*Type]int{}
	for _, list := range lists {
		for _, class := range list[1:] {
			inTails[class]++
		}
	}
	mro := []*Type{t}
	for len(lists) > 0 {
		r.Tick()
		i := slices.IndexFunc(lists, func(list []*Type) bool { return inTails[list[0]] == 0 })
		if i < 0 {
			var names []string
			for _, list := range lists {
				if !slices.Contains(names, list[0].Name) {
					names = append(names, list[0].Name)
				}
			}
			Raise(TypeError, "Cannot create a consistent method resolution order (MRO) for bases %s", strings.Join(names, ", "))
		}
		head := lists[i][0]
		if mro = append(mro, head); len(mro) > maxAncestors {
			Raise(RecursionError, "a class cannot have more than %d ancestors", maxAncestors)
		}
		for i, list := range lists {
			if list[0] == head {
				if lists[i] = list[1:]; len(list) > 1 {
					inTails[list[1]]--
				}
			}
		}
		lists = slices.DeleteFunc(lists, func(list []*Type) bool { return len(list) == 0 })
	}
	return mro
}

// store sets an attribute of a script's class or, with jitcode.Unbound, deletes it.
func (t *Type) store(name string, v any) {
	attrs := &t.Class.attrs
	cell := attrs.Find(name)
	if cell != nil && !IsUnbound(v) && !isSpecialName(name) && !IsDescriptor(v) && !IsDescriptor(cell.Get()) {
		cell.Set(v)
		return
	}
	if cell == nil {
		attrs.Set(name, v)
	} else if i := slices.Index(attrs.order, cell); IsUnbound(v) {
		cell.Set(v)
		delete(attrs.cells, name)
		attrs.order = slices.Delete(attrs.order, i, i+1)
	} else { // a new cell is a constant again
		cell.Set(jitcode.Unbound)
		attrs.order[i] = jitcode.NewGlobal(name, v)
		attrs.cells[name] = attrs.order[i]
	}
	for _, class := range t.family() {
		class.Class.Version.Release()
		class.Class.Version, class.Class.found, class.Class.foundAfter = newVersion(), nil, nil
		if isSpecialName(name) {
			class.fillSlots()
		}
	}
}

// PlainCell returns the cell that store would set to a number, with no other effect, or nil.
func (t *Type) PlainCell(name string) *jitcode.Cell {
	if cell := t.Class.attrs.Find(name); cell != nil && !isSpecialName(name) && !IsDescriptor(cell.Get()) {
		return cell
	}
	return nil
}

func newVersion() *jitcode.Cell { return jitcode.NewGlobal("__version__", nil) }

func isSpecialName(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// subclasses lists the classes that have t as a base, if a script defined t.
func (t *Type) subclasses() (list []*Type) {
	if c := t.Class; c != nil {
		c.subclasses = slices.DeleteFunc(c.subclasses, func(p weak.Pointer[Type]) bool {
			sub := p.Value()
			if sub != nil {
				list = append(list, sub)
			}
			return sub == nil
		})
	}
	return list
}

// family lists t and all that derives from it.
func (t *Type) family() []*Type {
	all, seen := []*Type{t}, map[*Type]bool{}
	for i := 0; i < len(all); i++ {
		for _, sub := range all[i].subclasses() {
			if !seen[sub] {
				all, seen[sub] = append(all, sub), true
			}
		}
	}
	return all
}

// IsInstance is isinstance(x, classes).
func IsInstance(r *Run, x, classes any) bool {
	t := TypeOf(x)
	if class, ok := classes.(*Type); ok && (class == t || TypeOf(class) == TypeType) {
		return t.IsSubclass(class)
	}
	tuple, _ := classes.(Tuple)
	for i, item := range tuple {
		if class, ok := item.(*Type); !ok || class.Class != nil && class.Class.Meta != TypeType {
			break
		} else if is := t.IsSubclass(class); is || i == len(tuple)-1 {
			return is
		}
	}
	return anyClass(r, classes, func(class any) bool {
		if class == any(t) {
			return true
		} else if v, ok := CallSpecial(r, class, "__instancecheck__", x); ok {
			return Truth(r, v)
		}
		return t.IsSubclass(asClass(class, "isinstance() arg 2 must be a type, a tuple of types, or a union"))
	})
}

// IsSubclass is issubclass(x, classes).
func IsSubclass(r *Run, x, classes any) bool {
	return anyClass(r, classes, func(class any) bool {
		if v, ok := CallSpecial(r, class, "__subclasscheck__", x); ok {
			return Truth(r, v)
		}
		return asClass(x, "issubclass() arg 1 must be a class").IsSubclass(asClass(class, "issubclass() arg 2 must be a class, a tuple of classes, or a union"))
	})
}

func anyClass(r *Run, classes any, test func(class any) bool) bool {
	if u, ok := classes.(*Union); ok {
		classes = u.Args
	}
	if b, ok := classes.(*Builtin); ok {
		if t, ok := b.Data.(*Type); ok { // it makes nothing but iterators of that type
			classes = t
		}
	}
	tuple, ok := Unwrap(classes).(Tuple)
	if !ok {
		return test(classes)
	}
	r.Enter()
	defer r.Leave()
	r.Tick()
	return slices.ContainsFunc(tuple, func(class any) bool { return anyClass(r, class, test) })
}

func asClass(x any, complaint string) *Type {
	t, ok := x.(*Type)
	if !ok {
		Raise(TypeError, "%s", complaint)
	}
	return t
}
