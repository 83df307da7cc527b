package arm64

import (
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
	"github.com/numjit/numjit/internal/jit/vector"
)

// unary and binary apply an instruction at the width of x.
func (g *generator) unary(op a64.Op, x value) value     { return g.Unary(op.Of(x.Width), x) }
func (g *generator) binary(op a64.Op, x, y value) value { return g.Binary(op.Of(x.Width), x, y) }

// perVector is how many lanes of that width each register holds.
func (g *generator) perVector(width int) int { return g.Filled(width) / width }

// once applies a step that treats all lanes alike. If x is uniform, one register serves every part.
func (g *generator) once(x value, step func(value) value) value {
	lanes := g.Lanes
	if x.Uniform {
		g.Lanes = 1
	}
	y := step(x)
	g.Lanes, y.Uniform = lanes, x.Uniform
	return y
}

func (g *generator) Slice(v value, first, _ int) reg {
	r := g.Resolve(v).Part(first * v.Width / vectorBytes)
	if offset := first * v.Width % vectorBytes; offset != 0 && !v.Uniform {
		return g.DefImm(a64.Vext, vectorBytes, offset, r, r)
	}
	return r
}

// widen doubles the width of x, by the forms of an instruction for each half of a register.
func (g *generator) widen(low, high a64.Op, x value) value {
	x, w := g.Resolve(x), 2*x.Width
	return g.Build(w, func(i int) reg { return g.vec([...]a64.Op{low, high}[i%2].Of(w), x.Part(i/2)) })
}

// narrow is the converse.
func (g *generator) narrow(low, high a64.Op, x value) value {
	x, w := g.Resolve(x), x.Width
	return g.Build(w/2, func(i int) reg {
		r := g.vec(low.Of(w), x.Part(2*i))
		if g.Lanes*w > vectorBytes {
			g.do(high.Of(w), r, x.Part(2*i+1))
		}
		return r
	})
}

// unzip takes every second piece of x: the even ones by Vuzp1, and the odd ones by Vuzp2.
// The result has half the bytes of x, as lanes of half the width.
func (g *generator) unzip(op a64.Op, x value, piece int) value {
	x = g.Resolve(x)
	return g.Build(x.Width/2, func(i int) reg {
		return g.vec(op.Of(piece), x.Part(2*i), x.Part(min(2*i+1, len(x.Parts)-1)))
	})
}

// resize extends or truncates integers.
func (g *generator) resize(x value, width int, signed bool) value {
	for x.Width > width {
		x = g.unzip(a64.Vuzp1, x, x.Width/2)
	}
	for x.Width < width {
		if signed {
			x = g.widen(a64.Vsxtl, a64.Vsxtl2, x)
		} else {
			x = g.widen(a64.Vuxtl, a64.Vuxtl2, x)
		}
	}
	return x
}

func (g *generator) ResizeMask(x value, width int) value { return g.resize(x, width, true) }

// lane moves lane i of a resolved value to a general register, and extends it with zeros.
func (g *generator) lane(x value, i int) reg {
	at := i * x.Width
	return g.DefImm(a64.Vumov.Of(x.Width), wordBytes, at%vectorBytes/x.Width, x.Part(at/vectorBytes))
}

// fromLanes builds a value a lane at a time, by the instructions for the first lane of a
// register and for the others. Without the former, the first lane is a new vector already.
func (g *generator) fromLanes(width int, first, other a64.Op, lane func(i int) reg) value {
	n := g.perVector(width)
	return g.Build(width, func(part int) reg {
		r := lane(part * n)
		if first != 0 {
			r = g.vec(first.Of(width), r)
		}
		for i := 1; i < n; i++ {
			g.doImm(other.Of(width), i, r, lane(part*n+i))
		}
		return r
	})
}

// byLanes computes in general registers what NEON cannot, on lanes of 8 bytes.
func (g *generator) byLanes(op a64.Op, x, y value) value {
	operand := func(v value) func(i int) reg {
		var r reg
		switch {
		case v.IsConstant():
			r = g.number(v.Bits)
		case v.Uniform:
			r = g.lane(v, 0)
		default:
			return func(i int) reg { return g.lane(v, i) }
		}
		return func(int) reg { return r }
	}
	left, right := operand(x), operand(y)
	return g.fromLanes(8, a64.FmovIn, a64.Vins, func(i int) reg { return g.word(op, left(i), right(i)) })
}

func (g *generator) Broadcast(from reg, width int) reg {
	if from < 0 {
		return g.vec(a64.VldrAll.Of(width), from)
	}
	return g.DefImm(a64.VdupLane.Of(width), vectorBytes, 0, from)
}

func (g *generator) Indices(width int) value {
	first := g.vec(a64.Vdup.Of(width), g.Col)
	return g.Build(width, func(part int) reg { return g.vec(a64.Vadd.Of(width), first, g.LaneNumbers(part, width)) })
}

func (g *generator) CombineTree(partial []value) []value {
	for g.Lanes > 1 {
		even, odd := make([]value, len(partial)), make([]value, len(partial))
		for i, v := range partial {
			even[i], odd[i] = g.unzip(a64.Vuzp1, v, v.Width), g.unzip(a64.Vuzp2, v, v.Width)
			even[i].Width, odd[i].Width = v.Width, v.Width
		}
		g.Lanes /= 2
		partial = g.Combined(even, odd)
	}
	return partial
}

// LookUp loads a lane at a time. TBL would need more instructions for all but the smallest tables.
func (g *generator) LookUp(table []uint64, width int, index value) value {
	if len(table) == 1 {
		return vector.Constant(table[0]&vector.Ones(width), width)
	}
	base := g.DefPseudo(lea, wordBytes, 0, g.PooledTable(table, width))
	words, perWord := g.Resolve(index), 8/index.Width
	words.Width = 8
	var word reg
	return g.fromLanes(width, a64.Vldr, a64.VldrLane, func(i int) reg {
		if i%perWord == 0 {
			word = g.lane(words, i/perWord)
		}
		entry := g.DefImm(a64.Ubfx, wordBytes, int(a64.Field(i%perWord*32, vector.Log2(len(table)))), word)
		return g.Indexed(base, entry, width, 0)
	})
}
