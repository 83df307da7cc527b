package amd64

import (
	"math/bits"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

func (g *generator) CombineTree(partial []value) []value {
	tree := make([]value, len(partial))
	for i, v := range partial {
		tree[i] = g.bitReversed(v)
	}
	return g.Narrowed(tree, g.Lanes, 1)
}

func (g *generator) StoreWord(at, x reg) { g.Emit(x86.VmovqOut, 16, at, x) }

// bitReversed orders 4 or 8 lanes so that halving them combines neighbours first.
func (g *generator) bitReversed(x value) value {
	w, lanes := x.Width, g.Lanes
	source := func(b int) int { return int(bits.Reverse8(uint8(b/w))>>(8-vector.Log2(lanes)))*w + b%w }
	switch {
	case len(x.Parts) == 2:
		ops := [...]x86.Op{x86.Vpunpcklqdq, x86.Vpunpckhqdq}
		return g.Build(w, func(i int) reg { return g.Def(ops[i], g.VectorBytes, x.Parts[0], x.Parts[1]) })
	case lanes*w <= 16:
		return g.shuffle(x, source)
	}
	order := make([]uint32, lanes*w/4)
	for i := range order {
		order[i] = uint32(source(4*i) / 4)
	}
	return g.Build(w, func(int) reg { return g.Def(x86.Vpermd, lanes*w, g.dwords(order...), x.Parts[0]) })
}
