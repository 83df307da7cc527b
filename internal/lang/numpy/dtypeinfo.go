package numpy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

var (
	finfoClass = bind.Class[dtype.FloatInfo]("numpy", "finfo")
	iinfoClass = bind.Class[dtype.IntInfo]("numpy", "iinfo")
)

func defineDTypeInfo() {
	bind.Functions(numpy, func() []row {
		return []row{
			{"promote_types(type1, type2, /)", func(r *value.Run, a, b raw) (dtype.DType, error) {
				return dtype.Promote(toDType(r, a), toDType(r, b))
			}},
			{"can_cast(from_, to, casting='safe')", func(r *value.Run, from raw, to dtype.DType, opts ...np.Option) bool {
				if from == nil || to.IsZero() {
					value.Raise(value.TypeError, "did not understand one of the types; 'None' not accepted")
				}
				return np.CanCast(typeOrOperand(r, from), to, opts...)
			}},
			{"result_type(*arrays_and_dtypes)", resultType},
			{"min_scalar_type(a, /)", func(a *np.Array) dtype.DType { return np.MinScalarType(a) }},
			{"issubdtype(arg1, arg2)", func(r *value.Run, a, b raw) bool { return scalarClass(r, a).IsSubclass(scalarClass(r, b)) }},
			{"isdtype(dtype, kind)", isDType},
			{"common_type(*arrays)", commonType},
		}
	})
	numpy.Extend(func() value.Members { return value.Members{"typecodes": typeCodes()} })
	bind.Constructor(finfoClass, row{"finfo(dtype)", func(r *value.Run, x raw) dtype.FloatInfo { return dtype.FInfo(dtypeOfValue(r, x)) }})
	bind.Constructor(iinfoClass, row{"iinfo(int_type)", func(r *value.Run, x raw) dtype.IntInfo { return dtype.IInfo(dtypeOfValue(r, x)) }})
	finfoClass.Slots = value.Slots{Attr: finfoAttr, Repr: finfoRepr, Str: finfoStr}
	iinfoClass.Slots = value.Slots{Attr: iinfoAttr, Repr: iinfoRepr, Str: iinfoStr}
}

// typeOrOperand converts an argument that is an array, a number or a dtype's spelling.
func typeOrOperand(r *value.Run, x any) any {
	if a, ok := scalarArray(r, x); ok {
		return a
	}
	if _, ok := x.(*np.Array); ok || value.IsNumber(x) {
		return x
	}
	return toDType(r, x)
}

func resultType(r *value.Run, args []raw) dtype.DType {
	operands := []any{env(r)}
	for _, x := range args {
		operands = append(operands, typeOrOperand(r, x))
	}
	return np.ResultType(operands...)
}

func scalarClass(r *value.Run, x any) *value.Type {
	if t, ok := x.(*value.Type); ok && t.IsSubclass(generic) {
		return t
	}
	return scalarType(toDType(r, x))
}

func isDType(r *value.Run, x, kind raw) bool {
	strict := func(x any) dtype.DType {
		if t, ok := x.(*value.Type); (!ok || !t.IsSubclass(generic)) && !value.TypeOf(x).IsSubclass(dtypeClass) {
			value.Raise(value.TypeError, "isdtype() takes a NumPy dtype, not a '%s'", value.TypeName(x))
		}
		return toDType(r, x)
	}
	kinds, ok := kind.(value.Tuple)
	if !ok {
		kinds = value.Tuple{kind}
	}
	dt, found := strict(x), false
	for _, k := range kinds {
		if name, ok := k.(string); ok {
			found = dtype.IsDType(dt, name) || found
		} else {
			found = strict(k).Num() == dt.Num() || found
		}
	}
	return found
}

func commonType(arrays []*np.Array) *value.Type {
	types := []any{dtype.Float16}
	for _, a := range arrays {
		switch dt := a.DType(); {
		case dt.IsInteger():
			types = append(types, dtype.Float64)
		case dt.IsInexact():
			types = append(types, dt)
		default:
			value.Raise(value.TypeError, "can't get common type for non-numeric array")
		}
	}
	return scalarType(np.ResultType(types...))
}

