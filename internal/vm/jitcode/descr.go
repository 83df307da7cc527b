package jitcode

// An Effect says what the tracer may assume of a host function. Its numbers are the EF of the text format.
type Effect uint8

// The effect classes.
const (
	Elidable Effect = iota
	LoopInvariant
	CannotRaise
	ElidableOrMemoryError
	ElidableCanRaise
	CanRaise
	ForcesVirtuals
	Anything
)

// IsElidable reports whether equal arguments give an equal result, and the call can be dropped.
func (e Effect) IsElidable() bool {
	return e == Elidable || e == ElidableOrMemoryError || e == ElidableCanRaise
}

// A Func is a host function. It raises by panicking with an error.
type Func struct {
	Name   string
	Effect Effect
	Pure   bool                // the host knows it to be elidable, whatever a call's descr says
	Call   func(c *Call) Value // nil while unbound
	// Unobserved says that it stores references only in cells, and returns only theirs. See Observer.
	Unobserved bool
	Reach      Reach
	Why        string // it is called from compiled code, for profiles
}

// A Reach says how much of the machine a function needs, so that compiled code may call it without
// bringing the rest up to date. One that needs less than Everything runs no code, drops no reference
// to what its caller can reach, and raises before it has any effect.
type Reach uint8

// The reaches.
const (
	Everything Reach = iota
	Containers       // it reads the references that its arguments hold
	Operands         // it reads none that compiled code stores, and is given nothing that an Observer watches
)

// Args are arguments, by kind and in order.
type Args struct {
	I []int64
	R []any
	F []float64
}

// Add appends an argument.
func (a *Args) Add(kind Kind, v Value) {
	switch kind {
	case Ref:
		a.R = append(a.R, v.Ref)
	case Int:
		a.I = append(a.I, v.Int())
	default:
		a.F = append(a.F, v.Float())
	}
}

// Reset empties the lists.
func (a *Args) Reset() { a.I, a.R, a.F = a.I[:0], a.R[:0], a.F[:0] }

// last returns the last argument of a kind.
func (a *Args) last(kind Kind) Value {
	switch kind {
	case Ref:
		return RefValue(a.R[len(a.R)-1])
	case Int:
		return IntValue(a.I[len(a.I)-1])
	}
	return FloatValue(a.F[len(a.F)-1])
}

// A Call is what a host function receives. It may overwrite the lists, but must not keep them.
type Call struct {
	M *Machine
	Args
}

// A CallDescr describes a residual call.
type CallDescr struct {
	Args   string // a kind letter for each argument
	Effect Effect
	Tag    string
}

// A Callee is the target of an inline_call: Code, or else Func. It may be bound late.
type Callee struct {
	Name string
	Code *Code
	Func *Func
}

// A Field is a field descr. Without accessors it is a field of a *Struct. An accessor
// may assert its object's type bluntly: a Go run-time error is reported as a fault.
type Field struct {
	Name string // two descrs of one name are one field
	Pure bool   // the host never changes it, whatever opcode reads it
	Get  func(object any) Value
	Set  func(object any, v Value)
	Raw  func(class int64) int64 // for getfield_raw_i
}

// A Size is a size descr. Without New it makes a *Struct.
type Size struct {
	Name  string
	Class int64 // the class word of its *Structs
	New   func() any
}

// An Array is an array or interior field descr. Without accessors it describes *Items.
// The machine checks indices against Len.
type Array struct {
	Name     string
	ItemSize int // in bytes; 0 means 8
	Signed   bool
	Pure     bool // the host never changes the items, whatever opcode reads them
	Len      func(array any) int
	Get      func(array any, i int) Value
}

// A Struct is an object of a Size that the host has not bound.
type Struct struct {
	Size   *Size
	Fields map[string]Value // by Field.Name; a missing one is zero
}

// Items is an array of an Array that the host has not bound.
type Items struct{ Values []Value }

// Make returns a zeroed object.
func (s *Size) Make() any {
	if s.New != nil {
		return s.New()
	}
	return &Struct{s, map[string]Value{}}
}

// Read returns the field of object.
func (f *Field) Read(object any) Value {
	if s, ok := object.(*Struct); ok {
		return s.Fields[f.Name]
	}
	if object == nil || f.Get == nil {
		Faultf("cannot read field %s of %s", f.Name, describe(object))
	}
	return f.Get(object)
}

// Write sets the field of object.
func (f *Field) Write(object any, v Value) {
	if s, ok := object.(*Struct); ok {
		s.Fields[f.Name] = v
		return
	}
	if object == nil || f.Set == nil {
		Faultf("cannot write field %s of %s", f.Name, describe(object))
	}
	f.Set(object, v)
}

// maxItems bounds an array that a listing allocates.
const maxItems = 1 << 26

// Make returns an array of n zeroed items.
func (a *Array) Make(n int64) any {
	if n < 0 || n > maxItems {
		Faultf("cannot allocate an array of %d items: the limit is %d", n, maxItems)
	}
	return &Items{make([]Value, n)}
}

// Width returns the size of an item in bytes.
func (a *Array) Width() int {
	if a.ItemSize == 0 {
		return 8
	}
	return a.ItemSize
}

// narrow cuts an integer to the width of an item, and extends it again.
func (a *Array) narrow(w uint64) uint64 {
	shift := 64 - 8*a.Width()
	if a.Signed {
		return uint64(int64(w<<shift) >> shift)
	}
	return w << shift >> shift
}

func (a *Array) length(array any) int {
	if items, ok := array.(*Items); ok {
		return len(items.Values)
	}
	if array == nil || a.Len == nil {
		Faultf("%s is not an array", describe(array))
	}
	return a.Len(array)
}

func (a *Array) checkIndex(array any, i int64) {
	if n := a.length(array); i < 0 || i >= int64(n) {
		Faultf("index %d is outside an array of %d items", i, n)
	}
}

// Read returns item i of array.
func (a *Array) Read(array any, i int64) Value {
	a.checkIndex(array, i)
	if items, ok := array.(*Items); ok {
		return items.Values[i]
	}
	return a.Get(array, int(i))
}

// Write sets item i of array.
func (a *Array) Write(array any, i int64, v Value) {
	a.checkIndex(array, i)
	v.Bits = a.narrow(v.Bits)
	items, ok := array.(*Items)
	if !ok {
		Faultf("the items of %s cannot be set", describe(array))
	}
	items.Values[i] = v
}
