package numpy

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// defineLib adds the small parts of numpy.lib, and what belongs to no topic.
func defineLib() {
	bind.Module("numpy.version").Extend(func() value.Members {
		version := numpyConstants()["__version__"]
		return value.Members{"version": version, "full_version": version, "short_version": "2.5.0", "release": true}
	})
	bind.Functions(bind.Module("numpy.lib.array_utils"), func() []row {
		return []row{
			{"normalize_axis_index(axis, ndim, msg_prefix=None)", func(axis, ndim int, prefix raw) int {
				if axis < -ndim || axis >= ndim {
					panic(&value.Exception{Class: value.AxisError, Args: value.Tuple{axis, ndim, prefix}})
				}
				return layout.Axis(axis, ndim)
			}},
			{"byte_bounds(a)", func(a *np.Array) (low, high int) { return header(a).Escape().Bounds() }},
		}
	})
	bind.Functions(bind.Module("numpy.lib._npy"), func() []row {
		return []row{
			{"encode(dtype, shape, fortran_order)", func(dt dtype.DType, shape []int, fortran bool) []byte {
				return npy.Header{DType: dt, Shape: shape, Fortran: fortran}.Encode()
			}},
			{"decode(header, limit)", func(text []byte, limit int) ([]int, bool, dtype.DType) {
				h, _ := npy.ReadHeader(bytes.NewReader(text), limit)
				return h.Shape, h.Fortran, h.DType
			}},
		}
	})
	bind.Properties(ndarray, func() []row {
		return []row{{"data", func(r *value.Run, a *np.Array) raw {
			view, _ := builtin.Lookup("memoryview")
			return value.CallWith(r, view, a)
		}}}
	})
	for _, t := range []*value.Type{ndarray, generic} {
		bind.Methods(t, func() []row { return []row{{"__array_namespace__(self, *, api_version=None)", arrayNamespace}} })
	}
	value.AxisError.Extend(func() value.Members { return value.Members{"axis": axisErrorPart(0), "ndim": axisErrorPart(1)} })
}

func arrayNamespace(r *value.Run, _, version raw) raw {
	if version != nil && !slices.Contains([]string{"2021.12", "2022.12", "2023.12", "2024.12", "2025.12"}, value.Str(r, version)) {
		value.Raise(value.ValueError, "Version \"%s\" of the Array API Standard is not supported.", value.Str(r, version))
	}
	return numpy
}

// axisErrorPart gives the axis or the number of axes. An error from Go has them only in its message.
func axisErrorPart(i int) *value.Property {
	return &value.Property{Get: func(r *value.Run, x any) any {
		e := x.(*value.Exception)
		if len(e.Args) > 1 && e.Args[1] != nil {
			return e.Args[i]
		}
		var parts [2]int
		_, rest, _ := strings.Cut(e.Message(r), "axis ")
		if _, err := fmt.Sscanf(rest, "%d is out of bounds for array of dimension %d", &parts[0], &parts[1]); err != nil || e.Cause == nil {
			return nil
		}
		return parts[i]
	}}
}
