// Package dtype describes the elements of arrays, with NumPy 2's rules for casting
// and promotion between them. It knows nothing of arrays.
//
// A [DType] is immutable and interned: two that describe the same type are ==,
// records and datetimes included. Constructors panic with the error type of package
// np on a bad argument; [Parse], [ForType] and [Promote] return it.
package dtype

import (
	"slices"

	"github.com/numjit/numjit/internal/base/typenum"
)

// A Kind is the general class of a dtype: NumPy's dtype.kind character.
type Kind byte

// The kinds of dtype. Records and subarrays are of KindVoid.
const (
	KindBool      Kind = 'b'
	KindInt       Kind = 'i'
	KindUint      Kind = 'u'
	KindFloat     Kind = 'f'
	KindComplex   Kind = 'c'
	KindBytes     Kind = 'S'
	KindStr       Kind = 'U'
	KindVoid      Kind = 'V'
	KindDatetime  Kind = 'M'
	KindTimedelta Kind = 'm'
	KindObject    Kind = 'O'
	KindString    Kind = 'T' // of any length, where KindStr has a fixed one
)

func (k Kind) String() string { return string(rune(k)) }

// NumPy's type numbers, as [DType.Num] returns them.
const (
	NumBool       = 0
	NumInt8       = 1
	NumUint8      = 2
	NumInt16      = 3
	NumUint16     = 4
	NumInt32      = 5
	NumUint32     = 6
	NumInt64      = 7
	NumUint64     = 8
	NumFloat32    = 11
	NumFloat64    = 12
	NumComplex64  = 14
	NumComplex128 = 15
	NumObject     = 17
	NumBytes      = 18
	NumStr        = 19
	NumVoid       = 20
	NumDatetime   = 21
	NumTimedelta  = 22
	NumFloat16    = 23
)

// A DType is the type of an array's elements. The zero value means "not given".
type DType struct{ p *descr }

type descr struct {
	kind    Kind
	swapped bool // a big-endian scalar
	foreign bool // swapped, or holding something swapped
	numeric bool
	record  bool
	aligned bool // a record laid out as a C struct
	objects bool // refers to values, or holds something that does
	strict  bool // a String that takes only strings
	letter  bool // see typenum.Letter
	hasNA   bool
	na      any // what stands for a missing string
	unit    Unit
	num     int
	size    int
	align   int
	count   int // units per tick
	depth   int // levels of records
	leaves  int // fields at all levels
	id      uint64
	fields  []Field
	index   map[string]int // by name and by title
	base    DType          // of a subarray
	shape   []int
}

// The boolean and numeric dtypes, in native byte order.
var (
	Bool       = DType{&native[NumBool]}
	Int8       = DType{&native[NumInt8]}
	Int16      = DType{&native[NumInt16]}
	Int32      = DType{&native[NumInt32]}
	Int64      = DType{&native[NumInt64]}
	Uint8      = DType{&native[NumUint8]}
	Uint16     = DType{&native[NumUint16]}
	Uint32     = DType{&native[NumUint32]}
	Uint64     = DType{&native[NumUint64]}
	Float16    = DType{&native[NumFloat16]}
	Float32    = DType{&native[NumFloat32]}
	Float64    = DType{&native[NumFloat64]}
	Complex64  = DType{&native[NumComplex64]}
	Complex128 = DType{&native[NumComplex128]}
)

var native = [typenum.Limit]descr{
	NumBool:       {kind: KindBool, num: NumBool, size: 1, align: 1, numeric: true},
	NumInt8:       {kind: KindInt, num: NumInt8, size: 1, align: 1, numeric: true},
	NumUint8:      {kind: KindUint, num: NumUint8, size: 1, align: 1, numeric: true},
	NumInt16:      {kind: KindInt, num: NumInt16, size: 2, align: 2, numeric: true},
	NumUint16:     {kind: KindUint, num: NumUint16, size: 2, align: 2, numeric: true},
	NumInt32:      {kind: KindInt, num: NumInt32, size: 4, align: 4, numeric: true},
	NumUint32:     {kind: KindUint, num: NumUint32, size: 4, align: 4, numeric: true},
	NumInt64:      {kind: KindInt, num: NumInt64, size: 8, align: 8, numeric: true},
	NumUint64:     {kind: KindUint, num: NumUint64, size: 8, align: 8, numeric: true},
	NumFloat16:    {kind: KindFloat, num: NumFloat16, size: 2, align: 2, numeric: true},
	NumFloat32:    {kind: KindFloat, num: NumFloat32, size: 4, align: 4, numeric: true},
	NumFloat64:    {kind: KindFloat, num: NumFloat64, size: 8, align: 8, numeric: true},
	NumComplex64:  {kind: KindComplex, num: NumComplex64, size: 8, align: 4, numeric: true},
	NumComplex128: {kind: KindComplex, num: NumComplex128, size: 16, align: 8, numeric: true},
}

