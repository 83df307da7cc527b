// Package dtypespec converts between dtypes and the Python values that spell them:
// strings, and tuples, lists and dicts of fields. Scripts and .npy headers both use them.
package dtypespec

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// maxDepth bounds the nesting of a spelling, which may be a list that holds itself.
const maxDepth = 128

// maxParts bounds the work on a spelling whose lists share their items.
const maxParts = 1 << 20

// Parse returns the dtype that np.dtype(spec, align) would, and panics on a bad spelling.
// A spec is nil, a dtype, a string, or a core.Tuple, []any or map[string]any of specs.
func Parse(spec any, align bool) dtype.DType {
	return parser{align: align, parts: new(int)}.parse(spec)
}

type parser struct {
	align   bool
	padding bool // a void field with no name is a gap, as in a descr
	depth   int
	parts   *int
}

func (p parser) parse(spec any) dtype.DType {
	p.depth++
	if *p.parts++; p.depth > maxDepth || *p.parts > maxParts {
		fault.Raise(fault.Recursion, "the dtype is nested too deeply or has too many fields")
	}
	switch spec := spec.(type) {
	case nil:
		return dtype.Float64
	case dtype.DType:
		return spec
	case core.Bytes:
		return p.parse(string(spec))
	case string:
		dt := dtype.MustParse(spec)
		if dt.IsRecord() && p.align {
			return dtype.AlignedRecord(dt.Fields()...)
		}
		return dt
	case core.Tuple:
		if len(spec) != 2 {
			fault.Raise(fault.Type, "Tuple must have size 2, but has size %d", len(spec))
		}
		return p.repeat(p.parse(spec[0]), spec[1])
	case []any:
		return p.list(spec)
	case map[string]any:
		return p.dict(spec)
	}
	panic(fault.New(fault.Type, "Cannot interpret '%v' as a data type", spec))
}

// repeat applies the second item of (base, n): a length, a shape, or another view of base.
func (p parser) repeat(base dtype.DType, n any) dtype.DType {
	shape, ok := core.AsInts(n)
	_, single := core.AsInt(n)
	switch {
	case !ok:
		return p.overlay(base, n)
	case !base.IsUnsized():
		return dtype.Subarray(base, shape...)
	case !single || shape[0] < 0 || shape[0] > math.MaxInt32/base.Alignment():
		fault.Raise(fault.Value, "invalid itemsize in generic type tuple")
	}
	return base.WithLength(shape[0])
}

func (p parser) overlay(base dtype.DType, spec any) dtype.DType {
	if _, isNumber := core.AsFloat(spec); isNumber {
		fault.Raise(fault.Value, "invalid shape in fixed-type tuple.")
	}
	view := p.parse(spec)
	switch {
	case !base.IsUnsized() && base.ItemSize() != view.ItemSize():
		fault.Raise(fault.Value, "mismatch in size of old and new data-descriptor")
	case (base.HasObject() || view.HasObject()) && !base.IsUnsized():
		fault.Raise(fault.Value, "dtypes of the form (old_dtype, new_dtype) containing the object dtype are not supported")
	case view.IsRecord() && base.Kind() == dtype.KindVoid:
		return view
	case view.IsRecord():
		fault.Raise(fault.Unsupported, "fields on the dtype %v are not supported; view the array as records instead", base)
	case base.IsUnsized():
		return base.WithLength(view.ItemSize() / base.Alignment())
	}
	return base
}

func (p parser) list(items []any) dtype.DType {
	var fields []dtype.Field
	end := 0
	for _, item := range items {
		f := p.field(item)
		f.Offset = end
		end += f.Type.ItemSize()
		if isGap := f.Name == "" && f.Type.Kind() == dtype.KindVoid && !f.Type.IsRecord(); !isGap || !p.padding {
			fields = append(fields, f)
		}
	}
	switch {
	case p.padding:
		return dtype.RecordAt(end, fields...)
	case p.align:
		return dtype.AlignedRecord(fields...)
	}
	return dtype.Record(fields...)
}

