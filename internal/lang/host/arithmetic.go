package host

import (
	"math"
	"unsafe"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// The interpreter's arithmetic on ints and floats. Whatever overflows or raises is left to package value.

// boxes hands out the memory of numbers from small blocks, as an allocation costs more than the
// operation. A number that lives on keeps its whole block alive, so a block is one cache line.
type boxes struct {
	block *[8]uint64
	left  int
}

var (
	intType   = jitcode.WordsOf(0).Type
	floatType = jitcode.WordsOf(0.0).Type
	smallInts = func() (table [1024]int) {
		for i := range table {
			table[i] = i
		}
		return table
	}()
)

func (b *boxes) box(goType unsafe.Pointer, bits uint64) any {
	if b.left == 0 {
		b.block, b.left = new([8]uint64), len(b.block)
	}
	b.left--
	word := &b.block[b.left&(len(b.block)-1)]
	*word = bits
	return jitcode.Words{Type: goType, Data: unsafe.Pointer(word)}.Ref()
}

func (b *boxes) boxFloat(x float64) any { return b.box(floatType, math.Float64bits(x)) }

func (b *boxes) boxInt(n int) any {
	if uint(n) < uint(len(smallInts)) {
		return jitcode.Words{Type: intType, Data: unsafe.Pointer(&smallInts[n])}.Ref()
	}
	return b.box(intType, uint64(n))
}

func both[T int | float64 | string](x, y any) (a, b T, ok bool) {
	if a, ok = x.(T); ok {
		b, ok = y.(T)
	}
	return a, b, ok
}

// floats converts two operands that are ints or floats.
func floats(x, y any) (a, b float64, ok bool) {
	if a, ok = asFloat(x); ok {
		b, ok = asFloat(y)
	}
	return a, b, ok
}

func asFloat(x any) (float64, bool) {
	if f, ok := x.(float64); ok {
		return f, true
	}
	n, ok := x.(int)
	return float64(n), ok
}

func compare[T int | float64 | string](op value.Op, a, b T) bool {
	switch op {
	case value.Lt:
		return a < b
	case value.Le:
		return a <= b
	case value.Eq:
		return a == b
	case value.Ne:
		return a != b
	case value.Gt:
		return a > b
	}
	return a >= b
}

// arithmetic returns nil to decline.
func (s *State) arithmetic(op value.Op, x, y any) any {
	if a, b, ok := both[int](x, y); ok {
		switch {
		case op == value.Mod && a >= 0 && b > 0:
			return s.boxInt(a % b)
		case op == value.FloorDiv && a >= 0 && b > 0:
			return s.boxInt(a / b)
		case op == value.And:
			return s.boxInt(a & b)
		case op == value.Or:
			return s.boxInt(a | b)
		case op == value.Xor:
			return s.boxInt(a ^ b)
		case op == value.RShift && b >= 0:
			return s.boxInt(a >> b)
		case op == value.LShift && b >= 0 && a<<b>>b == a:
			return s.boxInt(a << b)
		case a != int(int32(a)) || b != int(int32(b)):
			return nil
		}
	}
	if a, b, ok := floats(x, y); ok && op == value.Div && b != 0 {
		return s.boxFloat(a / b)
	}
	return nil
}
