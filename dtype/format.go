package dtype

import (
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/format/pytext"
)

// Char returns NumPy's one-character code for d, such as 'd' for float64.
func (d DType) Char() byte {
	if d.IsZero() {
		return 0
	}
	if f := minifloat.Of(d); f != nil {
		return f.Char
	}
	if d.Kind() == KindString {
		return byte(KindString)
	}
	if d.p.letter {
		return 'c'
	}
	return typeChars[d.p.num]
}

// typeChars is indexed by type number.
const typeChars = "?bBhHiIlLqQfdgFDGOSUVMm"

var kindNames = map[Kind]string{
	KindBool: "bool", KindInt: "int", KindUint: "uint", KindFloat: "float", KindComplex: "complex",
	KindBytes: "bytes", KindStr: "str", KindVoid: "void", KindDatetime: "datetime", KindTimedelta: "timedelta",
	KindObject: "object", KindString: "StringDType",
}

// Name returns NumPy's dtype.name: the kind and the size in bits, such as "float64".
func (d DType) Name() string {
	if f := minifloat.Of(d); f != nil {
		return f.Name
	}
	if d.Kind() == KindBool || d.Kind() == KindObject || d.ItemSize() == 0 {
		return kindNames[d.Kind()]
	}
	return kindNames[d.Kind()] + strconv.Itoa(8*d.ItemSize()) + d.unitSuffix()
}

// TypeStr returns the array interface's spelling of d, NumPy's dtype.str, such as "<f8".
// The interface has no spelling for the types of ml_dtypes, which are raw bytes to it.
func (d DType) TypeStr() string {
	switch d.Kind() {
	case KindObject:
		return "|O"
	case KindString:
		return d.stringCall()
	}
	order := d.ByteOrder()
	if order == '=' {
		order = '<'
	}
	kind := d.Kind()
	if minifloat.IsExtension(d) {
		kind = KindVoid
	}
	return string([]byte{order, byte(kind)}) + strconv.Itoa(d.Chars()) + d.unitSuffix()
}

// String returns NumPy's str(d), such as "float64", ">i4" or "[('x', '<f4')]".
func (d DType) String() string {
	switch {
	case d.IsZero():
		return "None"
	case d.IsRecord() || d.IsSubarray():
		return d.literal(true)
	case d.IsText() || d.isRaw() || d.Kind() == KindString || !d.IsNative():
		return d.code()
	}
	return d.Name()
}

// Repr returns NumPy's repr(d), such as "dtype('float64')".
func (d DType) Repr() string {
	switch {
	case d.IsZero():
		return "None"
	case d.Kind() == KindString:
		return d.stringCall()
	case minifloat.IsExtension(d) && d.IsNative():
		return "dtype(" + d.Name() + ")"
	case d.IsNumeric() && d.IsNative():
		return "dtype('" + d.Name() + "')"
	case d.IsAlignedStruct():
		return "dtype(" + d.literal(false) + ", align=True)"
	}
	return "dtype(" + d.literal(false) + ")"
}

// literal returns the Python expression from which NumPy would build d.
func (d DType) literal(withAlign bool) string {
	switch {
	case d.IsRecord() && d.isPacked() && (!withAlign || !d.p.aligned):
		return "[" + d.joinFields(Field.literal) + "]"
	case d.IsRecord():
		return d.dictLiteral(withAlign)
	case d.IsSubarray():
		return "(" + d.p.base.literal(false) + ", " + layout.Format(d.p.shape) + ")"
	case d == Bool:
		return "'?'"
	case d.IsUnsized():
		return "'" + strings.Trim(d.TypeStr(), "|0") + "'"
	}
	return "'" + strings.TrimPrefix(d.code(), "|") + "'"
}

func (f Field) literal() string {
	name := pytext.Quote(f.Name)
	if f.Title != "" {
		name = "(" + pytext.Quote(f.Title) + ", " + name + ")"
	}
	if f.Type.IsSubarray() {
		return "(" + name + ", " + f.Type.literal(false)[1:]
	}
	return "(" + name + ", " + f.Type.literal(false) + ")"
}

func (d DType) dictLiteral(withAlign bool) string {
	s := "{'names': [" + d.joinFields(func(f Field) string { return pytext.Quote(f.Name) }) +
		"], 'formats': [" + d.joinFields(func(f Field) string { return f.Type.literal(false) }) +
		"], 'offsets': [" + d.joinFields(func(f Field) string { return strconv.Itoa(f.Offset) })
	if hasTitles := len(d.p.index) > len(d.p.fields); hasTitles {
		s += "], 'titles': [" + d.joinFields(Field.titleLiteral)
	}
	s += "], 'itemsize': " + strconv.Itoa(d.p.size)
	if withAlign && d.p.aligned {
		s += ", 'aligned': True"
	}
	return s + "}"
}

func (f Field) titleLiteral() string {
	if f.Title == "" {
		return "None"
	}
	return pytext.Quote(f.Title)
}

func (d DType) joinFields(text func(Field) string) string {
	parts := make([]string, len(d.p.fields))
	for i, f := range d.p.fields {
		parts[i] = text(f)
	}
	return strings.Join(parts, ", ")
}
