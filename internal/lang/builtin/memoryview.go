package builtin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A memoryView is an array that shows its elements as Python's numbers.
type memoryView struct {
	array  *np.Array // nil once released
	object any       // whose memory it is
	format string
}

var memoryViewType = &value.Type{Name: "memoryview"}

func (*memoryView) Type() *value.Type { return memoryViewType }

// Export implements value.Exporter.
func (m *memoryView) Export(*value.Run) *np.Array { return m.live() }

func (m *memoryView) live() *np.Array {
	if m.array == nil {
		value.Raise(value.ValueError, "operation forbidden on released memoryview object")
	}
	return m.array
}

func (m *memoryView) with(a *np.Array) *memoryView { return &memoryView{a, m.object, m.format} }

// nativeFormats has the struct module's letters that a view can be cast to, and their dtypes.
var nativeFormats = map[string]dtype.DType{
	"?": dtype.Bool, "b": dtype.Int8, "B": dtype.Uint8, "c": dtype.Uint8, "h": dtype.Int16, "H": dtype.Uint16, "i": dtype.Int32, "I": dtype.Uint32,
	"l": dtype.Int64, "L": dtype.Uint64, "q": dtype.Int64, "Q": dtype.Uint64, "n": dtype.Int64, "N": dtype.Uint64, "P": dtype.Uint64,
	"e": dtype.Float16, "f": dtype.Float32, "d": dtype.Float64,
}

func formatOf(dt dtype.DType) string {
	for letter := range strings.SplitSeq("?bBhHiIlLefd", "") {
		if nativeFormats[letter] == dt {
			return letter
		}
	}
	switch {
	case dt.IsNumeric() && !dt.IsNative():
		return ">" + strings.NewReplacer("l", "q", "L", "Q").Replace(formatOf(dt.Native()))
	case dt.Kind() == dtype.KindComplex:
		return "Z" + formatOf(dt.Real())
	case dt.IsTime():
		value.Raise(value.ValueError, "cannot include dtype '%v' in a buffer", dt)
	case dt.Kind() == dtype.KindStr:
		return strconv.Itoa(dt.Chars()) + "w"
	case dt.IsRecord():
		order := "@"
		return recordFormat(dt, 0, dt.ItemSize(), &order)
	case dt.Kind() == dtype.KindVoid:
		return strconv.Itoa(dt.ItemSize()) + "x"
	case dt.Char() == 'O':
		return "O"
	}
	return strconv.Itoa(dt.ItemSize()) + "s"
}

// recordFormat spells a record that lies start bytes into items of the given size. A mark of byte
// order holds until the next, and any but "@" turns off alignment.
func recordFormat(dt dtype.DType, start, size int, order *string) string {
	text, end := "T{", 0
	for _, f := range dt.Fields() {
		if f.Offset < end || strings.Contains(f.Name, ":") {
			value.Raise(value.ValueError, "a buffer cannot describe fields that overlap, are out of order or have ':' in their names")
		}
		text, end = text+strings.Repeat("x", f.Offset-end), f.Offset+f.Type.ItemSize()
		if f.Type.IsSubarray() {
			text += strings.NewReplacer(",)", ")", " ", "").Replace(layout.Format(f.Type.Shape()))
		}
		base, own := f.Type.Base(), "@"
		if base.IsRecord() {
			text += recordFormat(base, start+f.Offset, size, order) + ":" + f.Name + ":"
			continue
		} else if !base.IsNative() {
			own = ">"
		} else if (start+f.Offset)%base.Alignment() != 0 || size%base.Alignment() != 0 {
			own = "="
		}
		if base.ByteOrder() != '|' && own != *order {
			text, *order = text+own, own
		}
		code := formatOf(base.Native())
		if *order != "@" {
			code = strings.NewReplacer("l", "q", "L", "Q").Replace(code)
		}
		text += code + ":" + f.Name + ":"
	}
	return text + "}"
}

