package amd64

import (
	"math/bits"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// accumulators declares a variable of so many lanes for each value that the body yields.
func (g *generator) accumulators(lanes int) []value {
	g.lanes = lanes
	var variables []value
	for _, t := range g.body.Yields() {
		width := t.Size()
		if t == ir.Bool {
			width = g.widest
		}
		variables = append(variables, g.declared(width))
	}
	return variables
}

func (g *generator) assignAll(variables, values []value) {
	if len(values) > 1 { // a value may be another of the variables
		values = slices.Clone(values)
		for i, v := range values {
			values[i] = g.variable(v)
		}
	}
	for i, variable := range variables {
		g.assign(variable, values[i])
	}
}

func (g *generator) combined(left, right []value) []value {
	return g.run(g.combine, slices.Concat(left, right))
}

// accumulate combines values into totals. No identity is known, so at the column start
// the values become the totals.
func (g *generator) accumulate(totals, values []value, start reg) {
	done := g.asm.NewLabel()
	g.emit(x86.Cmp, 8, g.col, start)
	g.rarely(x86.Equal, done, func() { g.assignAll(totals, values) })
	g.assignAll(totals, g.combined(totals, values))
	g.bind(done)
}

// narrowed combines the upper half of the lanes with the lower until so many are left.
func (g *generator) narrowed(totals []value, from, to int) []value {
	for ; from > to; from /= 2 {
		g.lanes = from
		low, high := g.section(totals, 0, from/2), g.section(totals, from/2, from/2)
		g.lanes = from / 2
		totals = g.combined(low, high)
	}
	return totals
}

// foldRow hands the totals of each stage on to the next, narrower one.
func (g *generator) foldRow() (totals []value) {
	start, stages := g.defImm(x86.Mov, 8, 0), g.stages()
	for i, lanes := range stages {
		wider := totals
		totals = g.accumulators(lanes)
		if i > 0 {
			g.emit(x86.Cmp, 8, g.col, start)
			g.unless(x86.Equal, func() { g.assignAll(totals, g.narrowed(wider, stages[i-1], lanes)) })
		}
		g.stage(lanes, g.cols, i == 0, func() { g.accumulate(totals, g.run(g.body, nil), start) })
	}
	return totals
}

// pairwiseRow walks the tree from left to right. A frame of its stack holds the length
// of a right half that is still to do, or else 0 and the total of the left half.
func (g *generator) pairwiseRow() []value {
	const maxDepth = 42 // more columns than there are addresses
	totals := g.accumulators(1)
	frame := 8 * (1 + len(totals))
	stack := g.reserve(maxDepth * frame)
	n, depth := g.def(x86.Mov, 8, g.cols), g.defImm(x86.Mov, 8, 0)
	top := func(field int) reg { return g.indexed(scratch, depth, 1, stack-frame+8*field) }
	descend, ascend := g.asm.NewLabel(), g.asm.NewLabel()

	g.bind(descend)
	g.emitImm(x86.Cmp, 8, 16*g.Lanes, n)
	g.unless(x86.LessEqual, func() {
		g.emit(x86.Mov, 8, rax, n)
		g.emitImm(x86.Shr, 8, 1, n)
		g.emitImm(x86.And, 8, -g.Lanes, n)
		g.emit(x86.Sub, 8, rax, n)
		g.emitImm(x86.Add, 8, frame, depth)
		g.emit(x86.Mov, 8, top(0), rax)
		g.jump(x86.Always, descend)
	})
	g.leaf(totals, n)

	g.bind(ascend)
	g.emitImm(x86.Cmp, 8, 0, depth)
	g.unless(x86.Equal, func() {
		g.emit(x86.Mov, 8, n, top(0))
		g.emitImm(x86.Cmp, 8, 0, n)
		g.unless(x86.Equal, func() {
			g.emitImm(x86.Mov, 8, 0, top(0))
			for i, total := range totals {
				g.emit(x86.VmovqOut, 16, top(1+i), total.parts[0])
			}
			g.jump(x86.Always, descend)
		})
		left := slices.Clone(totals)
		for i := range left {
			left[i].parts = []reg{g.loadBytes(top(1+i), 8)}
		}
		g.assignAll(totals, g.combined(left, totals))
		g.emitImm(x86.Sub, 8, frame, depth)
		g.jump(x86.Always, ascend)
	})
	return totals
}

// leaf sets totals to the combination of the next n columns.
func (g *generator) leaf(totals []value, n reg) {
	start, end := g.def(x86.Mov, 8, g.col), g.def(x86.Lea, 8, g.indexed(g.col, n, 1, 0))
	partial := g.accumulators(g.Lanes)
	widest := min(max(g.stages()[0], g.Lanes), 4*g.Lanes)
	for _, lanes := range slices.Compact([]int{widest, g.Lanes}) {
		g.stage(lanes, end, lanes == widest, func() {
			values := g.run(g.body, nil)
			for first := 0; first < lanes; first += g.Lanes {
				g.lanes = lanes
				group := g.section(values, first, g.Lanes)
				g.lanes = g.Lanes
				if first == 0 {
					g.accumulate(partial, group, start)
				} else {
					g.assignAll(partial, g.combined(partial, group))
				}
			}
		})
	}
	g.emit(x86.Cmp, 8, g.col, start)
	g.unless(x86.Equal, func() {
		g.lanes = g.Lanes
		tree := make([]value, len(partial))
		for i, v := range partial {
			tree[i] = g.bitReversed(v)
		}
		g.assignAll(totals, g.narrowed(tree, g.Lanes, 1))
	})
	g.stage(1, end, false, func() { g.accumulate(totals, g.run(g.body, nil), start) })
	g.lanes = 1
}

// bitReversed orders 4 or 8 lanes so that halving them combines neighbours first.
func (g *generator) bitReversed(x value) value {
	w, lanes := x.width, g.lanes
	source := func(b int) int { return int(bits.Reverse8(uint8(b/w))>>(8-log2(lanes)))*w + b%w }
	switch {
	case len(x.parts) == 2:
		ops := [...]x86.Op{x86.Vpunpcklqdq, x86.Vpunpckhqdq}
		return g.build(w, func(i int) reg { return g.def(ops[i], g.vl, x.parts[0], x.parts[1]) })
	case lanes*w <= 16:
		return g.shuffle(x, source)
	}
	order := make([]uint32, lanes*w/4)
	for i := range order {
		order[i] = uint32(source(4*i) / 4)
	}
	return g.build(w, func(int) reg { return g.def(x86.Vpermd, lanes*w, g.dwords(order...), x.parts[0]) })
}

func (g *generator) finishRow(totals []value) {
	g.lanes = 1
	g.emitImm(x86.Mov, 8, 0, g.col)
	g.run(g.newRoutine(g.Finish), totals)
}
