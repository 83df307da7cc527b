package numpy

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// newStringDTypeClass returns np.dtypes.StringDType.
func newStringDTypeClass() *value.Type {
	t := &value.Type{Name: "StringDType", Module: "numpy.dtypes", Bases: []*value.Type{dtypeClass}, Slots: dtypeClass.Slots, Data: dtype.String}
	t.New = bind.New("StringDType(*, na_object=_, coerce=True)", func(r *value.Run, args []any) any {
		dt := dtype.String.WithCoerce(value.IsAbsent(args[1]) || value.Truth(r, args[1]))
		if na := args[0]; !value.IsAbsent(na) {
			if value.TypeOf(na).IsSubclass(value.FloatType) || value.TypeOf(na).IsSubclass(value.StrType) {
				na = value.Plain(r, na)
			}
			dt = dt.WithNA(na)
		}
		return dt
	})
	t.Extend(func() value.Members {
		return value.Members{
			"coerce": bind.Getter(dtype.DType.Coerces),
			"na_object": bind.Getter(func(dt dtype.DType) any {
				na, ok := dt.NA()
				if !ok {
					value.Raise(value.AttributeError, "'numpy.dtypes.StringDType' object has no attribute 'na_object'")
				}
				return na
			}),
		}
	})
	return t
}

// numpyNum is dtype.num.
func numpyNum(dt dtype.DType) int {
	if dt.Kind() == dtype.KindString {
		return 2056
	}
	return dt.Num()
}
