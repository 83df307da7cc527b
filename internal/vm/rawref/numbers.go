package rawref

import (
	"math"
	"unsafe"
)

// Numbers boxes numbers of one word in small blocks, as an allocation costs more than most operations.
// A number that lives on keeps its whole block alive, so a block is one cache line.
type Numbers struct {
	block *[8]uint64
	left  uint
}

var (
	intClass, floatClass = classOf(0), classOf(0.0)

	smallInts = func() (table [1024]int) {
		for i := range table {
			table[i] = i
		}
		return table
	}()
)

func classOf(x any) unsafe.Pointer { return (*words)(unsafe.Pointer(&x)).class }

func (n *Numbers) box(class unsafe.Pointer, bits uint64) any {
	if n.left == 0 {
		n.block, n.left = new([8]uint64), 8
	}
	n.left--
	word := &n.block[n.left%8]
	*word = bits
	return *(*any)(unsafe.Pointer(&words{class, unsafe.Pointer(word)}))
}

// BoxFloat is any(x).
func (n *Numbers) BoxFloat(x float64) any { return n.box(floatClass, math.Float64bits(x)) }

// BoxInt is any(x).
func (n *Numbers) BoxInt(x int) any {
	if uint(x) < uint(len(smallInts)) {
		return *(*any)(unsafe.Pointer(&words{intClass, unsafe.Pointer(&smallInts[x])}))
	}
	return n.box(intClass, uint64(x))
}
