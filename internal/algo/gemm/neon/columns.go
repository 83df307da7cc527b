package neon

import (
	"unsafe"

	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
)

// Transpose turns rows of 16*steps bytes at src, as many as 32 bytes have lanes, into columns at dst.
func (k *Kernels) Transpose(dst, src unsafe.Pointer, dstStride, srcStride, steps int) {
	k.code.Call(k.transpose, unsafe.Pointer(&[...]unsafe.Pointer{dst, src}), dstStride, srcStride, steps)
}

func (g *generator) transpose() {
	dstStride, srcStride, steps, dst, src, row := a64.Reg(1), a64.Reg(2), a64.Reg(3), a64.Reg(4), a64.Reg(5), a64.Reg(6)
	lanes := vectorBytes / g.size
	g.arguments(dst, src)
	g.repeat(steps, func() {
		g.Emit(a64.Mov, row, src)
		for i := range 2 * lanes {
			g.load(i, row, 0, vectorBytes)
			g.Emit(a64.Add, row, row, srcStride)
		}
		// Each round swaps a bit of the lane's number with one of the register's.
		from, to := 0, 8
		for bit := 1; bit < lanes; bit *= 2 {
			for i := range 2 * lanes {
				op := [...]a64.Op{a64.Vtrn1, a64.Vtrn2}[i/bit%2].Of(bit * g.size)
				g.Emit(op, a64.Reg(to+i), a64.Reg(from+i&^bit), a64.Reg(from+(i|bit)))
			}
			from, to = to, from
		}
		for i := range lanes {
			g.Emit(a64.Vstp.Of(vectorBytes), a64.Reg(from+i), a64.Reg(from+lanes+i), a64.Mem(dst, 0))
			g.Emit(a64.Add, dst, dst, dstStride)
		}
		g.advance(src, vectorBytes)
	})
}

// A Rotation is gemm.Rotation.
type Rotation struct {
	I, J     int32
	Cos, Sin float64
}

// Rotate applies n rotations to columns of 32 float64s.
func (k *Kernels) Rotate(band *float64, stride int, rotations *Rotation, n int) {
	k.code.Call(k.rotate, unsafe.Pointer(&[...]unsafe.Pointer{unsafe.Pointer(band), unsafe.Pointer(rotations)}), stride, n, 0)
}

// rotate carries a column in registers 0 to 15 from each rotation to the next.
func (g *generator) rotate() {
	const columnBytes, other, result, next = 256, 16, 18, 20
	stride, n, band, rotation, carried, column := a64.Reg(1), a64.Reg(2), a64.Reg(3), a64.Reg(4), a64.Reg(5), a64.Reg(6)
	cos, sin := a64.Reg(30), a64.Reg(31)
	locate := func(field uintptr) {
		g.Emit(a64.Ldrs.Of(4), column, a64.Mem(rotation, int(field)))
		g.Emit(a64.Madd, column, column, stride, band)
	}
	g.arguments(band, rotation)
	locate(unsafe.Offsetof(Rotation{}.I))
	g.Emit(a64.Mov, carried, column)
	g.load(0, carried, 0, columnBytes)
	g.repeat(n, func() {
		ready := g.NewLabel()
		locate(unsafe.Offsetof(Rotation{}.I))
		g.Emit(a64.Cmp, column, carried)
		g.Jump(a64.Equal, ready)
		g.store(0, carried, 0, columnBytes)
		g.Emit(a64.Mov, carried, column)
		g.load(0, carried, 0, columnBytes)
		g.Bind(ready)
		locate(unsafe.Offsetof(Rotation{}.J))
		g.Emit(a64.Vldp, cos, sin, a64.Mem(rotation, int(unsafe.Offsetof(Rotation{}.Cos))))
		g.Emit(a64.VdupLane, cos, cos, a64.Imm(0))
		g.Emit(a64.VdupLane, sin, sin, a64.Imm(0))
		for first := 0; first < vectors(columnBytes); first += 2 {
			g.load(other, column, first*vectorBytes, 2*vectorBytes)
			for i := range 2 {
				x, y, newX, newY := a64.Reg(first+i), a64.Reg(other+i), a64.Reg(result+i), a64.Reg(next+i)
				g.Emit(a64.Vfmul, newX, x, cos)
				g.Emit(a64.Vfmla, newX, y, sin)
				g.Emit(a64.Vfmul, newY, y, cos)
				g.Emit(a64.Vfmls, newY, x, sin)
				g.Vmov(x, newY)
			}
			g.store(result, carried, first*vectorBytes, 2*vectorBytes)
		}
		g.Emit(a64.Mov, carried, column)
		g.advance(rotation, int(unsafe.Sizeof(Rotation{})))
	})
	g.store(0, carried, 0, columnBytes)
}

// A Reflection is the arguments of gemm.Reflect. N is even.
type Reflection struct {
	X           *float64
	Stride, N   int
	V1, V2, Tau float64
}

// Reflect applies r.
func (k *Kernels) Reflect(r *Reflection) { k.code.Call(k.reflect, unsafe.Pointer(r), 0, 0, 0) }

func (g *generator) reflect() {
	const sum, term, factors = 3, 4, 5
	columns, stride, n, word := [...]a64.Operand{a64.Reg(1), a64.Reg(2), a64.Reg(3)}, a64.Reg(4), a64.Reg(5), 6
	g.arguments(columns[0], stride, n, a64.Reg(word), a64.Reg(word+1), a64.Reg(word+2))
	for i := range 3 {
		g.Emit(a64.Vdup, a64.Reg(factors+i), a64.Reg(word+i))
	}
	g.Emit(a64.Add, columns[1], columns[0], stride)
	g.Emit(a64.Add, columns[2], columns[1], stride)
	do := func(op a64.Op, d, x, y int) { g.Emit(op, a64.Reg(d), a64.Reg(x), a64.Reg(y)) }
	g.consume(n, 2, func() {
		for i, column := range columns {
			g.load(i, column, 0, vectorBytes)
		}
		do(a64.Vfmul, term, factors, 1)
		do(a64.Vfadd, sum, 0, term)
		do(a64.Vfmul, term, factors+1, 2)
		do(a64.Vfadd, sum, sum, term)
		do(a64.Vfmul, sum, sum, factors+2)
		do(a64.Vfsub, 0, 0, sum)
		for i := 1; i <= 2; i++ {
			do(a64.Vfmul, term, sum, factors+i-1)
			do(a64.Vfsub, i, i, term)
		}
		for i, column := range columns {
			g.Emit(a64.Vstr.Of(vectorBytes), a64.Reg(i), a64.Advancing(column, vectorBytes))
		}
	})
}
