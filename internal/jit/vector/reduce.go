package vector

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// accumulators declares a variable of so many lanes for each value that the body yields.
func (g *Generator[Op]) accumulators(lanes int) []Value {
	g.Lanes = lanes
	var variables []Value
	for _, t := range g.Body.Yields() {
		width := t.Size()
		if t == ir.Bool {
			width = g.widest
		}
		variables = append(variables, g.Declared(width))
	}
	return variables
}

func (g *Generator[Op]) assignAll(variables, values []Value) {
	if len(values) > 1 { // a value may be another of the variables
		values = slices.Clone(values)
		for i, v := range values {
			values[i] = g.Variable(v)
		}
	}
	for i, variable := range variables {
		g.Assign(variable, values[i])
	}
}

// Combined lowers the kernel's Combine.
func (g *Generator[Op]) Combined(left, right []Value) []Value {
	return g.run(g.combine, slices.Concat(left, right))
}

// accumulate combines values into totals. No identity is known, so at the column start
// the values become the totals.
func (g *Generator[Op]) accumulate(totals, values []Value, start Reg) {
	done := g.isa.NewLabel()
	g.isa.Scalar(Cmp, g.Col, start)
	g.Rarely(Equal, done, func() { g.assignAll(totals, values) })
	g.assignAll(totals, g.Combined(totals, values))
	g.Bind(done)
}

// Narrowed combines the upper half of the lanes with the lower until so many are left.
func (g *Generator[Op]) Narrowed(totals []Value, from, to int) []Value {
	for ; from > to; from /= 2 {
		g.Lanes = from
		low, high := g.section(totals, 0, from/2), g.section(totals, from/2, from/2)
		g.Lanes = from / 2
		totals = g.Combined(low, high)
	}
	return totals
}

// foldRow hands the totals of each stage on to the next, narrower one.
func (g *Generator[Op]) foldRow() (totals []Value) {
	start, stages := g.zero(), g.stages()
	for i, lanes := range stages {
		wider := totals
		totals = g.accumulators(lanes)
		if i > 0 {
			g.isa.Scalar(Cmp, g.Col, start)
			g.Unless(Equal, func() { g.assignAll(totals, g.Narrowed(wider, stages[i-1], lanes)) })
		}
		g.Stage(lanes, g.Cols, i == 0, func() { g.accumulate(totals, g.run(g.Body, nil), start) })
	}
	return totals
}

// pairwiseRow walks the tree from left to right. A frame of its stack holds the length
// of a right half that is still to do, or else 0 and the total of the left half.
func (g *Generator[Op]) pairwiseRow() []Value {
	const maxDepth = 42 // more columns than there are addresses
	totals := g.accumulators(1)
	frame := 8 * (1 + len(totals))
	stack := g.Reserve(maxDepth * frame)
	n, depth := g.general(Mov, g.Cols), g.zero()
	top := func(field int) Reg { return g.Indexed(Scratch, depth, 1, stack-frame+8*field) }
	descend, ascend := g.isa.NewLabel(), g.isa.NewLabel()

	g.Bind(descend)
	g.isa.ScalarImm(Cmp, n, 16*g.Kernel.Lanes)
	g.Unless(LessEqual, func() {
		g.isa.Scalar(Mov, Temp, n)
		g.isa.ScalarImm(Shr, n, 1)
		g.isa.ScalarImm(And, n, -g.Kernel.Lanes)
		g.isa.Scalar(Sub, Temp, n)
		g.isa.ScalarImm(Add, depth, frame)
		g.isa.Scalar(Mov, top(0), Temp)
		g.Jump(Always, descend)
	})
	g.leaf(totals, n)

	g.Bind(ascend)
	g.isa.ScalarImm(Cmp, depth, 0)
	g.Unless(Equal, func() {
		g.isa.Scalar(Mov, n, top(0))
		g.isa.ScalarImm(Cmp, n, 0)
		g.Unless(Equal, func() {
			g.isa.ScalarImm(Mov, top(0), 0)
			for i, total := range totals {
				g.isa.StoreWord(top(1+i), total.Parts[0])
			}
			g.Jump(Always, descend)
		})
		left := slices.Clone(totals)
		for i := range left {
			left[i].Parts = []Reg{g.isa.LoadBytes(top(1+i), 8)}
		}
		g.assignAll(totals, g.Combined(left, totals))
		g.isa.ScalarImm(Sub, depth, frame)
		g.Jump(Always, ascend)
	})
	return totals
}

// leaf sets totals to the combination of the next n columns.
func (g *Generator[Op]) leaf(totals []Value, n Reg) {
	start, end := g.general(Mov, g.Col), g.general(Lea, g.Indexed(g.Col, n, 1, 0))
	partial := g.accumulators(g.Kernel.Lanes)
	widest := min(max(g.stages()[0], g.Kernel.Lanes), 4*g.Kernel.Lanes)
	for _, lanes := range slices.Compact([]int{widest, g.Kernel.Lanes}) {
		g.Stage(lanes, end, lanes == widest, func() {
			values := g.run(g.Body, nil)
			for first := 0; first < lanes; first += g.Kernel.Lanes {
				g.Lanes = lanes
				group := g.section(values, first, g.Kernel.Lanes)
				g.Lanes = g.Kernel.Lanes
				if first == 0 {
					g.accumulate(partial, group, start)
				} else {
					g.assignAll(partial, g.Combined(partial, group))
				}
			}
		})
	}
	g.isa.Scalar(Cmp, g.Col, start)
	g.Unless(Equal, func() {
		g.Lanes = g.Kernel.Lanes
		g.assignAll(totals, g.isa.CombineTree(partial))
	})
	g.Stage(1, end, false, func() { g.accumulate(totals, g.run(g.Body, nil), start) })
	g.Lanes = 1
}

func (g *Generator[Op]) finishRow(totals []Value) {
	g.Lanes = 1
	g.isa.ScalarImm(Mov, g.Col, 0)
	g.run(g.newRoutine(g.Kernel.Finish), totals)
}
