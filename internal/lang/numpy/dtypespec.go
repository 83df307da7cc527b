package numpy

import (
	"maps"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/base/typenum"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// toDType returns the dtype that x spells.
func toDType(r *value.Run, x any) dtype.DType { return parseDType(r, x, false) }

// maybeDType is toDType, but gives the zero value if x spells none.
func maybeDType(r *value.Run, x any) (dt dtype.DType) {
	if bind.Raised(func() { dt = toDType(r, x) }, value.Tuple{value.TypeError, value.ValueError}) != nil {
		return dtype.DType{}
	}
	return dt
}

func parseDType(r *value.Run, x any, align bool) dtype.DType {
	if _, isArray := x.(*np.Array); isArray {
		value.Raise(value.TypeError, "Cannot construct a dtype from an array")
	} else if s, ok := x.(value.Scalar); ok {
		return s.DType
	}
	switch x := spelling(r, x).(type) {
	case dtype.DType:
		return x
	case string:
		if x == "c" {
			return letter
		}
		r.Reserve(strings.Count(x, ","), parsedFieldSize)
		return chargedDType(r, dtypespec.Parse(x, align))
	}
	items, _ := value.Items(x)
	r.Reserve(len(items), parsedFieldSize)
	walk := operandWalk{r: r, isKeyword: true, isDType: true}
	return chargedDType(r, dtypespec.Parse(walk.convert(x, 0), align))
}

// spelling returns a part of a dtype's spelling as a dtype, a string or a built-in container, if it stands for one.
func spelling(r *value.Run, x any) any {
	switch v := x.(type) {
	case dtype.DType, string:
		return x
	case *value.DType:
		return v.DType
	case *value.Type:
		return dtypeOfClass(r, v)
	case textScalar:
		return v.item
	case mappingProxy:
		return v.Dict
	case *np.Array:
		return toList(r, v)
	case *value.Instance:
		if s, ok := value.AsString(r, x); ok {
			return s
		} else if value.TypeOf(x).Name == "mappingproxy" {
			return value.CallWith(r, value.DictType, x)
		} else if dt, ok := dtypeAttribute(r, x); ok {
			return dt
		}
	}
	return x
}

// dtypeAttribute returns the attribute dtype of a script's class or instance, if it has one.
func dtypeAttribute(r *value.Run, x any) (dtype.DType, bool) {
	attr, ok := value.LookupAttr(r, x, "dtype")
	if _, isDescriptor := attr.(*value.Descriptor); !ok || isDescriptor || value.AsSubarray(x) != nil {
		return dtype.DType{}, false
	} else if _, isClass := x.(*value.Type); isClass && value.IsDescriptor(attr) {
		return dtype.DType{}, false
	} else if !value.TypeOf(attr).IsSubclass(dtypeClass) {
		value.Raise(value.ValueError, "Could not convert %s to a NumPy dtype (via `.dtype` value %s).", value.Repr(r, x), value.Repr(r, attr))
	}
	return toDType(r, attr), true
}

var builtinDTypes = map[*value.Type]dtype.DType{
	value.BoolType: dtype.Bool, value.IntType: dtype.Int64, value.FloatType: dtype.Float64, value.ComplexType: dtype.Complex128,
	value.StrType: dtype.Str(0), value.BytesType: dtype.Bytes(0),
}

func dtypeOfClass(r *value.Run, t *value.Type) dtype.DType {
	if t.Class != nil && (!t.IsSubclass(generic) || t.IsSubclass(voidType())) {
		if dt, ok := dtypeAttribute(r, t); ok {
			return dt
		}
	}
	if t.Class != nil && t.IsSubclass(generic) {
		t = t.Class.Native
	}
	if dt, ok := t.Data.(dtype.DType); ok {
		return dt
	} else if dt, ok := builtinDTypes[t]; ok {
		return dt
	} else if t.IsSubclass(generic) {
		value.Raise(value.TypeError, "Converting the abstract type np.%s to a dtype is not allowed", t.Name)
	}
	return dtype.Object
}

func voidType() *value.Type { return scalarTypes[dtype.NumVoid] }

// About the memory that one field of a record takes besides its name, and while it is parsed.
const fieldSize, parsedFieldSize = 128, 512

// chargedDType counts a record's description against the memory limit.
func chargedDType(r *value.Run, dt dtype.DType) dtype.DType {
	if dt.Base().IsRecord() {
		size := descriptionSize(dt)
		r.Env.TrackShared(*(*unsafe.Pointer)(unsafe.Pointer(&dt)), size) // a DType is one pointer
		r.Env.Reserve(min(size, 1<<16))
	}
	return dt
}

func descriptionSize(dt dtype.DType) (size int) {
	for _, f := range dt.Base().Fields() {
		size += fieldSize + 2*(len(f.Name)+len(f.Title)) + descriptionSize(f.Type)
	}
	return size
}

// newDType is np.dtype(spec).
func newDType(r *value.Run, spec raw, align, _ bool, metadata raw) raw {
	d := &value.DType{DType: parseDType(r, spec, align)}
	annotate(r, d, spec)
	if !value.IsAbsent(metadata) {
		addMetadata(r, d, metadata)
	}
	if d.IsRecord() || d.ShowsOrder || d.Metadata != nil || d.Scalar != nil || d.Parts != nil {
		return d
	}
	return d.DType
}

// annotate gives d what its spelling says beyond the dtype.
func annotate(r *value.Run, d *value.DType, spec any) {
	switch spec := spec.(type) {
	case *value.DType:
		d.ShowsOrder, d.Metadata, d.Scalar, d.Parts = spec.ShowsOrder, spec.Metadata, spec.Scalar, maps.Clone(spec.Parts)
	case *value.Type:
		if spec.Class != nil && spec.IsSubclass(voidType()) {
			d.Scalar = spec
		}
	case value.Tuple:
		if d.IsSubarray() {
			addPart(d, "", spec[0])
		} else if d.Kind() == dtype.KindVoid {
			annotate(r, d, spec[1])
			annotate(r, d, spec[0])
		}
	case *value.List:
		for i, item := range spec.Items[:min(len(spec.Items), d.NumFields())] {
			if field, ok := item.(value.Tuple); ok && len(field) == 2 {
				addPart(d, d.FieldAt(i).Name, field[1])
			}
		}
	case *value.Dict:
		formats, hasFormats := spec.Get(r, "formats")
		items, _ := value.Items(formats)
		for i, format := range items[:min(len(items), d.NumFields())] {
			addPart(d, d.FieldAt(i).Name, format)
		}
		if metadata, ok := spec.Get(r, "metadata"); ok && hasFormats {
			addMetadata(r, d, metadata)
		}
	}
}

func addPart(d *value.DType, name string, spec any) {
	part, ok := spec.(*value.DType)
	if !ok || part.Metadata == nil && part.Parts == nil {
		return
	}
	if d.Parts == nil {
		d.Parts = map[string]any{}
	}
	d.Parts[name] = &value.DType{DType: part.DType, Metadata: part.Metadata, Parts: part.Parts}
}

// addMetadata gives d the entries that it lacks, in a dict of its own.
func addMetadata(r *value.Run, d *value.DType, metadata any) {
	given, ok := value.Unwrap(metadata).(*value.Dict)
	if !ok {
		value.Raise(value.TypeError, "dtype() argument 'metadata' must be dict, not %s", value.TypeName(metadata))
	}
	merged := value.NewDict()
	for _, source := range []*value.Dict{d.Metadata, given, d.Metadata} { // for their order, and then their values
		if source != nil {
			bind.Send(r, merged, "update", source)
		}
	}
	d.Metadata = merged
}

// letter is the dtype "c".
var letter = dtype.Of[typenum.Letter]()

// splitText returns x, which is meant for the dtype "c", with each string in it as a row of its letters.
func splitText(r *value.Run, x any) any {
	if _, isArray := x.(*np.Array); isArray {
		return x
	}
	text := np.AsArray(operand(r, x), env(r))
	if !text.DType().IsText() || text.DType().Chars() == 1 {
		return x
	}
	return text.AsType(dtype.Bytes(0)).Index(np.Ellipsis, np.NewAxis).View(letter)
}
