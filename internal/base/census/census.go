// Package census measures the memory that Go values reach. It learns each type by
// reflection, so a new type is counted without a word from its author.
package census

import (
	"math/bits"
	"reflect"
	"sync"
	"unsafe"
)

// A Policy says what a census does with the values of a type.
type Policy int

// The policies.
const (
	Enter   Policy = iota // count them, and all that they refer to
	Shallow               // count them alone
	Skip                  // count nothing
)

// Rules say what belongs to whoever is measured. Any number of censuses may share them.
type Rules struct {
	// Policy is asked once about each named type. It must not enter what other goroutines change.
	Policy func(t reflect.Type) Policy
	// Shared tells, for some types, which of their values to skip.
	Shared map[reflect.Type]func(p unsafe.Pointer) bool

	mu    sync.Mutex
	plans map[reflect.Type]*plan
}

// A plan lists the references in a type.
type plan struct {
	size   uintptr
	skip   bool
	direct bool // an interface holds the value itself, and not its address
	shared func(p unsafe.Pointer) bool
	fields []field
}

type field struct {
	offset uintptr
	goType reflect.Type
	kind   reflect.Kind
	target *plan // of a pointer or a slice
}

func (r *Rules) planOf(t reflect.Type) *plan {
	if p := r.plans[t]; p != nil {
		return p
	} else if r.plans == nil {
		r.plans = map[reflect.Type]*plan{}
	}
	p := &plan{size: t.Size(), skip: r.policyOf(t) == Skip, shared: r.Shared[t]}
	p.direct = p.size == unsafe.Sizeof(p) && wordsOf(reflect.Zero(t).Interface()).data == nil
	r.plans[t] = p
	r.addFields(p, t, 0)
	return p
}

func (r *Rules) policyOf(t reflect.Type) Policy {
	if t.PkgPath() == "" {
		return Enter
	}
	return r.Policy(t)
}