// field reads (name, format) or (name, format, shape), where name may be (title, name).
func (p parser) field(item any) dtype.Field {
	parts, _ := item.(core.Tuple)
	if list, ok := item.([]any); ok && p.padding {
		parts = list
	}
	if len(parts) != 2 && len(parts) != 3 {
		fault.Raise(fault.Type, "Field elements must be 2- or 3-tuples, got '%v'", item)
	}
	f := dtype.Field{Type: p.parse(parts[1])}
	if pair, ok := parts[0].(core.Tuple); ok && len(pair) == 2 {
		f.Title, f.Name = title(pair[0]), name(pair[1])
	} else {
		f.Name = name(parts[0])
	}
	if len(parts) == 3 {
		f.Type = p.repeat(f.Type, parts[2])
	}
	return f
}

func name(v any) string {
	s, ok := v.(string)
	if !ok {
		fault.Raise(fault.Type, "the name or title of a field must be a str, not '%v'", v)
	}
	return s
}

func title(v any) string {
	if v == nil {
		return ""
	}
	return name(v)
}

func integer(v any, what string) int {
	n, ok := core.AsInt(v)
	if _, isLong := v.(*big.Int); isLong {
		fault.Raise(fault.Overflow, "%s is too large: %v", what, v)
	} else if !ok {
		fault.Raise(fault.Type, "%s must be an integer, not '%v'", what, v)
	}
	if n < 0 {
		fault.Raise(fault.Value, "%s cannot be negative: %d", what, n)
	}
	return n
}

// dict reads {"names": …, "formats": …} with its optional keys, or {name: (format, offset)}.
func (p parser) dict(spec map[string]any) dtype.DType {
	if spec["names"] == nil || spec["formats"] == nil {
		return p.record(-1, p.byOffset(spec))
	}
	if aligned, given := spec["aligned"]; given {
		if _, ok := aligned.(bool); !ok {
			fault.Raise(fault.Value, "NumPy dtype descriptor includes 'aligned' entry, but its value is neither True nor False")
		}
		p.align = p.align || aligned == true
	}
	fields := make([]dtype.Field, len(column(spec, "names", -1)))
	formats, offsets, titles := column(spec, "formats", len(fields)), column(spec, "offsets", len(fields)), column(spec, "titles", len(fields))
	for i, n := range column(spec, "names", -1) {
		fields[i] = dtype.Field{Name: name(n), Type: p.parse(formats[i])}
		if titles != nil {
			fields[i].Title = title(titles[i])
		}
		if offsets != nil {
			fields[i].Offset = integer(offsets[i], "an offset")
		}
	}
	if offsets == nil && p.align {
		fields = dtype.AlignedRecord(fields...).Fields()
	} else if offsets == nil {
		fields = dtype.Record(fields...).Fields()
	}
	if spec["itemsize"] == nil {
		return p.record(-1, fields)
	}
	return p.record(integer(spec["itemsize"], "itemsize"), fields)
}

// column returns a list in a dict of fields, which must have at least n items.
func column(spec map[string]any, key string, n int) (items []any) {
	switch v := spec[key].(type) {
	case nil:
		return nil
	case []any:
		items = v
	case core.Tuple:
		items = v
	case string:
		for _, c := range v {
			items = append(items, string(c))
		}
	default:
		fault.Raise(fault.Type, "the '%s' of a dtype must be a list or a tuple", key)
	}
	if len(items) < n {
		fault.Raise(fault.Value, "'names', 'formats', 'offsets', and 'titles' dict entries must have the same length")
	}
	return items
}

func (p parser) byOffset(spec map[string]any) []dtype.Field {
	var fields []dtype.Field
	for _, key := range slices.Sorted(maps.Keys(spec)) {
		entry, _ := spec[key].(core.Tuple)
		if len(entry) != 2 && len(entry) != 3 {
			fault.Raise(fault.Value, "entry '%s' is not a 2- or 3- tuple", key)
		}
		f := dtype.Field{Name: key, Type: p.parse(entry[0]), Offset: integer(entry[1], "an offset")}
		if len(entry) == 3 {
			f.Title = title(entry[2])
		}
		if f.Title == "" || f.Title != key { // dtype.fields lists a field under its title too
			fields = append(fields, f)
		}
	}
	slices.SortStableFunc(fields, func(a, b dtype.Field) int { return cmp.Compare(a.Offset, b.Offset) })
	return fields
}

func (p parser) record(size int, fields []dtype.Field) dtype.DType {
	if p.align {
		return dtype.AlignedRecordAt(size, fields...)
	}
	return dtype.RecordAt(size, fields...)
}
