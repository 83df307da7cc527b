package nparrow

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/arrowschema"
	"github.com/numjit/numjit/internal/format/columnar"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

// ToArray returns x, an array or anything that np.AsArray takes, as an Arrow array: of fixed-shape
// tensors if it has several axes. NaT and a missing string are null, and NaN is not. The small floats
// of ml_dtypes become float32. It fails for complex numbers, records and objects.
//
// The result shares the memory of an array that is C-contiguous and not mapped, which takes that out
// of its scope. Arrow expects that it no longer changes.
func ToArray(x any, opts ...np.Option) (arrow.Array, error) { return ToArrayMasked(x, nil, opts...) }

// ToArrayMasked is [ToArray] with nulls also where a mask of x's shape is true.
func ToArrayMasked(x any, null *np.Array, opts ...np.Option) (a arrow.Array, err error) {
	defer np.Catch(&err)
	c := columnar.Begin("ToArray", opts)
	return toArray(c, c.Stored(x, null)), nil
}

// ToRecordBatch returns columns of one length as a batch, each as [ToArrayMasked] would.
func ToRecordBatch(columns []nptable.Column, opts ...np.Option) (batch arrow.RecordBatch, err error) {
	defer np.Catch(&err)
	return toBatch(columnar.Begin("ToRecordBatch", opts), columns), nil
}

func toBatch(c *columnar.Call, columns []nptable.Column) arrow.RecordBatch {
	stored, rows := c.StoredColumns(columns)
	fields, arrays := make([]arrow.Field, len(stored)), make([]arrow.Array, len(stored))
	for i, m := range stored {
		arrays[i] = toArray(c, m)
		fields[i] = arrow.Field{Name: columns[i].Name, Type: arrays[i].DataType(), Nullable: true}
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, int64(rows))
}

// toArray returns an array whose memory is all Go's, so that it needs no releasing.
func toArray(c *columnar.Call, m columnar.Masked) arrow.Array {
	dt, n := m.Values.DType(), m.Values.Size()
	t, buffers, nulls := arrowschema.TypeOf(dt), []*memory.Buffer{nil}, 0
	if m.Null != nil {
		buffers[0] = bitmap(c, m.Null, false)
		nulls = n - bitutil.CountSetBits(buffers[0].Bytes(), 0, n)
	}
	switch {
	case dt == dtype.Bool:
		buffers = append(buffers, bitmap(c, m.Values, true))
	case t.ID() == arrow.DATE32:
		buffers = append(buffers, shared(c.Days(m)))
	case columnar.IsText(dt):
		offsets, text := encodeText(c, npcall.Header(m.Values))
		if len(text) <= math.MaxInt32 {
			offsets = offsets.AsType(dtype.Int32, c.Pass()...)
		} else if t = arrow.BinaryTypes.LargeBinary; dt.Kind() != dtype.KindBytes {
			t = arrow.BinaryTypes.LargeString
		}
		buffers = append(buffers, shared(offsets), memory.NewBufferBytes(text))
	default:
		buffers = append(buffers, shared(m.Values))
	}
	data := array.NewData(t, n, buffers, nil, nulls, 0)
	if m.Values.NDim() > 1 {
		tensor := arrowschema.NewTensor(t, m.Values.Shape()[1:])
		data = array.NewData(tensor, m.Values.Len(), []*memory.Buffer{nil}, []arrow.ArrayData{data}, 0, 0)
	}
	return array.MakeFromData(data)
}

func shared(a *np.Array) *memory.Buffer {
	return memory.NewBufferBytes(core.Elements[byte](npcall.Header(a).Escape()))
}

// bitmap sets the bit of each of the dense flags that is as wanted.
func bitmap(c *columnar.Call, flags *np.Array, wanted bool) *memory.Buffer {
	bits := core.Make[byte](c.Env, (flags.Size()+7)/8)
	for i, flag := range columnar.Elements[byte](flags) {
		if (flag != 0) == wanted {
			bitutil.SetBit(bits, i)
		}
	}
	return memory.NewBufferBytes(bits)
}

func encodeText(c *columnar.Call, a *core.Array) (offsets *np.Array, text []byte) {
	offsets = c.Zeros(dtype.Int64, a.Size()+1)
	for i, ends := 0, columnar.Elements[int](offsets)[1:]; i < len(ends); i++ {
		if room := columnar.MostBytes(a, i); cap(text)-len(text) < room {
			c.Env.Poll()
			text = core.Grow(c.Env, text, 2*cap(text)+room)
		}
		text = columnar.AppendText(text, a, i)
		ends[i] = len(text)
	}
	return offsets, text
}
