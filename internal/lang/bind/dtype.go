package bind

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/dtypespec"
	"github.com/numjit/numjit/internal/lang/value"
)

var pythonDTypes = map[*value.Type]dtype.DType{
	value.BoolType: dtype.Bool, value.IntType: dtype.Int64, value.FloatType: dtype.Float64,
	value.ComplexType: dtype.Complex128, value.StrType: dtype.Str(0), value.BytesType: dtype.Bytes(0),
}

// toDType is np.dtype(x).
func toDType(r *value.Run, x any) dtype.DType {
	t, ok := x.(*value.Type)
	if !ok {
		return dtypespec.Parse(operand(r, x), false)
	}
	dt, ok := t.Data.(dtype.DType)
	if !ok {
		dt = pythonDTypes[t]
	}
	if dt.IsZero() {
		value.Raise(value.TypeError, "cannot interpret the type '%s' as a data type", t.FullName())
	}
	return dt
}
