package element

import (
	"math"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
)

// An Operand is one input of a promotion.
type Operand struct {
	DType  dtype.DType
	Weak   bool        // a Python int, float or complex
	Scalar *core.Array // the value, if the operand has no axes
}

// kindOrder ranks kinds by which takes the lead in a promotion.
const kindOrder = "buifcmMSUVTO"

// ResultType returns the type to which operands promote: NumPy's result_type, by the
// rules of NumPy 1 if valueBased is set. There must be at least one.
func ResultType(valueBased bool, operands ...Operand) dtype.DType {
	if valueBased {
		return resultByValue(operands)
	}
	// Starting from the highest kind makes the order of the operands irrelevant.
	var result dtype.DType
	for _, o := range operands {
		if !o.Weak && strings.IndexByte(kindOrder, byte(o.DType.Kind())) > strings.IndexByte(kindOrder, byte(result.Kind())) {
			result = o.DType
		}
	}
	if result.IsZero() && len(operands) == 1 {
		return operands[0].DType
	}
	for _, o := range operands {
		if !o.Weak {
			result = fault.Must(dtype.Promote(result, o.DType))
		}
	}
	for _, o := range operands {
		if o.Weak {
			result = promoteWeak(result, o.DType)
		}
	}
	return result
}

// promoteWeak lets a Python scalar raise the kind of strong, but not its precision.
func promoteWeak(strong, weak dtype.DType) dtype.DType {
	if weak.IsInteger() {
		weak = dtype.Int64
	}
	switch {
	case strong.IsZero():
		return weak
	case strong.IsText():
		fault.Raise(fault.Type, "the dtype %v and a Python number have no common dtype", strong)
	case weak.Kind() == dtype.KindComplex && strong.IsInexact():
		weak = dtype.Complex64
	case minifloat.IsExtension(strong) && weak.IsInexact(): // as in the ufuncs of ml_dtypes
		weak = dtype.Float32
	case strong.IsNumeric() && category(strong) >= category(weak):
		return strong
	}
	return fault.Must(dtype.Promote(strong, weak))
}

// category ranks bool, integers, inexact numbers and all other types.
func category(dt dtype.DType) int {
	switch {
	case dt.Kind() == dtype.KindBool:
		return 0
	case dt.IsInteger():
		return 1
	case dt.IsInexact():
		return 2
	}
	return 3
}

// valuesCount reports whether NumPy 1 would look at the values of the scalars:
// there is an array, and no scalar is of a higher category than all arrays.
func valuesCount(operands []Operand) bool {
	arrays, scalars := -1, -1
	for _, o := range operands {
		if o.Scalar == nil {
			arrays = max(arrays, category(o.DType))
		} else {
			scalars = max(scalars, category(o.DType))
		}
	}
	return arrays >= scalars
}

func resultByValue(operands []Operand) dtype.DType {
	byValue := valuesCount(operands)
	var result Small
	for i, o := range operands {
		next := Small{DType: o.DType}
		if byValue && o.Scalar != nil {
			next = smallest(o.Scalar)
		}
		if i == 0 {
			result = next
		} else {
			result = PromoteSmall(result, next)
		}
	}
	return result.DType.Native()
}

// TypesByValue gives each operand the strong type with which NumPy 1 would have it
// choose a ufunc's loop. The value of a scalar always converts to its new type.
func TypesByValue(operands []Operand) {
	byValue, unsigned := valuesCount(operands), true
	for _, o := range operands {
		if o.DType.Kind() == dtype.KindInt && (o.Scalar == nil || !smallest(o.Scalar).Unsigned) {
			unsigned = false
		}
	}
	for i, o := range operands {
		operands[i].Weak = false
		if byValue && o.Scalar != nil {
			operands[i].DType = smallest(o.Scalar).as(unsigned)
		}
	}
}

// A Small is a type in value-based promotion. Unsigned, the "small unsigned" flag, says that
// it stands for a scalar that fits both the signed and the unsigned type of its width.
type Small struct {
	DType    dtype.DType
	Unsigned bool
}

var (
	signedTypes   = [...]dtype.DType{1: dtype.Int8, 2: dtype.Int16, 4: dtype.Int32, 8: dtype.Int64}
	unsignedTypes = [...]dtype.DType{1: dtype.Uint8, 2: dtype.Uint16, 4: dtype.Uint32, 8: dtype.Uint64}
)

// as returns the type of s with the given signedness, if s is free to take either.
func (s Small) as(unsigned bool) dtype.DType {
	switch {
	case !s.Unsigned || !s.DType.IsInteger():
		return s.DType
	case unsigned:
		return unsignedTypes[s.DType.ItemSize()]
	}
	return signedTypes[s.DType.ItemSize()]
}

// PromoteSmall is one step of value-based promotion.
func PromoteSmall(a, b Small) Small {
	isUnsigned := func(s Small) bool { return s.DType.Kind() == dtype.KindBool || s.DType.Kind() == dtype.KindUint }
	if a.Unsigned {
		a.DType = a.as(isUnsigned(b))
	} else {
		b.DType = b.as(isUnsigned(a))
	}
	result := Small{DType: fault.Must(dtype.Promote(a.DType, b.DType))}
	if a.DType.ItemSize() < b.DType.ItemSize() {
		a, b = b, a
	}
	narrowerAgrees := b.DType.ItemSize() < a.DType.ItemSize() && b.DType.Kind() != dtype.KindInt
	result.Unsigned = a.Unsigned && (b.Unsigned || narrowerAgrees)
	return result
}

// MinScalarType returns the smallest type of its kind that holds the value of a 0-d array.
func MinScalarType(scalar *core.Array) dtype.DType { return smallest(scalar).as(true) }

// ValueCasts reports whether NumPy 1 would allow the cast for the value of a 0-d array.
func ValueCasts(scalar *core.Array, to dtype.DType, mode dtype.Casting) bool {
	return dtype.CanCast(smallest(scalar).as(to.Kind() == dtype.KindUint), to, mode)
}

func smallest(scalar *core.Array) Small {
	dt := scalar.DType()
	if !dt.IsNumeric() || dt == dtype.Bool {
		return Small{DType: dt}
	}
	var n number
	core.Guard(func() { n = loadNumber(dt, scalar.Data()) }, scalar)
	if n.inexact() {
		return Small{DType: smallestInexact(n, dt)}
	}
	for size := 1; ; size *= 2 {
		if n.fits(signedTypes[size]) {
			return Small{signedTypes[size], !n.negative()}
		}
		if n.fits(unsignedTypes[size]) {
			return Small{DType: unsignedTypes[size]}
		}
	}
}

func smallestInexact(n number, dt dtype.DType) dtype.DType {
	const halfLimit, singleLimit = 65000, 3.4e38 // NumPy's, a little short of the true ones
	size := math.Max(math.Abs(n.re), math.Abs(n.im))
	switch {
	case n.kind == dtype.KindComplex && size < singleLimit:
		return dtype.Complex64
	case n.kind == dtype.KindComplex:
	case size < halfLimit || !(size <= math.MaxFloat64) || dt.Num() == dtype.NumFloat16:
		return dtype.Float16
	case size < singleLimit:
		return dtype.Float32
	}
	return dt.Native()
}
