package ops

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
)

// An Operand is what resolution knows of an input. A weak one is a Python scalar,
// whose DType is Int64, Float64 or Complex128.
type Operand struct {
	DType dtype.DType
	Weak  bool
}

// A rule says how a row chooses among its loops.
type rule uint8

const (
	firstSafe    rule = iota // the first loop to which the inputs cast safely
	scaling                  // likewise, where the second input is an int32 or an int64
	comparison               // likewise, with loops between int64 and uint64
	trueDivision             // likewise, but integers divide as float64
	uniform                  // the loop of the inputs' common type
	choice                   // likewise, after a condition of any type
	logical                  // the bool loop, whatever the inputs
)

// A request is the arguments of Resolve.
type request struct {
	in      [3]Operand
	dt      dtype.DType
	casting dtype.Casting
}

// A resolution is a request that succeeded. Each row keeps its recent ones in a
// direct-mapped table.
type resolution struct {
	request
	loop *Loop
}

const recentLoops = 61

// Resolve returns the loop that NumPy 2 chooses for the inputs; dt is the dtype=
// keyword, or zero. It panics if there is none, or if casting forbids converting an input.
func (u *Ufunc) Resolve(in []Operand, dt dtype.DType, casting dtype.Casting) *Loop {
	hash := uint32(casting) + 5*uint32(dt.Num()+1)
	for _, x := range in {
		hash = hash*50 + 2*uint32(x.DType.Num())
		if x.Weak {
			hash++
		}
	}
	slot := &u.recent[hash%recentLoops]
	if r := slot.Load(); r != nil && r.dt == dt && r.casting == casting && slices.Equal(r.in[:len(in)], in) {
		return r.loop
	}
	r := &resolution{request: request{dt: dt, casting: casting}}
	copy(r.in[:], in)
	r.loop = u.resolve(r.in[:u.In], dt, casting)
	slot.Store(r)
	return r.loop
}

func (u *Ufunc) resolve(in []Operand, dt dtype.DType, casting dtype.Casting) *Loop {
	if !dt.IsZero() && !dt.IsNative() {
		fault.Raise(fault.Type, "the dtype argument of ufunc '%s' selects only the general type, not a byte order", u.Name)
	}
	var l *Loop
	switch involved(in, dt) {
	case otherClass:
	case timeClass:
		if l = resolveTime(u, in, dt); l == nil && u.rule == logical {
			l = u.resolveNumeric(in, dt, casting)
		}
	default:
		l = u.resolveNumeric(in, dt, casting)
	}
	if l == nil {
		panic(u.noLoop(in, dt))
	}
	for i, x := range in {
		tested := u.rule == logical || u.rule == choice && i == 0
		if !tested && !x.canCast(l.In[i], casting) {
			fault.Raise(fault.Cast, "Cannot cast ufunc '%s' input %d from %s to %s with casting rule '%s'",
				u.Name, i, x.DType.Repr(), l.In[i].Repr(), casting)
		}
	}
	return l
}

// involved returns the highest class among the inputs and dt.
func involved(in []Operand, dt dtype.DType) (highest class) {
	if !dt.IsZero() {
		highest = classOf(dt)
	}
	for _, x := range in {
		highest = max(highest, classOf(x.DType))
	}
	return highest
}

func (u *Ufunc) resolveNumeric(in []Operand, dt dtype.DType, casting dtype.Casting) *Loop {
	if dt.IsZero() {
		switch {
		case u.rule == uniform:
			if dt = commonType(in); !u.floats.include(dt) {
				dt = dtype.Float32
			}
		case u.rule == choice:
			dt = commonType(in[1:])
		case u.rule == trueDivision && involved(in, dt) < floatClass:
			dt = dtype.Float64
		}
	}
	loops := u.Loops()
	if !dt.IsZero() {
		loops = slices.DeleteFunc(slices.Clone(loops), func(l *Loop) bool { return l.Out[0] != dt })
	}
	sized := sizeScalars(in)
	for _, l := range loops {
		if l.accepts(sized, dtype.Safe) || u.rule == logical {
			return l
		}
	}
	// A dtype that was asked for holds for the inputs too, as far as casting allows.
	for _, l := range loops {
		if !dt.IsZero() && (l.In[0] == dt || u.rule == choice) && (u.rule != scaling || l.accepts(in, casting)) {
			return l
		}
	}
	return nil
}

func (l *Loop) accepts(in []Operand, casting dtype.Casting) bool {
	for i, x := range in {
		if !x.canCast(l.In[i], casting) {
			return false
		}
	}
	return true
}

// sizeScalars returns the inputs as the search for a loop sees them: Python's scalars
// stay weak only beside an array that is at least of their sort (bool, integer, inexact).
func sizeScalars(in []Operand) []Operand {
	arrays, scalars := -1, -1
	for _, x := range in {
		if sort := min(x.level(), 2); x.Weak {
			scalars = max(scalars, sort)
		} else {
			arrays = max(arrays, sort)
		}
	}
	sized := slices.Clone(in)
	for i := range sized {
		sized[i].Weak = sized[i].Weak && arrays >= scalars
	}
	return sized
}

// level orders bool, integers, floats and complex numbers. A duration takes what an integer does.
func (x Operand) level() int { return [...]int{0, 1, 1, 2, 3, 1, -1}[classOf(x.DType)] }

// weakLevel returns the highest level of Python scalar that takes the dtype dt. In ml_dtypes
// a Python float does not, and makes the result a float32.
func weakLevel(dt dtype.DType) int {
	if minifloat.IsExtension(dt) {
		return 1
	}
	return Operand{DType: dt}.level()
}

func (x Operand) canCast(to dtype.DType, casting dtype.Casting) bool {
	if x.Weak && to.IsNumeric() && x.level() <= weakLevel(to) {
		return casting != dtype.Equiv || to == x.DType
	}
	return dtype.CanCast(x.DType, to, casting)
}

// commonType is NumPy's result_type. It panics if the inputs have none.
func commonType(in []Operand) dtype.DType {
	var strong, weak dtype.DType
	for _, x := range in {
		into := &strong
		if x.Weak {
			into = &weak
		}
		if into.IsZero() {
			*into = x.DType
		}
		*into = fault.Must(dtype.Promote(*into, x.DType))
	}
	switch {
	case strong.IsZero():
		return weak
	case weak.IsZero() || (Operand{DType: weak}).level() <= weakLevel(strong):
		return strong
	case classOf(strong) == classOf(weak):
		weak = dtype.Float32
	case classOf(strong) == floatClass:
		weak = dtype.Complex64
	}
	return fault.Must(dtype.Promote(strong, weak))
}

func (u *Ufunc) noLoop(in []Operand, dt dtype.DType) *fault.Error {
	names := make([]string, len(in))
	for i, x := range in {
		names[i] = x.DType.String()
	}
	types := strings.Join(names, ", ")
	if !dt.IsZero() {
		return fault.New(fault.Type, "ufunc '%s' has no loop from the input types (%s) to %s", u.Name, types, dt)
	}
	hint := ""
	if involved(in, dt) == boolClass {
		hint = map[*Ufunc]string{Subtract: "; use ^ or logical_xor instead", Negative: "; use ~ or logical_not instead"}[u]
	}
	return fault.New(fault.Type, "ufunc '%s' not supported for the input types (%s)%s", u.Name, types, hint)
}
