package zarr

import (
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
)

// maxItemSize limits one element, which the fill value allocates.
const maxItemSize = 1 << 24

// numbers are the data types that version 3 calls by NumPy's names.
var numbers = []dtype.DType{
	dtype.Bool, dtype.Int8, dtype.Int16, dtype.Int32, dtype.Int64, dtype.Uint8, dtype.Uint16, dtype.Uint32, dtype.Uint64,
	dtype.Float16, dtype.Float32, dtype.Float64, dtype.Complex64, dtype.Complex128,
	dtype.BFloat16, dtype.Float8E4M3FN, dtype.Float8E5M2,
}

func number(name string) (dtype.DType, bool) {
	for _, dt := range numbers {
		if dt.Name() == name {
			return dt, true
		}
	}
	return dtype.DType{}, false
}

func parseTypeV3(v any) dtype.DType {
	name, config := extension(v, "data_type")
	if dt, ok := number(name); ok {
		return dt
	}
	length := func() int { return integer(config["length_bytes"], "length_bytes") }
	switch name {
	case "numpy.datetime64", "numpy.timedelta64":
		spelling := strings.TrimPrefix(name, "numpy.")
		if unit := text(config, "unit"); unit != "generic" {
			spelling += "[" + strconv.Itoa(integerOr(config, "scale_factor", 1)) + unit + "]"
		}
		return parseTypeString(spelling)
	case "fixed_length_utf32":
		if length()%4 != 0 {
			malformed("length_bytes of %s must be a multiple of 4", name)
		}
		return dtype.Str(length() / 4)
	case "string":
		return dtype.String
	case "null_terminated_bytes":
		return dtype.Bytes(length())
	case "raw_bytes":
		return dtype.Void(length())
	case "struct", "structured":
		var fields []dtype.Field
		for _, item := range list(config, "fields") {
			if pair, ok := item.([]any); ok && len(pair) == 2 {
				item = object{"name": pair[0], "data_type": pair[1]}
			}
			field := as[object](item, "a field", "an object")
			fields = append(fields, dtype.Field{Name: text(field, "name"), Type: parseTypeV3(field["data_type"])})
		}
		return dtype.Record(fields...)
	}
	if bits, err := strconv.Atoi(strings.TrimPrefix(name, "r")); err == nil && name[0] == 'r' && bits%8 == 0 {
		return dtype.Void(bits / 8)
	}
	fault.Raise(fault.Unsupported, "the data type %s is not supported", brief(name))
	panic("unreachable")
}

func formatTypeV3(dt dtype.DType) any {
	if _, ok := number(dt.Name()); ok {
		return dt.Name()
	}
	length := object{"length_bytes": dt.ItemSize()}
	switch kind := dt.Kind(); {
	case dt.IsTime():
		unit, count := dt.Unit()
		name, _, _ := strings.Cut(dt.Name(), "[")
		return named("numpy."+name, object{"unit": unit.String(), "scale_factor": count})
	case dt.IsRecord():
		fields := []any{}
		for _, f := range dt.Fields() {
			fields = append(fields, object{"name": f.Name, "data_type": formatTypeV3(f.Type)})
		}
		return named("struct", object{"fields": fields})
	case dt == dtype.String:
		return "string"
	case kind == dtype.KindStr:
		return named("fixed_length_utf32", length)
	case kind == dtype.KindBytes:
		return named("null_terminated_bytes", length)
	case kind == dtype.KindVoid && !dt.IsSubarray():
		return named("raw_bytes", length)
	}
	fault.Raise(fault.Type, "version 3 of Zarr has no data type for %s", dt)
	panic("unreachable")
}

// parseTypeString reads NumPy's spelling of a type whose elements are only bytes.
func parseTypeString(spelling string) dtype.DType {
	dt, err := dtype.Parse(spelling)
	if err != nil || dt.IsRecord() || dt.IsSubarray() || !strings.Contains("biufcSUVMm", dt.Kind().String()) {
		fault.Raise(fault.Unsupported, "the data type %s is not supported", brief(spelling))
	}
	return dt
}

func parseTypeV2(v any) dtype.DType {
	if spelling, ok := v.(string); ok {
		return parseTypeString(spelling)
	}
	var fields []dtype.Field
	size := 0
	for _, item := range as[[]any](v, "dtype", "a string or a list of fields") {
		parts := as[[]any](item, "a field", "a list")
		if len(parts) != 2 && len(parts) != 3 {
			malformed("a field must have a name, a dtype and perhaps a shape, and is %s", brief(item))
		}
		name, dt := as[string](parts[0], "the name of a field", "a string"), parseTypeV2(parts[1])
		if len(parts) == 3 {
			dt = dtype.Subarray(dt, naturals(parts[2], "the shape of a field")...)
		}
		if name != "" { // or else it is padding
			fields = append(fields, dtype.Field{Name: name, Type: dt, Offset: size})
		}
		size += dt.ItemSize()
	}
	return dtype.RecordAt(size, fields...)
}

func formatTypeV2(dt dtype.DType) any {
	if dt == dtype.String {
		return "|O"
	} else if dt.IsRecord() {
		fields := []any{}
		for _, f := range dt.Fields() {
			field := []any{f.Name, formatTypeV2(f.Type.Base())}
			if f.Type.IsSubarray() {
				field = append(field, f.Type.Shape())
			}
			fields = append(fields, field)
		}
		return fields
	}
	if spelt, err := dtype.Parse(dt.TypeStr()); err != nil || !spelt.Equal(dt) {
		fault.Raise(fault.Type, "version 2 of Zarr has no data type for %s", dt)
	}
	return dt.TypeStr()
}
