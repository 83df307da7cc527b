package safetensors

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
)

// An elementType has a dtype, or widens to float32, or both. With neither it cannot be read.
type elementType struct {
	name  string
	bits  int
	dt    dtype.DType
	widen func(code uint16) float32
}

var elementTypes = []elementType{
	{"BOOL", 8, dtype.Bool, nil},
	{"U8", 8, dtype.Uint8, nil},
	{"I8", 8, dtype.Int8, nil},
	{"U16", 16, dtype.Uint16, nil},
	{"I16", 16, dtype.Int16, nil},
	{"U32", 32, dtype.Uint32, nil},
	{"I32", 32, dtype.Int32, nil},
	{"U64", 64, dtype.Uint64, nil},
	{"I64", 64, dtype.Int64, nil},
	{"F16", 16, dtype.Float16, nil},
	{"F32", 32, dtype.Float32, nil},
	{"F64", 64, dtype.Float64, nil},
	{"C64", 64, dtype.Complex64, nil},
	{"BF16", 16, dtype.BFloat16, func(code uint16) float32 { return math.Float32frombits(uint32(code) << 16) }},
	{"F8_E4M3", 8, dtype.Float8E4M3FN, minifloat.E4M3FN.Decode},
	{"F8_E5M2", 8, dtype.Float8E5M2, minifloat.E5M2.Decode},
	{name: "F8_E4M3FNUZ", bits: 8, widen: (&minifloat.Format{Exp: 4, Mant: 3, Bias: 8, Specials: minifloat.NaNForMinusZero}).Decode},
	{name: "F8_E5M2FNUZ", bits: 8, widen: (&minifloat.Format{Exp: 5, Mant: 2, Bias: 16, Specials: minifloat.NaNForMinusZero}).Decode},
	{name: "F8_E8M0", bits: 8, widen: powerOfTwo},
	{name: "F4", bits: 4, widen: (&minifloat.Format{Exp: 2, Mant: 1, Bias: 1, Specials: minifloat.AllFinite}).Decode},
	// The format does not say how 6-bit floats are packed.
	{name: "F6_E2M3", bits: 6},
	{name: "F6_E3M2", bits: 6},
}

// elementNamed returns the zero elementType for a name that is not known.
func elementNamed(name string) elementType {
	if i := slices.IndexFunc(elementTypes, func(e elementType) bool { return e.name == name }); i >= 0 {
		return elementTypes[i]
	}
	return elementType{}
}

// powerOfTwo is the value of a block's scale, which is an exponent alone.
func powerOfTwo(code uint16) float32 {
	if code == 0xff {
		return float32(arith.NaN())
	}
	return float32(math.Ldexp(1, int(code)-127))
}

// readWidened reads a tensor as float32, a piece at a time so that its codes take no memory.
func (e elementType) readWidened(env *core.Env, r *io.SectionReader, shape []int) *core.Array {
	const pieceSize = 256 << 10
	a := core.Uninitialised(env, dtype.Float32, shape, nil)
	var table [256]float32
	for code := range min(1<<e.bits, len(table)) {
		table[code] = e.widen(uint16(code))
	}
	buffer := make([]byte, min(r.Size(), pieceSize))
	for values := range slices.Chunk(core.Elements[float32](a), pieceSize*8/e.bits) {
		env.Poll()
		codes := buffer[:len(values)*e.bits/8]
		fault.Must(io.ReadFull(r, codes))
		switch e.bits {
		case 4:
			for i, pair := range codes {
				values[2*i], values[2*i+1] = table[pair&0xf], table[pair>>4]
			}
		case 8:
			for i, code := range codes {
				values[i] = table[code]
			}
		default:
			for i := range values {
				values[i] = e.widen(binary.LittleEndian.Uint16(codes[2*i:]))
			}
		}
	}
	return a
}
