package numpy

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/typenum"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// dtypeClasses holds the subclasses of np.dtype by type number, as in np.dtypes.
var dtypeClasses = sync.OnceValue(func() (classes [typenum.Limit]*value.Type) {
	titled := strings.NewReplacer("uint", "UInt", "datetime", "DateTime", "timedelta", "TimeDelta")
	for num, t := range scalarTypes {
		if t != nil {
			name := titled.Replace(strings.TrimSuffix(t.Name, "_"))
			classes[num] = newDTypeClass(strings.ToUpper(name[:1])+name[1:]+"DType", t.Data.(dtype.DType))
		}
	}
	classes[typenum.String] = newDTypeClass("StringDType", dtype.String)
	return classes
})

func newDTypeClass(name string, dt dtype.DType) *value.Type {
	t := &value.Type{Name: name, Module: "numpy.dtypes", Bases: []*value.Type{dtypeClass}, Slots: dtypeClass.Slots, Data: dt}
	isParametric := !dt.IsNumeric() && dt != dtype.Object
	t.Extend(func() value.Members {
		m := value.Members{"_abstract": false, "_parametric": isParametric, "_is_numeric": dt.IsNumeric()}
		if dt.Kind() != dtype.KindVoid { // whose instances may have subclasses of np.void
			m["type"] = scalarType(dt)
		}
		return m
	})
	refuse := func(raw) {
		value.Raise(value.TypeError, "%s can only be instantiated using np.dtype(...)", name)
	}
	switch {
	case dt.Kind() == dtype.KindString:
		defineStringDType(t)
	case dt.IsText():
		bind.Constructor(t, row{name + "(size, /)", func(size int) dtype.DType { return dt.WithLength(size) }})
	case dt.IsTime():
		bind.Constructor(t, row{name + "(unit, /)", refuse})
	case isParametric:
		bind.Constructor(t, row{name + "(length, /)", refuse})
	default:
		bind.Constructor(t, row{name + "()", func() dtype.DType { return dt }})
	}
	return t
}

// missingValues holds what the String types of a run hold, where the memory limit sees it.
type missingValues map[dtype.DType]any

func defineStringDType(t *value.Type) {
	t.New = bind.New("StringDType(*, na_object=_, coerce=True)", func(r *value.Run, args []any) any {
		dt := dtype.String.WithCoerce(value.IsAbsent(args[1]) || value.Truth(r, args[1]))
		if na := args[0]; !value.IsAbsent(na) {
			if value.TypeOf(na).IsSubclass(value.FloatType) || value.TypeOf(na).IsSubclass(value.StrType) {
				na = value.Plain(r, na)
			}
			dt = dt.WithNA(na)
			r.Reserve(1, fieldSize)
			(*value.Local(r, func() *missingValues { return &missingValues{} }))[dt] = na
		}
		return dt
	})
	t.Params = "(*, coerce=True, **kwargs)"
	bind.Properties(t, func() []row {
		return []row{
			{"coerce", dtype.DType.Coerces},
			{"na_object", func(dt dtype.DType) raw {
				na, ok := dt.NA()
				if !ok {
					value.Raise(value.AttributeError, "'numpy.dtypes.StringDType' object has no attribute 'na_object'")
				}
				return na
			}},
		}
	})
}

// dtypesModule returns the members of np.dtypes.
func dtypesModule() value.Members {
	m := value.Members{}
	for num, t := range dtypeClasses() {
		if t != nil && (num == typenum.String || scalarTypes[num].Module == "numpy") {
			m[t.Name] = t
		}
	}
	for name, bits := range map[string]string{"Byte": "8", "Short": "16", "Int": "32", "Long": "64", "LongLong": "64"} {
		m[name+"DType"], m["U"+name+"DType"] = m["Int"+bits+"DType"], m["UInt"+bits+"DType"]
	}
	m["__all__"] = value.TupleOf(slices.Sorted(maps.Keys(m)))
	return m
}