// typeCodes is np.typecodes, without the types that do not exist here.
func typeCodes() mappingProxy {
	codes, r := value.NewDict(), &value.Run{}
	for pair := range slices.Chunk(strings.Fields("Character c Integer bhilqnp UnsignedInteger BHILQNP Float efd Complex FD "+
		"AllInteger bBhHiIlLqQnNpP AllFloat efdFD Datetime Mm All ?bhilqnpBHILQNPefdFDSUVOMm"), 2) {
		codes.Set(r, pair[0], pair[1])
	}
	return mappingProxy{codes}
}

// dtypeOfValue is toDType that also takes a number for its type.
func dtypeOfValue(r *value.Run, x any) dtype.DType {
	if value.IsNumber(x) {
		x = value.TypeOf(x)
	} else if x == nil {
		value.Raise(value.TypeError, "dtype must not be None")
	} else if value.TypeOf(x) == ndarray || maybeDType(r, x).IsZero() {
		value.Raise(value.ValueError, "%s is no data type", value.Repr(r, x))
	}
	return toDType(r, x)
}

func finfoAttr(_ *value.Run, x any, name string) (any, bool) {
	f := x.(dtype.FloatInfo)
	v, ok := map[string]any{
		"dtype": f.DType, "bits": f.Bits, "precision": f.Precision, "nmant": f.NMant, "nexp": f.NExp, "iexp": f.NExp,
		"minexp": f.MinExp, "maxexp": f.MaxExp, "machep": -f.NMant, "negep": -f.NMant - 1,
		"eps": f.Eps, "epsneg": f.EpsNeg, "max": f.Max, "min": f.Min, "resolution": f.Resolution,
		"tiny": f.SmallestNormal, "smallest_normal": f.SmallestNormal, "smallest_subnormal": f.SmallestSubnormal,
	}[name]
	if _, isFloat := v.(float64); isFloat {
		s := value.Scalar{DType: f.DType}
		element.Store(s.DType, s.Data(), v)
		return s, true
	}
	return v, ok
}

func finfoRepr(r *value.Run, x any) string {
	f := x.(dtype.FloatInfo)
	digits := map[int]int{16: 5, 32: 7, 64: 16}[f.Bits]
	return fmt.Sprintf("finfo(resolution=%s, min=%.*e, max=%.*e, dtype=%v)",
		value.Str(r, value.GetAttr(r, x, "resolution")), digits, f.Min, digits, f.Max, f.DType)
}

const infoRule = "---------------------------------------------------------------\n"

func finfoStr(r *value.Run, x any) string {
	var parts []any
	for name := range strings.FieldsSeq("dtype precision resolution machep eps negep epsneg minexp tiny maxexp max nexp tiny smallest_subnormal") {
		parts = append(parts, value.Str(r, value.GetAttr(r, x, name)))
	}
	return fmt.Sprintf("Machine parameters for %s\n"+infoRule+
		"precision = %s   resolution = %s\n"+
		"machep = %s   eps =        %s\n"+
		"negep =  %s   epsneg =     %s\n"+
		"minexp = %s   tiny =       %s\n"+
		"maxexp = %s   max =        %s\n"+
		"nexp =   %s   min =        -max\n"+
		"smallest_normal = %s   smallest_subnormal = %s\n"+infoRule, parts...)
}

func iinfoAttr(_ *value.Run, x any, name string) (any, bool) {
	i := x.(dtype.IntInfo)
	v, ok := map[string]any{
		"dtype": i.DType, "bits": i.Bits, "kind": i.DType.Kind().String(), "key": i.DType.Kind().String() + strconv.Itoa(i.Bits), "min": int(i.Min), "max": value.FromUint(i.Max),
	}[name]
	return v, ok
}

func iinfoRepr(_ *value.Run, x any) string {
	i := x.(dtype.IntInfo)
	return fmt.Sprintf("iinfo(min=%d, max=%d, dtype=%v)", i.Min, i.Max, i.DType)
}

func iinfoStr(_ *value.Run, x any) string {
	i := x.(dtype.IntInfo)
	return fmt.Sprintf("Machine parameters for %v\n"+infoRule+"min = %d\nmax = %d\n"+infoRule, i.DType, i.Min, i.Max)
}
