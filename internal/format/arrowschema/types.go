// Package arrowschema pairs Arrow's types with dtypes, and checks the metadata of Arrow's
// messages before the library trusts it.
package arrowschema

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

var numbers = map[dtype.DType]arrow.DataType{
	dtype.Int8: arrow.PrimitiveTypes.Int8, dtype.Int16: arrow.PrimitiveTypes.Int16,
	dtype.Int32: arrow.PrimitiveTypes.Int32, dtype.Int64: arrow.PrimitiveTypes.Int64,
	dtype.Uint8: arrow.PrimitiveTypes.Uint8, dtype.Uint16: arrow.PrimitiveTypes.Uint16,
	dtype.Uint32: arrow.PrimitiveTypes.Uint32, dtype.Uint64: arrow.PrimitiveTypes.Uint64,
	dtype.Float16: arrow.FixedWidthTypes.Float16, dtype.Float32: arrow.PrimitiveTypes.Float32, dtype.Float64: arrow.PrimitiveTypes.Float64,
}

// units is indexed by arrow.TimeUnit.
var units = []dtype.Unit{dtype.Second, dtype.Millisecond, dtype.Microsecond, dtype.Nanosecond}

// DTypeOf returns the dtype of a type whose elements have a fixed width in bytes, or else zero.
// Dates and times of day may be 32 bits wide in Arrow.
func DTypeOf(t arrow.DataType) dtype.DType {
	switch t := t.(type) {
	case *arrow.TimestampType:
		return dtype.Datetime64(units[t.Unit])
	case *arrow.DurationType:
		return dtype.Timedelta64(units[t.Unit])
	case *arrow.Time32Type:
		return dtype.Timedelta64(units[t.Unit])
	case *arrow.Time64Type:
		return dtype.Timedelta64(units[t.Unit])
	case *arrow.Date32Type:
		return dtype.Datetime64(dtype.Day)
	case *arrow.Date64Type:
		return dtype.Datetime64(dtype.Millisecond)
	case *arrow.FixedSizeBinaryType:
		return dtype.Void(t.ByteWidth)
	}
	for dt, number := range numbers {
		if number.ID() == t.ID() {
			return dt
		}
	}
	return dtype.DType{}
}

// TypeOf returns the type of an element of a dtype that columnar.Stored gives.
func TypeOf(dt dtype.DType) arrow.DataType {
	unit, _ := dt.Unit()
	switch tick := arrow.TimeUnit(slices.Index(units, unit)); dt.Kind() {
	case dtype.KindBool:
		return arrow.FixedWidthTypes.Boolean
	case dtype.KindStr, dtype.KindString:
		return arrow.BinaryTypes.String
	case dtype.KindBytes:
		return arrow.BinaryTypes.Binary
	case dtype.KindVoid:
		return &arrow.FixedSizeBinaryType{ByteWidth: dt.ItemSize()}
	case dtype.KindTimedelta:
		return &arrow.DurationType{Unit: tick}
	case dtype.KindDatetime:
		if unit == dtype.Day {
			return arrow.FixedWidthTypes.Date32
		}
		return &arrow.TimestampType{Unit: tick}
	}
	return numbers[dt]
}

const tensorName = "arrow.fixed_shape_tensor"

// A Tensor is Arrow's canonical extension type for rows of one shape. It is not registered,
// as that is the host program's to do.
type Tensor struct {
	arrow.ExtensionBase `json:"-"`

	Shape       []int `json:"shape"`                 // as the elements lie
	Permutation []int `json:"permutation,omitempty"` // for each axis that users see, its place in Shape
}

type tensorArray struct{ array.ExtensionArrayBase }

// NewTensor returns the type of tensors of a shape, in C order.
func NewTensor(element arrow.DataType, shape []int) *Tensor {
	size := layout.Size(shape)
	if int(int32(size)) != size {
		fault.Raise(fault.Shape, "a row has %d elements, and Arrow allows 2^31", size)
	}
	return &Tensor{ExtensionBase: arrow.ExtensionBase{Storage: arrow.FixedSizeListOf(int32(size), element)}, Shape: shape}
}

// TensorOf returns the tensors that a field holds, or nil.
func TensorOf(f arrow.Field) *Tensor {
	name, _ := f.Metadata.GetValue(ipc.ExtensionTypeKeyName)
	text, _ := f.Metadata.GetValue(ipc.ExtensionMetadataKeyName)
	if extension, ok := f.Type.(arrow.ExtensionType); ok {
		name, text, f.Type = extension.ExtensionName(), extension.Serialize(), extension.StorageType()
	}
	if name != tensorName {
		return nil
	}
	t, err := new(Tensor).Deserialize(f.Type, text)
	return fault.Must(t, err).(*Tensor)
}

// ExtensionName implements arrow.ExtensionType.
func (*Tensor) ExtensionName() string { return tensorName }

// ArrayType implements arrow.ExtensionType.
func (*Tensor) ArrayType() reflect.Type { return reflect.TypeFor[tensorArray]() }

// Serialize implements arrow.ExtensionType.
func (t *Tensor) Serialize() string { return string(fault.Must(json.Marshal(t))) }

// Deserialize implements arrow.ExtensionType.
func (*Tensor) Deserialize(storage arrow.DataType, text string) (arrow.ExtensionType, error) {
	t := &Tensor{ExtensionBase: arrow.ExtensionBase{Storage: storage}}
	list, ok := storage.(*arrow.FixedSizeListType)
	if !ok || json.Unmarshal([]byte(text), t) != nil || slices.ContainsFunc(t.Shape, func(n int) bool { return n < 0 }) ||
		layout.Size(t.Shape) != int(list.Len()) ||
		t.Permutation != nil && !slices.Equal(slices.Sorted(slices.Values(t.Permutation)), layout.Identity(len(t.Shape))) {
		return nil, fault.New(fault.Format, "%.100q does not describe tensors of %v", text, storage)
	}
	return t, nil
}

// ExtensionEquals implements arrow.ExtensionType.
func (t *Tensor) ExtensionEquals(other arrow.ExtensionType) bool {
	return other.ExtensionName() == tensorName && other.Serialize() == t.Serialize() && arrow.TypeEqual(other.StorageType(), t.Storage)
}

// Rows returns the shape of so many tensors, and the order of its axes that users see.
func (t *Tensor) Rows(n int) (shape, axes []int) {
	axes = layout.Identity(1 + len(t.Shape))
	for i, axis := range t.Permutation {
		axes[1+i] = 1 + axis
	}
	return append([]int{n}, t.Shape...), axes
}