func newMemoryView(r *value.Run, a []any) any {
	if m, ok := a[0].(*memoryView); ok {
		return m.with(m.live())
	}
	array, ok := value.Export(r, a[0])
	if !ok {
		value.Raise(value.TypeError, "memoryview: a bytes-like object is required, not '%s'", value.TypeName(a[0]))
	}
	(*core.Array)(array).Escape()
	return &memoryView{array.View(dtype.DType{}), a[0], formatOf(array.DType())}
}

func init() {
	t := memoryViewType
	constructor(t, "memoryview(object)", newMemoryView)
	t.Extend(memoryViewMembers)
	t.Repr = func(*value.Run, any) string { return "<memory>" }
	t.Iter = func(_ *value.Run, x any) value.Iterator { return &value.SeqIter{Seq: x} }
	t.Len = func(r *value.Run, x any) int { return value.Len(r, x.(*memoryView).live()) }
	t.GetItem = func(r *value.Run, x, index any) any { return x.(*memoryView).item(r, index) }
	t.SetItem = func(r *value.Run, x, index, item any) { x.(*memoryView).store(r, index, item) }
	t.Binary = compareViews
	t.Key = func(_ *value.Run, x any) any {
		a := x.(*memoryView).live()
		if a.Flags().Writeable || a.DType().ItemSize() != 1 {
			value.Raise(value.ValueError, "only a read-only memoryview of bytes can be hashed")
		}
		return value.Bytes(a.ToBytes())
	}
}

// checkIndex accepts one slice, or an integer for each axis.
func (m *memoryView) checkIndex(index any) (isSlice bool) {
	if _, isSlice = index.(value.Slice); isSlice {
		return true
	}
	parts, ok := index.(value.Tuple)
	if !ok {
		parts = value.Tuple{index}
	}
	for _, part := range parts {
		value.Integer(part)
	}
	if _, known := nativeFormats[m.format]; !known || len(parts) < m.live().NDim() {
		value.Raise(value.NotImplementedError, "a memoryview gives only single elements of a native format")
	}
	return false
}

func (m *memoryView) item(r *value.Run, index any) any {
	if m.checkIndex(index) {
		return m.with(value.GetItem(r, m.live(), index).(*np.Array))
	}
	return m.convert(r, value.Plain(r, value.GetItem(r, m.live(), index)))
}

// convert turns the numbers in x, which is new, into bytes if the format is "c".
func (m *memoryView) convert(r *value.Run, x any) any {
	if m.format != "c" {
		return x
	} else if l, ok := x.(*value.List); ok {
		for i, item := range l.Items {
			l.Store(i, m.convert(r, item))
		}
		return l
	}
	return value.Bytes([]byte{value.Byte(x)})
}

func (m *memoryView) store(r *value.Run, index, item any) {
	a := m.live()
	switch {
	case !a.Flags().Writeable:
		value.Raise(value.TypeError, "cannot modify read-only memory")
	case m.checkIndex(index):
		source, target := newMemoryView(r, []any{item}).(*memoryView).array, m.item(r, index).(*memoryView).array
		if source.DType() != a.DType() || !slices.Equal(source.Shape(), target.Shape()) {
			value.Raise(value.ValueError, "memoryview assignment: lvalue and rvalue have different structures")
		}
		item = source
	case m.format == "c" && len(value.BytesLike(r, item)) != 1:
		value.Raise(value.ValueError, "memoryview: invalid value for format 'c'")
	case m.format == "c":
		item = int(value.BytesLike(r, item)[0])
	case a.DType().IsInteger():
		item = value.Integer(item)
	case a.DType().IsInexact():
		item = value.Float(r, item)
	}
	if r.Catch(value.OverflowError, func() { value.SetItem(r, a, index, item) }) != nil {
		value.Raise(value.ValueError, "memoryview: invalid value for format '%s'", m.format)
	}
}