func (r *Rules) addFields(p *plan, t reflect.Type, offset uintptr) {
	if r.policyOf(t) != Enter {
		return
	}
	switch kind := t.Kind(); kind {
	case reflect.Struct:
		for f := range t.Fields() {
			r.addFields(p, f.Type, offset+f.Offset)
		}
	case reflect.Array:
		for i := 0; i < t.Len() && t.Elem().Kind() > reflect.Complex128; i++ {
			r.addFields(p, t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case reflect.Pointer, reflect.Slice:
		target := r.planOf(t.Elem())
		p.fields = append(p.fields, field{offset, t, kind, target})
	case reflect.String, reflect.Interface, reflect.Map, reflect.Func:
		p.fields = append(p.fields, field{offset, t, kind, nil})
	}
}

type words struct{ class, data unsafe.Pointer }

func wordsOf(x any) words { return *(*words)(unsafe.Pointer(&x)) }

const (
	grain       = 8       // the bytes that one bit stands for
	pageSize    = 1 << 16 // those that one bitmap covers
	closureSize = 64      // a guess, as reflection cannot see into one
)

type bitmap [pageSize / grain / 64]uint64

// A Census marks the memory that it has counted, as a collector would, so that what
// is shared counts once.
type Census struct {
	Rules *Rules
	// Known reports whether the allocation at p, of so many bytes, is counted elsewhere.
	Known func(p unsafe.Pointer, bytes int) bool
	Bytes int

	pages    map[uintptr]*bitmap
	page     uintptr // the last one used
	marks    *bitmap
	byClass  map[unsafe.Pointer]*plan
	class    unsafe.Pointer // the last one met
	plan     *plan
	unwalked []span
	copies   []any // kept, or their marked memory could be used again
}

// A span is n values in a row.
type span struct {
	start unsafe.Pointer
	n     int
	*plan
}

// Add counts what x reaches, and has not been counted.
func (c *Census) Add(x any) {
	if c.pages == nil {
		c.pages, c.byClass = map[uintptr]*bitmap{}, map[unsafe.Pointer]*plan{}
	}
	c.value(x)
	for len(c.unwalked) > 0 {
		const batch = 256 // so that a long list does not put all its items here
		last := len(c.unwalked) - 1
		s := c.unwalked[last]
		if c.unwalked = c.unwalked[:last]; s.n > batch {
			c.unwalked = append(c.unwalked, span{unsafe.Add(s.start, batch*s.size), s.n - batch, s.plan})
		}
		for i := range uintptr(min(s.n, batch)) {
			c.walk(unsafe.Add(s.start, i*s.size), s.plan)
		}
	}
}

func (c *Census) value(x any) {
	w := wordsOf(x)
	if w.data == nil {
		return
	}
	if w.class != c.class {
		if c.class, c.plan = w.class, c.byClass[w.class]; c.plan == nil {
			c.Rules.mu.Lock()
			c.plan = c.Rules.planOf(reflect.TypeOf(x))
			c.Rules.mu.Unlock()
			c.byClass[w.class] = c.plan
		}
	}
	if !c.plan.direct {
		c.reach(w.data, 1, 1, c.plan)
	} else if f := c.plan.fields; len(f) == 1 && f[0].kind == reflect.Pointer {
		c.reach(w.data, 1, 1, f[0].target)
	} else if len(f) == 1 && f[0].kind == reflect.Map {
		c.unwalked = append(c.unwalked, span{unsafe.Pointer(new(w.data)), 1, c.plan})
	}
}

// reach counts room for so many values, of which n are in use.
func (c *Census) reach(start unsafe.Pointer, n, room int, p *plan) {
	if start == nil || p.skip || p.shared != nil && p.shared(start) {
		return
	}
	if c.mark(start, uintptr(room)*p.size) && len(p.fields) > 0 && n > 0 {
		c.unwalked = append(c.unwalked, span{start, n, p})
	}
}

func (c *Census) walk(object unsafe.Pointer, p *plan) {
	for i := range p.fields {
		f := &p.fields[i]
		switch at := unsafe.Add(object, f.offset); {
		case *(*unsafe.Pointer)(at) == nil:
		case f.kind == reflect.Interface && f.goType == reflect.TypeFor[any]():
			c.value(*(*any)(at))
		case f.kind == reflect.Interface:
			c.value(reflect.NewAt(f.goType, at).Elem().Interface())
		case f.kind == reflect.Pointer:
			c.reach(*(*unsafe.Pointer)(at), 1, 1, f.target)
		case f.kind == reflect.Slice:
			c.reach(*(*unsafe.Pointer)(at), len(*(*[]struct{})(at)), cap(*(*[]struct{})(at)), f.target)
		case f.kind == reflect.String:
			c.mark(*(*unsafe.Pointer)(at), uintptr(len(*(*string)(at))))
		case f.kind == reflect.Func:
			c.Bytes += closureSize
		case c.mark(*(*unsafe.Pointer)(at), grain):
			c.entries(reflect.NewAt(f.goType, at).Elem())
		}
	}
}

// entries counts a map by copies of its entries, and as much again for the room that it keeps.
func (c *Census) entries(m reflect.Value) {
	const header, leastRoom = 48, 8
	t := m.Type()
	c.Bytes += header + max(m.Len(), leastRoom-m.Len())*int(t.Key().Size()+t.Elem().Size())
	for key, v := range m.Seq2() {
		for _, part := range [...]any{key.Interface(), v.Interface()} {
			c.copies = append(c.copies, part)
			c.value(part)
		}
	}
}

// mark counts the bytes from start that are not yet marked, and reports whether there were any.
func (c *Census) mark(start unsafe.Pointer, size uintptr) bool {
	if size == 0 {
		return false
	}
	fresh := 0
	for at, end := uintptr(start)/grain, (uintptr(start)+size+grain-1)/grain; at < end; {
		if page := at * grain / pageSize; page != c.page || c.marks == nil {
			if c.page, c.marks = page, c.pages[page]; c.marks == nil {
				c.marks = new(bitmap)
				c.pages[page] = c.marks
			}
		}
		n, word := min(end-at, 64-at%64), &c.marks[at/64%uintptr(len(c.marks))]
		mask := ^uint64(0) >> (64 - n) << (at % 64)
		fresh += bits.OnesCount64(mask &^ *word)
		*word |= mask
		at += n
	}
	if fresh > 0 && (c.Known == nil || !c.Known(start, int(size))) {
		c.Bytes += fresh * grain
	}
	return fresh > 0
}
