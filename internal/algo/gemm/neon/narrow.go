package neon

import (
	"math"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/exec"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// A Format is a type of weights that kernels widen to float32 in registers.
type Format int

// The formats. The first two have two bytes, and the others one.
const (
	BFloat16 Format = iota
	Float16
	Float8E4M3FN
	Float8E5M2
	Int8
	Uint8
	Formats
)

func (f Format) size() int {
	if f <= Float16 {
		return 2
	}
	return 1
}

// The ways in which scales apply to the rows.
const (
	Unscaled = iota
	ScaledAlong
	ScaledByRow
	scalings
)

// NarrowRows are Rows whose A holds weights. Bytes counts them as float32, and is a multiple of 128.
type NarrowRows struct {
	Rows
	Scales      unsafe.Pointer
	ScaleStride int
	Tail        unsafe.Pointer // a dot product goes on with these float32s, row after row
	TailBytes   int
}

// The registers of the fields that NarrowRows adds, and others.
var (
	scales, scaleStride, tail, tailBytes = a64.Reg(10), a64.Reg(11), a64.Reg(12), a64.Reg(13)
	inScales                             = a64.Reg(14)
)

// A group of 32 weights is widened to eight vectors.
const (
	groupBytes                      = 128
	widened, loaded, spare, factor  = 8, 16, 24, 26
	zeros, exponentTop, carry, unit = 28, 29, 30, 31
)

// Narrow is the code for one format.
type Narrow struct {
	code          *exec.Code
	dots, combine [scalings]int
}

// LoadNarrow returns the kernels of a format, or nil if the system refuses to run them.
func LoadNarrow(f Format) *Narrow {
	g, k := &generator{size: 4}, new(Narrow)
	for scaling := range scalings {
		k.dots[scaling] = g.function(func() { g.narrowDots(f, scaling) })
		k.combine[scaling] = g.function(func() { g.narrowCombine(f, scaling) })
	}
	var err error
	if k.code, err = exec.Load("matmul", g.Finish(), 0); err != nil {
		return nil
	}
	return k
}

// Dots is Kernels.Dots for weights.
func (k *Narrow) Dots(r *NarrowRows, scaling int) {
	k.code.Call(k.dots[scaling], unsafe.Pointer(r), 0, 0, 0)
}

// Combine is Kernels.Combine for weights.
func (k *Narrow) Combine(r *NarrowRows, scaling int) {
	k.code.Call(k.combine[scaling], unsafe.Pointer(r), 0, 0, 0)
}

func (g *generator) narrowArguments() {
	g.arguments(y, matrix, x, count, stride, bytes, scales, scaleStride, tail, tailBytes)
	for i, bits := range [...]uint64{0, 0x40004000, 0x00800080, uint64(math.Float32bits(256))} {
		g.MovImm(left, bits)
		g.float(a64.Vdup, a64.Reg(zeros+i), left)
	}
}

// double makes 2n vectors of wider lanes from n, by the instructions for each half. Those
// that take two sources put zeros below each lane.
func (g *generator) double(to, from, n int, low, high a64.Op, zipped bool) {
	for i := range 2 * n {
		if op := [...]a64.Op{low, high}[i%2]; zipped {
			g.Emit(op, a64.Reg(to+i), a64.Reg(zeros), a64.Reg(from+i/2))
		} else {
			g.Emit(op, a64.Reg(to+i), a64.Reg(from+i/2))
		}
	}
}

// loadHalves leaves the group at inRow in four vectors, as lanes of two bytes: integers, bfloat16s or float16s.
func (g *generator) loadHalves(f Format) {
	if f.size() == 2 {
		g.load(loaded, inRow, 0, 64)
		return
	}
	switch g.load(spare, inRow, 0, 32); f {
	case Float8E5M2:
		g.double(loaded, spare, 2, a64.Vzip1.Of(1), a64.Vzip2.Of(1), true)
	case Uint8:
		g.double(loaded, spare, 2, a64.Vuxtl.Of(2), a64.Vuxtl2.Of(2), false)
	default:
		g.double(loaded, spare, 2, a64.Vsxtl.Of(2), a64.Vsxtl2.Of(2), false)
	}
	// As a float16 this format is 256 times too small. Only its NaN carries into the top bit of the exponent.
	for i := 0; f == Float8E4M3FN && i < 4; i++ {
		h, nan := a64.Reg(loaded+i), a64.Reg(spare)
		g.Emit(a64.Vshl.Of(2), h, h, a64.Imm(7))
		g.Emit(a64.Vbic, h, h, a64.Reg(exponentTop))
		g.Emit(a64.Vadd.Of(2), nan, h, a64.Reg(carry))
		g.Emit(a64.Vbit, h, nan, a64.Reg(exponentTop))
	}
}

// widen leaves the group at inRow in the vectors from widened on, times the scales at inScales.
func (g *generator) widen(f Format, scaling int) {
	each := func(do func(w a64.Operand, i int)) {
		for i := range vectors(groupBytes) {
			do(a64.Reg(widened+i), i)
		}
	}
	switch g.loadHalves(f); f {
	case BFloat16:
		g.double(widened, loaded, 4, a64.Vzip1.Of(2), a64.Vzip2.Of(2), true)
	case Int8, Uint8:
		g.double(widened, loaded, 4, a64.Vsxtl.Of(4), a64.Vsxtl2.Of(4), false)
		each(func(w a64.Operand, _ int) { g.float(a64.Vscvtf, w, w) })
	default:
		g.double(widened, loaded, 4, a64.Vfcvtl.Of(4), a64.Vfcvtl2.Of(4), false)
	}
	if f == Float8E4M3FN {
		each(func(w a64.Operand, _ int) { g.float(a64.Vfmul, w, w, a64.Reg(unit)) })
	}
	switch scaling {
	case ScaledAlong:
		g.load(loaded, inScales, 0, groupBytes)
		each(func(w a64.Operand, i int) { g.float(a64.Vfmul, w, w, a64.Reg(loaded+i)) })
	case ScaledByRow:
		g.float(a64.VldrAll, a64.Reg(factor), a64.Mem(inScales, 0))
		each(func(w a64.Operand, _ int) { g.float(a64.Vfmul, w, w, a64.Reg(factor)) })
	}
}

// startRow points the moving registers at the current arguments.
func (g *generator) startRow(length a64.Operand) {
	g.Emit(a64.Mov, inRow, matrix)
	g.Emit(a64.Mov, inVector, x)
	g.Emit(a64.Mov, left, length)
}

func (g *generator) narrowDots(f Format, scaling int) {
	g.narrowArguments()
	g.repeat(count, func() {
		g.clear(0, 8)
		g.startRow(bytes)
		g.Emit(a64.Mov, inScales, scales)
		g.consume(left, groupBytes, func() {
			g.widen(f, scaling)
			g.load(loaded, inVector, 0, groupBytes)
			for i := range vectors(groupBytes) {
				g.float(a64.Vfmla, a64.Reg(i), a64.Reg(widened+i), a64.Reg(loaded+i))
			}
			g.advance(inRow, groupBytes/4*f.size())
			g.advance(inVector, groupBytes)
			if scaling == ScaledAlong {
				g.advance(inScales, groupBytes)
			}
		})
		g.Emit(a64.Mov, inRow, tail)
		g.Emit(a64.Mov, left, tailBytes)
		g.finishDot()
		g.Emit(a64.Mov, tail, inRow)
		g.Emit(a64.Add, scales, scales, scaleStride)
	})
}

func (g *generator) narrowCombine(f Format, scaling int) {
	g.narrowArguments()
	g.consume(bytes, groupBytes, func() {
		g.load(0, y, 0, groupBytes)
		g.startRow(count)
		g.Emit(a64.Mov, inScales, scales)
		g.repeat(left, func() {
			g.widen(f, scaling)
			g.float(a64.Vldr, a64.Reg(factor), a64.Advancing(inVector, g.size))
			for i := range vectors(groupBytes) {
				g.addScaled(i, widened+i, factor)
			}
			g.Emit(a64.Add, inRow, inRow, stride)
			g.Emit(a64.Add, inScales, inScales, scaleStride)
		})
		g.store(0, y, 0, groupBytes)
		g.advance(y, groupBytes)
		g.advance(matrix, groupBytes/4*f.size())
		if scaling == ScaledAlong {
			g.advance(scales, groupBytes)
		}
	})
}