// compareViews is == and !=, which go by the values of the elements.
func compareViews(r *value.Run, op value.Op, x, y any) (any, bool) {
	if op &^= value.Temp; op == value.Add && value.TypeOf(x) == value.BytesType {
		return value.ByteArrayType.Binary(r, op, x, y)
	} else if op != value.Eq && op != value.Ne {
		return nil, false
	}
	a, okX := value.Export(r, x)
	b, okY := value.Export(r, y)
	return (okX && okY && np.ArrayEqual(a, b)) == (op == value.Eq), true
}

func (m *memoryView) cast(r *value.Run, a []any) any {
	format := strings.TrimPrefix(value.String(r, a[0]), "@")
	dt, known := nativeFormats[format]
	from := m.live()
	switch {
	case !known:
		value.Raise(value.ValueError, "memoryview: destination format must be a native single character format")
	case !from.Flags().CContiguous:
		value.Raise(value.TypeError, "memoryview: casts are restricted to C-contiguous views")
	case from.DType().ItemSize() > 1 && dt.ItemSize() > 1:
		value.Raise(value.TypeError, "memoryview: cannot cast between two non-byte formats")
	case from.NBytes()%dt.ItemSize() != 0:
		value.Raise(value.TypeError, "memoryview: length is not a multiple of itemsize")
	}
	cast := from.Ravel().View(dt)
	if value.Given(a[1]) {
		if r.Catch(value.ValueError, func() { cast = value.CallWith(r, value.GetAttr(r, cast, "reshape"), a[1]).(*np.Array) }) != nil {
			value.Raise(value.TypeError, "memoryview: product(shape) * itemsize != buffer size")
		}
	}
	return &memoryView{cast, m.object, format}
}

func memoryViewMembers() value.Members {
	release := func(_ *value.Run, m *memoryView, _ []any) { m.array = nil }
	members := value.Functions(
		method("cast(format, shape=None)", func(r *value.Run, m *memoryView, a []any) any { return m.cast(r, a) }),
		method("tobytes(order='C')", func(r *value.Run, m *memoryView, a []any) any {
			return value.Bytes(value.View(m.live().ToBytes(np.WithOrder(textOr(r, a[0], "C")))))
		}),
		method("tolist()", func(r *value.Run, m *memoryView, _ []any) any {
			return m.convert(r, value.CallWith(r, value.GetAttr(r, m.live(), "tolist")))
		}),
		method("toreadonly()", func(_ *value.Run, m *memoryView, _ []any) any {
			return m.with((*np.Array)((*core.Array)(m.live().View(dtype.DType{})).Mark(core.ReadOnly | core.Locked)))
		}),
		bytesKind.method("hex(sep='', bytes_per_sep=1)", bytesHex),
		method("__enter__()", func(_ *value.Run, m *memoryView, _ []any) any { return m }),
		procedure("__exit__(*exception)", release), procedure("release()", release),
	)
	for name, get := range map[string]func(m *memoryView, a *np.Array) any{
		"obj":          func(m *memoryView, _ *np.Array) any { return m.object },
		"format":       func(m *memoryView, _ *np.Array) any { return m.format },
		"itemsize":     func(_ *memoryView, a *np.Array) any { return a.DType().ItemSize() },
		"nbytes":       func(_ *memoryView, a *np.Array) any { return a.NBytes() },
		"ndim":         func(_ *memoryView, a *np.Array) any { return a.NDim() },
		"shape":        func(_ *memoryView, a *np.Array) any { return value.TupleOf(a.Shape()) },
		"strides":      func(_ *memoryView, a *np.Array) any { return value.TupleOf(a.Strides()) },
		"suboffsets":   func(*memoryView, *np.Array) any { return value.Tuple{} },
		"readonly":     func(_ *memoryView, a *np.Array) any { return !a.Flags().Writeable },
		"c_contiguous": func(_ *memoryView, a *np.Array) any { return a.Flags().CContiguous },
		"f_contiguous": func(_ *memoryView, a *np.Array) any { return a.Flags().FContiguous },
		"contiguous":   func(_ *memoryView, a *np.Array) any { return a.Flags().CContiguous || a.Flags().FContiguous },
	} {
		members[name] = getter(func(m *memoryView) any { return get(m, m.live()) })
	}
	return members
}
