package dtype

import (
	"slices"
	"strconv"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/base/typenum"
)

// Casting says which conversions are allowed. Each mode allows those before it.
type Casting uint8

// The casting modes.
const (
	No        Casting = iota // only between equal types
	Equiv                    // also a change of byte order or of a record's layout
	Safe                     // also what preserves values
	SameKind                 // also within a kind, like float64 to float32
	Unsafe                   // any conversion that exists
	SameValue                // any conversion between numbers that changes no element; only AsType takes it

	impossible
)

var castingNames = [...]string{"no", "equiv", "safe", "same_kind", "unsafe", "same_value"}

// String returns NumPy's name for c, such as "same_kind".
func (c Casting) String() string {
	if c > SameValue {
		return "Casting(" + strconv.Itoa(int(c)) + ")"
	}
	return castingNames[c]
}

// ParseCasting returns the mode that NumPy calls name.
func ParseCasting(name string) (Casting, error) {
	if i := slices.Index(castingNames[:], name); i >= 0 {
		return Casting(i), nil
	}
	return 0, fault.New(fault.Value, "casting must be one of 'no', 'equiv', 'safe', 'same_kind', 'unsafe' (got '%s')", name)
}

// CanCast reports whether the mode allows converting elements of one type to another.
func CanCast(from, to DType, mode Casting) bool {
	return strictest(from, to) <= min(mode, Unsafe)
}

// strictest returns the first mode that allows a cast.
func strictest(from, to DType) Casting {
	f, t := from.p, to.p
	switch {
	case f == nil || t == nil:
		return impossible
	case f == t:
		return No
	case f.numeric && t.numeric:
		return numericCasting[f.num][t.num]
	case f.kind == KindObject || t.kind == KindObject || f.kind == KindString || t.kind == KindString:
		return objectCasting(from, to)
	case f.kind == KindVoid || t.kind == KindVoid:
		return voidCasting(from, to)
	case to.IsText():
		return textCasting(from, to)
	case f.kind == t.kind:
		return timeCasting(f, t)
	case t.kind == KindTimedelta && f.numeric && !from.IsInexact():
		return max(Safe, numericCasting[f.num][NumInt64])
	}
	return Unsafe
}

var numericCasting = func() (table [typenum.Limit][typenum.Limit]Casting) {
	for _, from := range numbers {
		for _, to := range numbers {
			table[from.p.num][to.p.num] = numberCasting(from.p, to.p)
		}
	}
	return table
}()

func numberCasting(from, to *descr) Casting {
	// A number's alignment is the width of its real part.
	holds := to.align >= from.align
	if from.kind != to.kind && (from.kind == KindInt || from.kind == KindUint) {
		holds = to.align > from.align || to.align == 8 && to.kind != KindInt
	}
	switch {
	case from == to:
		return Equiv // only reached with different byte orders
	case minifloat.IsExtension(DType{from}) || minifloat.IsExtension(DType{to}):
		return extensionCasting(from, to)
	case kindRank(from.kind) > kindRank(to.kind):
		return Unsafe
	case holds:
		return Safe
	}
	return SameKind
}

func kindRank(k Kind) int {
	return slices.Index([]Kind{KindBool, KindUint, KindInt, KindFloat, KindComplex}, k)
}

func orderCasting(from, to *descr) Casting {
	if from.swapped == to.swapped {
		return No
	}
	return Equiv
}

// textWidth returns the number of characters that NumPy reserves for an element of d
// when it converts a number or text to text of no given length.
func (d DType) textWidth() int {
	switch {
	case d.IsInexact():
		return 32 * d.p.size / d.p.align // for each part
	case d.IsNumeric():
		return textWidths[d.p.num]
	}
	return d.Chars()
}

var textWidths = [typenum.Limit]int{
	NumBool: 5, NumInt8: 4, NumUint8: 3, NumInt16: 6, NumUint16: 5, NumInt32: 11, NumUint32: 10, NumInt64: 21, NumUint64: 20,
}

func textCasting(from, to DType) Casting {
	switch {
	case from.IsTime(), from.Kind() == KindStr && to.Kind() == KindBytes:
		return Unsafe
	case from.Kind() == to.Kind() && (from.p.size == to.p.size || to.IsUnsized()):
		return orderCasting(from.p, to.p)
	case to.IsUnsized() || to.Chars() >= from.textWidth():
		return Safe
	}
	return SameKind
}

func voidCasting(from, to DType) Casting {
	switch {
	case to.isRaw() && from.HasObject() && !to.IsUnsized():
		return impossible
	case to.isRaw() && to.IsUnsized() && from.Kind() == KindVoid && !from.IsSubarray():
		return No
	case to.isRaw() && to.IsUnsized():
		return Safe
	case from.IsRecord() && to.IsRecord():
		return recordCasting(from.p, to.p)
	case from.IsRecord() && from.NumFields() == 1:
		return max(Unsafe, strictest(from.p.fields[0].Type, to))
	case from.IsRecord():
		return impossible
	case to.IsRecord():
		mode := Unsafe
		for _, f := range to.p.fields {
			mode = max(mode, strictest(from, f.Type))
		}
		return mode
	case from.IsSubarray() || to.IsSubarray():
		return max(shapeCasting(from.p.shape, to.p.shape), strictest(from.Base(), to.Base()))
	case to.Kind() != KindVoid:
		return Unsafe
	case from.p.size <= to.p.size:
		return Safe
	case from.Kind() == KindVoid:
		return SameKind
	}
	return Unsafe
}

func shapeCasting(from, to []int) Casting {
	switch {
	case slices.Equal(from, to):
		return No
	case from == nil:
		return Safe
	}
	return Unsafe
}

// recordCasting pairs fields by position.
func recordCasting(from, to *descr) Casting {
	if len(from.fields) != len(to.fields) {
		return impossible
	}
	mode := No
	for i, f := range from.fields {
		t := to.fields[i]
		mode = max(mode, strictest(f.Type, t.Type))
		if f.Name != t.Name || f.Title != t.Title {
			mode = max(mode, Safe)
		}
		if f.Offset != t.Offset || from.size != to.size {
			mode = max(mode, Equiv)
		}
	}
	return mode
}
