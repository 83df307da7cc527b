// Package arrayjson writes and reads arrays as JSON, in the form that np.Array.MarshalJSON
// documents. It fails by panicking with a *fault.Error.
package arrayjson

import (
	"encoding/json"
	"io"
	"math"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
)

// The spellings of the String types. Whatever stands for a missing string, that is null.
const plainStrings, nullableStrings = "StringDType()", "StringDType(na_object=None)"

// The spellings of what JSON has no number for.
const (
	nan      = "NaN"
	infinity = "Infinity"
	notATime = "NaT"
)

// Encode returns the JSON of a, which must be C-contiguous and safe to read.
func Encode(env *core.Env, a *core.Array) []byte {
	e := encoder{env: env, array: a, text: []byte(`{"dtype":`)}
	e.value(Spelling(a.DType()))
	e.write(`,"shape":`)
	e.value(append([]int{}, a.Shape()...))
	e.write(`,"data":`)
	e.block(a.DType(), a.Shape(), a.Data())
	e.write("}")
	return e.text
}

// WriteLines writes the data alone of an array with axes, a line for each row, as JSON Lines.
func WriteLines(env *core.Env, w io.Writer, a *core.Array) {
	e, rows := encoder{env: env, array: a}, a.Shape()[0]
	for i := range rows {
		env.Poll()
		e.block(a.DType(), a.Shape()[1:], unsafe.Add(a.Data(), i*(a.Size()/rows)*a.DType().ItemSize()))
		fault.Must(w.Write(append(e.text, '\n')))
		e.text = e.text[:0]
	}
}

// Spelling returns the JSON value that stands for dt: its name or, for a record, its descr.
func Spelling(dt dtype.DType) any {
	if _, hasNA := dt.NA(); hasNA {
		return nullableStrings
	} else if dt.Kind() == dtype.KindString {
		return plainStrings
	} else if !dt.IsRecord() {
		return dt.String()
	}
	end := 0
	for _, f := range dt.Fields() {
		if f.Offset < end { // a descr cannot hold fields that overlap or are out of order
			return dtypespec.Descr(dtype.Record(dt.Fields()...))
		}
		end = f.Offset + f.Type.ItemSize()
	}
	return dtypespec.Descr(dt)
}

// Element returns the JSON of the one element of a, which must be safe to read.
func Element(a *core.Array) json.RawMessage {
	e := encoder{array: a}
	e.element(a.DType(), a.Data())
	return e.text
}

type encoder struct {
	env   *core.Env
	array *core.Array
	text  []byte
}

func (e *encoder) write(s string) { e.text = append(e.text, s...) }

func (e *encoder) value(v any) { e.text = append(e.text, fault.Must(json.Marshal(v))...) }

// block writes dense elements as nested lists, and a block with none as one empty list.
func (e *encoder) block(dt dtype.DType, shape []int, p unsafe.Pointer) {
	if len(shape) == 0 {
		e.element(dt, p)
		return
	}
	inner := 1
	for _, n := range shape[1:] {
		inner *= n
	}
	e.write("[")
	for i := 0; i < shape[0] && inner > 0; i++ {
		if i > 0 {
			e.write(",")
		}
		if i%(1<<16) == 0 {
			e.env.Poll()
			e.env.Reserve(len(e.text))
		}
		e.block(dt, shape[1:], unsafe.Add(p, i*inner*dt.ItemSize()))
	}
	e.write("]")
}

func (e *encoder) element(dt dtype.DType, p unsafe.Pointer) {
	switch {
	case dt.IsSubarray():
		e.block(dt.Base(), dt.Shape(), p)
	case dt.IsRecord():
		e.record(dt, p)
	case dt.IsTime():
		e.time(dt, p)
	case dt.Kind() == dtype.KindString && element.IsMissing(dt, *e.array.Text(p)):
		e.write("null")
	case dt.Kind() == dtype.KindString:
		s := *e.array.Text(p)
		if !utf8.ValidString(s) {
			fault.Raise(fault.Encode, "the string %.40q is not UTF-8", s)
		}
		e.env.Reserve(len(e.text) + len(s))
		e.value(s)
	default:
		e.scalar(element.Load(dt, p), element.TextBits(dt))
	}
}

func (e *encoder) scalar(v any, bits int) {
	switch v := v.(type) {
	case int:
		e.text = strconv.AppendInt(e.text, int64(v), 10)
	case float64:
		e.float(v, bits)
	case complex128:
		e.write("[")
		e.float(real(v), bits/2)
		e.write(",")
		e.float(imag(v), bits/2)
		e.write("]")
	case core.Bytes:
		e.value([]byte(v))
	default:
		e.value(v)
	}
}

func (e *encoder) float(v float64, bits int) {
	switch {
	case math.IsNaN(v):
		e.write(`"` + nan + `"`)
	case math.IsInf(v, 1):
		e.write(`"` + infinity + `"`)
	case math.IsInf(v, -1):
		e.write(`"-` + infinity + `"`)
	default:
		e.write(pytext.Scalar(v, bits))
	}
}

func (e *encoder) time(dt dtype.DType, p unsafe.Pointer) {
	var ticks int64
	element.Convert(dtype.Int64, unsafe.Pointer(&ticks), dt, p)
	switch {
	case ticks == chrono.NaT:
		e.value(notATime)
	case dt.Kind() == dtype.KindDatetime:
		e.value(chrono.Format(ticks, dt))
	default:
		e.value(ticks)
	}
}

func (e *encoder) record(dt dtype.DType, p unsafe.Pointer) {
	e.write("{")
	for i := range dt.NumFields() {
		if i > 0 {
			e.write(",")
		}
		f := dt.FieldAt(i)
		e.value(f.Name)
		e.write(":")
		e.element(f.Type, unsafe.Add(p, f.Offset))
	}
	e.write("}")
}
