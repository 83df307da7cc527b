package block

import (
	"math/bits"
	"unsafe"

	"github.com/x448/float16"

	"github.com/numjit/numjit/internal/jit/ir"
)

func intOp[T integer](op ir.Op, t ir.Type) Func {
	switch op {
	case ir.Div:
		return quotient[T]
	case ir.MulHi:
		return mulHi[T]
	case ir.Abs:
		return absInt[T]
	case ir.Min:
		return minInt[T]
	case ir.Max:
		return maxInt[T]
	case ir.Not:
		return not[T]
	case ir.Shl:
		return shl[T]
	case ir.Shr:
		return shr[T]
	case ir.PopCount:
		return popCount[T]
	case ir.Bswap:
		return bswap[T]
	case ir.FromHalf:
		return fromHalf
	}
	return numberOp[T](op, t)
}

func width[T number]() uint { return 8 * uint(unsafe.Sizeof(T(0))) }

func quotient[T integer](d, a, b, _ ptr, n int) {
	z, x, y := views3[T, T](d, a, b, n)
	for i := range z {
		if y[i] == 0 {
			z[i] = 0
		} else {
			z[i] = x[i] / y[i]
		}
	}
}

func mulHi[T integer](d, a, b, _ ptr, n int) {
	z, x, y := views3[T, T](d, a, b, n)
	for i := range z {
		p, q := uint64(x[i]), uint64(y[i])
		if width[T]() < 64 {
			z[i] = T(p * q >> (width[T]() % 64))
			continue
		}
		hi, _ := bits.Mul64(p, q)
		if ^T(0) < 0 {
			hi -= uint64(int64(p)>>63)&q + uint64(int64(q)>>63)&p
		}
		z[i] = T(hi)
	}
}

func absInt[T integer](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = max(x[i], -x[i])
	}
}

func minInt[T integer](d, a, b, _ ptr, n int) {
	z, x, y := views3[T, T](d, a, b, n)
	for i := range z {
		z[i] = min(x[i], y[i])
	}
}

func maxInt[T integer](d, a, b, _ ptr, n int) {
	z, x, y := views3[T, T](d, a, b, n)
	for i := range z {
		z[i] = max(x[i], y[i])
	}
}

func not[T integer](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = ^x[i]
	}
}

func shl[T integer](d, a, b, _ ptr, n int) {
	z, x, y := views3[T, T](d, a, b, n)
	for i := range z {
		z[i] = x[i] << (uint(y[i]) % width[T]())
	}
}

func shr[T integer](d, a, b, _ ptr, n int) {
	i, w := 0, width[T]()
	for ; i+4 <= n; i += 4 {
		z, x, y := four[T](d, i), four[T](a, i), four[T](b, i)
		z[0], z[1], z[2], z[3] = x[0]>>(uint(y[0])%w), x[1]>>(uint(y[1])%w), x[2]>>(uint(y[2])%w), x[3]>>(uint(y[3])%w)
	}
	for ; i < n; i++ {
		*at[T](d, i) = *at[T](a, i) >> (uint(*at[T](b, i)) % w)
	}
}

func popCount[T integer](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = T(bits.OnesCount64(uint64(x[i]) << (64 - width[T]())))
	}
}

func bswap[T integer](d, a, _, _ ptr, n int) {
	z, x := views2[T, T](d, a, n)
	for i := range z {
		z[i] = T(bits.ReverseBytes64(uint64(x[i])) >> (64 - width[T]()))
	}
}

func fromHalf(d, a, _, _ ptr, n int) {
	z, x := views2[float32, float16.Float16](d, a, n)
	for i := range z {
		z[i] = x[i].Float32()
	}
}
