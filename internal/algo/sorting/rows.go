package sorting

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
)

// Rows shows elements of any dtype as rows of signed words, which compare from the first
// to the last as the elements do. Equal elements, and NaNs, have equal words. Words are
// made as they are needed, from memory that stays where it is.
type Rows struct {
	env     *core.Env
	flip    int64 // all ones for descending order
	columns []column
}

// A column is the source of one word of each row.
type column struct {
	data   unsafe.Pointer
	stride int
	size   int32 // in bytes
	kind   dtype.Kind
	top    uint16 // the greatest magnitude that is no NaN, if a float has a storage format
}

// NewRows returns rows that have no words yet.
func NewRows(env *core.Env, descending bool) *Rows {
	return &Rows{env: env, flip: -int64(arith.OneIf(descending))}
}

// Add appends the words of a vector's elements, or of a matrix's rows, and returns r.
func (r *Rows) Add(a *core.Array) *Rows {
	if a.Size() == 0 {
		return r
	}
	if a.DType().HasObject() {
		fault.Raise(fault.Type, "elements of dtype %v cannot be ordered here", a.DType())
	}
	r.add(a.DType(), a.Data(), a.Strides()[0])
	for j := 1; a.NDim() == 2 && j < a.Shape()[1]; j++ {
		r.add(a.DType(), a.At(j*a.Strides()[1]), a.Strides()[0])
	}
	return r
}

func (r *Rows) add(dt dtype.DType, data unsafe.Pointer, stride int) {
	var top uint16
	if f := minifloat.Of(dt); f != nil {
		top = f.Top()
	}
	word := func(kind dtype.Kind, offset, size int) {
		if len(r.columns) == cap(r.columns) {
			r.columns = core.Grow(r.env, r.columns, 2*len(r.columns)+1)
		}
		r.columns = append(r.columns, column{unsafe.Add(data, offset), stride, int32(size), kind, top})
	}
	switch kind, size := dt.Kind(), dt.ItemSize(); {
	case dt.IsRecord():
		for _, f := range dt.Fields() {
			if f.Type.ItemSize() > 0 {
				r.add(f.Type, unsafe.Add(data, f.Offset), stride)
			}
		}
	case dt.IsText() || kind == dtype.KindVoid: // NumPy compares a subarray by its bytes too
		for offset := 0; offset < size; offset += 8 {
			word(kind, offset, min(8, size-offset))
		}
	case kind == dtype.KindComplex:
		word(kind, 0, size)
		word(dtype.KindFloat, 0, size/2)
		word(dtype.KindFloat, size/2, size/2)
	default:
		word(kind, 0, size)
	}
}

// load writes to words a column's word for each of some rows. The two may be one slice.
func (r *Rows) load(words []int64, index int, rows []int64) {
	c, flip := &r.columns[index], r.flip
	words = words[:len(rows)]
	switch c.kind {
	case dtype.KindInt:
		bySize(c, loadIntegers[int8], loadIntegers[int16], loadIntegers[int32], loadIntegers[int64])(words, *c, rows, flip)
	case dtype.KindUint, dtype.KindBool:
		if c.size == 8 {
			flip ^= math.MinInt64
		}
		bySize(c, loadIntegers[uint8], loadIntegers[uint16], loadIntegers[uint32], loadIntegers[int64])(words, *c, rows, flip)
	case dtype.KindFloat:
		bySize(c, loadFloats[int8], loadFloats[int16], loadFloats[int32], loadFloats[int64])(words, *c, rows, flip)
	case dtype.KindDatetime, dtype.KindTimedelta:
		for i, row := range rows {
			words[i] = *(*int64)(c.at(row)) ^ flip + ^flip // NaT comes out highest either way
		}
	case dtype.KindComplex:
		for i, row := range rows {
			words[i] = c.nanParts(row)
		}
	case dtype.KindStr:
		for i, row := range rows {
			pair := unsafe.Slice((*uint32)(c.at(row)), c.size/4)
			words[i] = int64(pair[0])<<32 | int64(pair[len(pair)-1]) ^ math.MinInt64 ^ flip
		}
	default:
		for i, row := range rows {
			words[i] = c.bigEndian(row) ^ math.MinInt64 ^ flip
		}
	}
}

type loader func(words []int64, c column, rows []int64, flip int64)

func bySize(c *column, one, two, four, eight loader) loader {
	return [...]loader{1: one, 2: two, 4: four, 8: eight}[c.size]
}

func (c column) at(row int64) unsafe.Pointer { return unsafe.Add(c.data, int(row)*c.stride) }

func loadIntegers[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](words []int64, c column, rows []int64, flip int64) {
	words = words[:len(rows)]
	for i, row := range rows {
		words[i] = int64(*(*T)(c.at(row))) ^ flip
	}
}

// loadFloats turns sign and magnitude into two's complement, which has only one zero.
func loadFloats[T int8 | int16 | int32 | int64](words []int64, c column, rows []int64, flip int64) {
	words = words[:len(rows)]
	inf, mask := int64(c.top), int64(1)<<(8*c.size-1)-1
	if inf == 0 {
		inf = infinity(int(c.size))
	}
	for i, row := range rows {
		x := int64(*(*T)(c.at(row)))
		magnitude, sign := x&mask, x>>63^flip
		word := magnitude ^ sign - sign
		if magnitude > inf {
			word = inf + 1
		}
		words[i] = word
	}
}

// nanParts ranks a complex number by which of its parts are NaN.
func (c column) nanParts(row int64) int64 {
	var z complex128
	if c.size == 8 {
		z = complex128(*(*complex64)(c.at(row)))
	} else {
		z = *(*complex128)(c.at(row))
	}
	return int64(2*arith.OneIf(math.IsNaN(real(z))) + arith.OneIf(math.IsNaN(imag(z))))
}

func (c column) bigEndian(row int64) (word int64) {
	bytes := unsafe.Slice((*byte)(c.at(row)), c.size)
	if len(bytes) == 8 {
		return int64(binary.BigEndian.Uint64(bytes))
	}
	for _, b := range bytes {
		word = word<<8 | int64(b)
	}
	return word
}