// numbers lists the numeric dtypes in the order in which promotion tries them.
var numbers = [...]DType{
	Bool, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64,
	Float16, BFloat16, Float8E4M3FN, Float8E5M2, Float32, Float64, Complex64, Complex128,
}

var notGiven = descr{num: -1, align: 1}

func (d DType) get() *descr {
	if d.p == nil {
		return &notGiven
	}
	return d.p
}

// IsZero reports whether d is the zero value, which describes no type.
func (d DType) IsZero() bool { return d.p == nil }

// Kind returns the class of d, or 0 for the zero value.
func (d DType) Kind() Kind { return d.get().kind }

// Num returns NumPy's type number, which ignores byte order, length and unit.
// It is -1 for the zero value.
func (d DType) Num() int { return d.get().num }

// ItemSize returns the size of one element in bytes.
func (d DType) ItemSize() int { return d.get().size }

// Alignment returns the alignment in bytes that a C compiler gives to d.
func (d DType) Alignment() int { return d.get().align }

// IsNative reports whether d, with all its fields, is in the machine's byte order.
func (d DType) IsNative() bool { return !d.get().foreign }

// IsNumeric reports whether d is bool, an integer, a float or a complex type.
func (d DType) IsNumeric() bool { return d.get().numeric }

// IsInteger reports whether d is a signed or an unsigned integer type.
func (d DType) IsInteger() bool { k := d.Kind(); return k == KindInt || k == KindUint }

// IsInexact reports whether d is a float or a complex type.
func (d DType) IsInexact() bool { k := d.Kind(); return k == KindFloat || k == KindComplex }

// IsText reports whether d holds byte strings or Unicode strings.
func (d DType) IsText() bool { k := d.Kind(); return k == KindBytes || k == KindStr }

// IsTime reports whether d is a datetime64 or a timedelta64 type.
func (d DType) IsTime() bool { k := d.Kind(); return k == KindDatetime || k == KindTimedelta }

// IsRecord reports whether d is a structured type, even one of no fields.
func (d DType) IsRecord() bool { return d.get().record }

// IsAlignedStruct reports whether d is a record that is padded like a C struct.
func (d DType) IsAlignedStruct() bool { return d.get().aligned }

// IsSubarray reports whether each element of d is an array of [DType.Base].
func (d DType) IsSubarray() bool { return d.get().shape != nil }

// Base returns the element type of a subarray, and any other d itself.
func (d DType) Base() DType {
	if d.IsSubarray() {
		return d.p.base
	}
	return d
}

// Shape returns a copy of the shape of a subarray, and nil for other types.
func (d DType) Shape() []int { return slices.Clone(d.get().shape) }

// Chars returns the number of characters in an element of a text type.
func (d DType) Chars() int {
	if d.Kind() == KindStr {
		return d.p.size / 4
	}
	return d.ItemSize()
}

// Real returns the float type of a complex type's parts, and any other d itself.
func (d DType) Real() DType {
	switch d.Num() {
	case NumComplex64:
		return Float32.withSwap(d.p.swapped)
	case NumComplex128:
		return Float64.withSwap(d.p.swapped)
	}
	return d
}

// Equal is NumPy's == on dtypes. It is looser than Go's ==: it ignores whether
// a record was declared as aligned.
func (d DType) Equal(e DType) bool {
	return d == e || !d.IsNumeric() && d.Kind() != KindString && d.ItemSize() == e.ItemSize() && CanCast(d, e, No)
}
