package ops

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
)

// A Ufunc is one row of the table.
type Ufunc struct {
	Name        string
	In, Out     int
	Identity    any  // nil, a bool, an int or a float64
	Reorderable bool // a reduction may take its elements in any order
	ID          int  // the row's index in All

	// Func is the loop of a ufunc that is no row, and calls a function on objects.
	Func func(operands []any) any

	aliases []string
	rule    rule
	floats  floats
	result  result
	cost    int // of the float64 loop, or else the int64 one

	// A row has a loop for each dtype whose class has a body. all stands for the four.
	boolean, integer, float, complex, all body
	folding                               body // replaces float in reductions, if that depends on the order of its operands

	recent [recentLoops]atomic.Pointer[resolution]
}

// floats says which inexact dtypes a row has loops for.
type floats uint8

const (
	allFloats floats = iota
	ofNumPy          // not those of ml_dtypes
	singleAndDouble
	doubleOnly
)

func (f floats) include(dt dtype.DType) bool {
	switch f {
	case ofNumPy:
		return !minifloat.IsExtension(dt)
	case singleAndDouble:
		return minifloat.Of(dt) == nil
	case doubleOnly:
		return dt.Real() == dtype.Float64
	}
	return true
}

// A result says what a row's loops return.
type result uint8

const (
	sameResult   result = iota // the dtype of the inputs
	boolResult                 // bool
	realResult                 // the same, or the parts' dtype for complex inputs
	byteResult                 // uint8
	withExponent               // the same, and an int32
)

// A Loop is a ufunc at particular dtypes. Loops are interned, so equal loops are one pointer.
type Loop struct {
	Ufunc   *Ufunc
	In, Out []dtype.DType
	Cost    int   // roughly, in hundredths of a nanosecond an element
	Check   Check // see Checked

	body    body
	folding *Loop
}

// Folding returns the loop with which a reduction by l combines its elements.
func (l *Loop) Folding() *Loop { return cmp.Or(l.folding, l) }

// A class is a set of dtypes that share a body, in the order of promotion.
type class uint8

const (
	boolClass class = iota
	unsignedClass
	signedClass
	floatClass
	complexClass
	timeClass
	otherClass
)

func classOf(dt dtype.DType) class {
	switch dt.Kind() {
	case dtype.KindBool:
		return boolClass
	case dtype.KindUint:
		return unsignedClass
	case dtype.KindInt:
		return signedClass
	case dtype.KindFloat:
		return floatClass
	case dtype.KindComplex:
		return complexClass
	case dtype.KindDatetime, dtype.KindTimedelta:
		return timeClass
	}
	return otherClass
}

// bodyFor returns the body for a numeric dtype, or nil.
func (u *Ufunc) bodyFor(dt dtype.DType) body {
	if b := [...]body{u.boolean, u.integer, u.integer, u.float, u.complex}[classOf(dt)]; b != nil {
		return b
	}
	return u.all
}

type loopKey struct {
	ufunc *Ufunc
	in    [3]dtype.DType
	out   dtype.DType
}

var interned sync.Map // loopKey to *Loop

// intern returns u's one loop with these dtypes, which runs b if it is new.
func (u *Ufunc) intern(in, out []dtype.DType, cost int, b body) *Loop {
	key := loopKey{ufunc: u, out: out[0]}
	copy(key.in[:], in)
	loop := &Loop{Ufunc: u, In: in, Out: out, Cost: max(cost, basicCost), body: b}
	if u.folding != nil && classOf(out[0]) == floatClass {
		twin := *loop
		twin.body, loop.folding = u.folding, &twin
	}
	l, _ := interned.LoadOrStore(key, loop)
	return l.(*Loop)
}

// basicCost is the cost of a loop that takes an instruction or two.
const basicCost = 10

// signature returns the dtypes of the loop whose principal dtype is dt.
func (u *Ufunc) signature(dt dtype.DType) (in, out []dtype.DType) {
	in = slices.Repeat([]dtype.DType{dt}, u.In)
	out = slices.Repeat([]dtype.DType{dt}, u.Out)
	switch u.result {
	case boolResult:
		out[0] = dtype.Bool
	case byteResult:
		out[0] = dtype.Uint8
	case withExponent:
		out[1] = dtype.Int32
	case realResult:
		out[0] = dt.Real()
	}
	if u.rule == choice {
		in[0] = dtype.Bool
	}
	return in, out
}

// Loops returns the numeric loops, in the order that resolution tries them. The
// caller must not change them.
func (u *Ufunc) Loops() []*Loop {
	if loops, ok := loopLists.Load(u); ok {
		return loops.([]*Loop)
	}
	var loops []*Loop
	for _, dt := range numericTypes() {
		b := u.bodyFor(dt)
		if b == nil || !u.floats.include(dt) {
			continue
		}
		in, out := u.signature(dt)
		cost := u.cost
		if classOf(dt) == complexClass {
			cost = 4 * max(cost, basicCost)
		}
		if u.rule == scaling {
			loops = append(loops, u.intern([]dtype.DType{dt, dtype.Int32}, out, cost, b))
			in[1] = dtype.Int64
		}
		loops = append(loops, u.intern(in, out, cost, b))
		if u.rule == comparison && dt == dtype.Uint64 {
			loops = append(loops,
				u.intern([]dtype.DType{dtype.Int64, dtype.Uint64}, out, cost, mixedSigns{b}),
				u.intern([]dtype.DType{dtype.Uint64, dtype.Int64}, out, cost, mixedSigns{b}))
		}
	}
	loopLists.Store(u, loops)
	return loops
}

var loopLists sync.Map // *Ufunc to []*Loop

func numericTypes() []dtype.DType {
	return []dtype.DType{
		dtype.Bool, dtype.Int8, dtype.Uint8, dtype.Int16, dtype.Uint16, dtype.Int32, dtype.Uint32,
		dtype.Int64, dtype.Uint64, dtype.Float16, dtype.BFloat16, dtype.Float8E4M3FN, dtype.Float8E5M2,
		dtype.Float32, dtype.Float64, dtype.Complex64, dtype.Complex128,
	}
}

var table = slices.Concat(arithmeticRows, divisionRows, comparisonRows, logicRows, floatRows, elementaryRows, specialRows)

func init() {
	for i, u := range table {
		u.ID = i
	}
}

// All returns every row. The caller must not change the slice.
func All() []*Ufunc { return table }

// Aliases returns NumPy's other names for u.
func (u *Ufunc) Aliases() []string { return u.aliases }

// Lookup returns the row that NumPy knows by name, or nil.
func Lookup(name string) *Ufunc {
	for _, u := range table {
		if u.Name == name || slices.Contains(u.aliases, name) {
			return u
		}
	}
	return nil
}

// The status bits.
const (
	negativePower = 1 << iota // an integer raised to a negative power
	timeOverflow              // arithmetic on times has left the range of int64
	unitOverflow              // a time does not fit a finer unit
)

// StatusError returns the failure that the rows report in a kernel's status word, or nil.
func StatusError(status uint64) *fault.Error {
	if status&negativePower != 0 {
		return fault.New(fault.Value, "Integers to negative integer powers are not allowed.")
	}
	if status&unitOverflow != 0 {
		return fault.New(fault.Overflow, chrono.OverflowMessage)
	}
	if status&timeOverflow != 0 {
		return fault.New(fault.Overflow, "Overflow in datetime64 or timedelta64 arithmetic")
	}
	return nil
}
