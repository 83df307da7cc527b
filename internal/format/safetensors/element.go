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
)

// An elementType has a dtype, or else widens to float32, or else cannot be read.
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
	{name: "BF16", bits: 16, widen: func(code uint16) float32 { return math.Float32frombits(uint32(code) << 16) }},
	{name: "F8_E4M3", bits: 8, widen: minifloat{exponent: 4, mantissa: 3, bias: 7, nan: []uint16{0x7f, 0xff}}.value},
	{name: "F8_E5M2", bits: 8, widen: minifloat{exponent: 5, mantissa: 2, bias: 15, ieee: true}.value},
	{name: "F8_E4M3FNUZ", bits: 8, widen: minifloat{exponent: 4, mantissa: 3, bias: 8, nan: []uint16{0x80}}.value},
	{name: "F8_E5M2FNUZ", bits: 8, widen: minifloat{exponent: 5, mantissa: 2, bias: 16, nan: []uint16{0x80}}.value},
	{name: "F8_E8M0", bits: 8, widen: powerOfTwo},
	{name: "F4", bits: 4, widen: minifloat{exponent: 2, mantissa: 1, bias: 1}.value},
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

// A minifloat is a format with a sign, then so many bits of exponent and of mantissa.
type minifloat struct {
	exponent, mantissa, bias int
	ieee                     bool     // the highest exponent means infinity or NaN
	nan                      []uint16 // otherwise, the codes of NaN
}

func (f minifloat) value(code uint16) float32 {
	mantissa, exponent := int(code)&(1<<f.mantissa-1), int(code)>>f.mantissa&(1<<f.exponent-1)
	special := f.ieee && exponent == 1<<f.exponent-1
	if special && mantissa != 0 || slices.Contains(f.nan, code) {
		return float32(arith.NaN())
	}
	if exponent > 0 {
		mantissa |= 1 << f.mantissa
	}
	x := math.Ldexp(float64(mantissa), max(exponent, 1)-f.bias-f.mantissa)
	if special {
		x = math.Inf(1)
	}
	if code>>(f.exponent+f.mantissa) != 0 {
		x = -x
	}
	return float32(x)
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
