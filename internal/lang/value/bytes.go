package value

import (
	"bytes"
	"math"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/np"
)

// ByteArray is Python's bytearray.
type ByteArray struct{ Data []byte }

// ByteArrayType is its class.
var ByteArrayType = &Type{Name: "bytearray"}

// NewByteArray returns a bytearray of a copy of data.
func NewByteArray(r *Run, data string) *ByteArray {
	return &ByteArray{append(grow(r, []byte{}, len(data)), data...)}
}

// Type implements Object.
func (*ByteArray) Type() *Type { return ByteArrayType }

// An Exporter shares its memory, as Python's buffer protocol has it.
type Exporter interface {
	// Export returns a view of the memory.
	Export(r *Run) *np.Array
}

// Export implements Exporter.
func (b *ByteArray) Export(r *Run) *np.Array { return viewOfBytes(r, b.Data) }

func viewOfBytes(r *Run, data any) *np.Array {
	return (*np.Array)((*core.Array)(np.FromBuffer(data, np.WithDType(dtype.Uint8))).In(r.Env))
}

// Export returns a view of the memory of x, if x has a buffer.
func Export(r *Run, x any) (*np.Array, bool) {
	switch x := x.(type) {
	case *np.Array:
		return x, true
	case Bytes:
		return viewOfBytes(r, x), true
	case *Instance:
		if AsSubarray(x) != nil {
			return Export(r, Unwrap(x))
		}
	case Exporter:
		return x.Export(r), true
	case Scalar:
		a := viewOfBytes(r, Bytes(unsafe.Slice((*byte)(x.Data()), x.DType.ItemSize())))
		if x.DType.IsTime() {
			return a, true
		}
		return a.View(x.DType).Reshape(), true
	}
	if TypeOf(x).IsSubclass(BytesType) {
		return Export(r, Plain(r, x))
	}
	return nil, false
}

// AsBytes returns the contents of anything that has a buffer. The caller only reads them,
// and keeps no reference.
func AsBytes(r *Run, x any) ([]byte, bool) {
	switch x := x.(type) {
	case Bytes:
		return ViewBytes(string(x)), true
	case *ByteArray:
		return x.Data, true
	}
	if a, ok := Export(r, x); ok {
		return a.ToBytes(), true
	}
	return nil, false
}

// BytesLike is AsBytes that raises TypeError for other values.
func BytesLike(r *Run, x any) []byte {
	data, ok := AsBytes(r, x)
	if !ok {
		Raise(TypeError, "a bytes-like object is required, not '%s'", TypeName(x))
	}
	return data
}

// Byte converts an integer from 0 to 255.
func Byte(x any) byte {
	n := SliceBound(Integer(x))
	if uint(n) > math.MaxUint8 {
		Raise(ValueError, "byte must be in range(0, 256)")
	}
	return byte(n)
}

// BytesOf is AsBytes that also takes an iterable of integers.
func BytesOf(r *Run, x any) []byte {
	if data, ok := AsBytes(r, x); ok {
		return data
	} else if _, isText := x.(string); isText {
		Raise(TypeError, "cannot convert 'str' object to bytes")
	}
	var b ByteArray
	for item := range Each(r, x) {
		b.Append(r, Byte(item))
	}
	return b.Data
}

// Append adds bytes at the end.
func (b *ByteArray) Append(r *Run, data ...byte) {
	if len(data) > cap(b.Data)-len(b.Data) {
		b.Data = grow(r, b.Data, max(len(data), len(b.Data)/4))
	}
	b.Data = append(b.Data, data...)
}

func containsBytes(r *Run, data []byte, item any) bool {
	if _, isInteger := AsIndex(item); isInteger {
		return bytes.IndexByte(data, Byte(item)) >= 0
	}
	return bytes.Contains(data, BytesLike(r, item))
}

// bytesBinary serves bytes and bytearray, where they meet each other or a memoryview.
func bytesBinary(r *Run, op Op, x, y any) (any, bool) {
	isPlain := func(x any) bool {
		_, exports := x.(Exporter)
		return exports || TypeOf(x) == BytesType
	}
	first, _ := x.(*ByteArray)
	switch op &^= Temp; {
	case op == Mul && first == nil && TypeOf(y) == ByteArrayType && isIndex(x):
		return bytesBinary(r, op, y, x)
	case op == Mul && first != nil && isIndex(y):
		return NewByteArray(r, RepeatText(r, View(first.Data), Int(y))), true
	case !isPlain(x) || !isPlain(y):
	case op.IsComparison():
		return Compared(op, View(BytesLike(r, x)), View(BytesLike(r, y))), true
	case op == Add && first != nil:
		joined := NewByteArray(r, View(first.Data))
		joined.Append(r, BytesLike(r, y)...)
		return joined, true
	case op == Add && TypeOf(x) == BytesType:
		return Bytes(concatText(r, string(x.(Bytes)), CopyText(r, View(BytesLike(r, y))))), true
	}
	return nil, false
}

func isIndex(x any) bool {
	_, ok := AsIndex(x)
	return ok
}

func init() {
	t := ByteArrayType
	t.Binary = bytesBinary
	t.Len = func(_ *Run, x any) int { return len(x.(*ByteArray).Data) }
	t.Iter = func(_ *Run, x any) Iterator { return &SeqIter{Seq: x} }
	t.Contains = func(r *Run, x, item any) bool { return containsBytes(r, x.(*ByteArray).Data, item) }
	t.Repr = func(_ *Run, x any) string { return "bytearray(" + pytext.QuoteBytes(View(x.(*ByteArray).Data)) + ")" }
	t.Key = func(_ *Run, x any) any {
		RaiseUnhashable(x)
		return nil
	}
	t.GetItem = func(r *Run, x, index any) any {
		data := x.(*ByteArray).Data
		if s, ok := index.(Slice); ok {
			return &ByteArray{pick(r, data, s)}
		}
		return int(data[Position("bytearray", index, len(data))])
	}
	t.SetItem = func(r *Run, x, index, item any) {
		b := x.(*ByteArray)
		s, isSlice := index.(Slice)
		if !isSlice {
			data, c := b.Data, Byte(item)
			data[Position("bytearray", index, len(data))] = c
			return
		}
		if _, isNumber := AsIndex(item); isNumber {
			Raise(TypeError, "can assign only bytes, buffers, or iterables of ints in range(0, 256)")
		}
		data := BytesOf(r, item)
		if item == x {
			data = bytes.Clone(data)
		}
		if len(data) == 0 {
			b.Data = deleteAt(b.Data, s.Indices(len(b.Data)))
		} else {
			b.Data = replaceAt(r, b.Data, s.Indices(len(b.Data)), data)
		}
	}
	t.InPlace = func(r *Run, op Op, x, y any) (any, bool) {
		switch b := x.(*ByteArray); {
		case op == Add:
			b.Append(r, BytesLike(r, y)...)
		case op == Mul && isIndex(y):
			b.Data = NewByteArray(r, RepeatText(r, View(b.Data), Int(y))).Data
		default:
			return nil, false
		}
		return x, true
	}
}

// NewBytes returns n zeros, within the memory limit.
func NewBytes(r *Run, n int) []byte { return allocate[[]byte](r, n) }
