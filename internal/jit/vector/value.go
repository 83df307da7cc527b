package vector

import (
	"math/bits"

	"github.com/numjit/numjit/internal/jit/ir"
)

// A Value is an IR value over the lanes of the current stage. It spans as many
// registers as it needs, or fills the low bytes of one and leaves anything above. A Bool
// is a mask: each lane is all ones or zero, at whatever width it was made.
type Value struct {
	Parts   []Reg
	Width   int      // bytes in a lane
	Uniform bool     // every lane of a whole vector is the same: parts[0], or else bits
	Negated bool     // a Neg is left to the FMAs that use it
	Bits    uint64   // of a constant
	Pending *ir.Inst // a contiguous Load that its one user reads in slices
}

// Constant returns the value that has bits in every lane.
func Constant(bits uint64, width int) Value { return Value{Width: width, Uniform: true, Bits: bits} }

// IsConstant reports whether v is a constant that has no register yet.
func (v Value) IsConstant() bool { return v.Uniform && v.Parts == nil }

// Log2 returns the logarithm of a power of two.
func Log2(n int) int { return bits.TrailingZeros(uint(n)) }

// Filled is how many bytes of each register a value of that width fills.
func (g *Generator[Op]) Filled(width int) int { return min(g.Lanes*width, g.VectorBytes) }

// Size is the size of the instructions on such a value.
func (g *Generator[Op]) Size(width int) int { return max(16, g.Filled(width)) }

// Build makes a value from its parts. Emitting one instruction for all the parts before
// the next is what interleaves the chains of an unrolled loop.
func (g *Generator[Op]) Build(width int, part func(i int) Reg) Value {
	n := max(1, g.Lanes*width/g.VectorBytes)
	if len(g.arena)+n > cap(g.arena) {
		g.arena = make([]Reg, 0, 2*cap(g.arena)+n+1024)
	}
	g.arena = g.arena[:len(g.arena)+n]
	parts := g.arena[len(g.arena)-n:]
	for i := range parts {
		parts[i] = part(i)
	}
	return Value{Parts: parts, Width: width}
}

// Resolve gives a constant its register, so that its parts need no more look-ups.
func (g *Generator[Op]) Resolve(v Value) Value {
	if v.IsConstant() {
		r := g.Splat(v.Bits, v.Width)
		v.Parts = g.Build(v.Width, func(int) Reg { return r }).Parts
	}
	return v
}

// Part returns register i of a resolved value.
func (v Value) Part(i int) Reg {
	if v.Uniform {
		return v.Parts[0]
	}
	return v.Parts[i]
}

// Unary applies op to each part of x.
func (g *Generator[Op]) Unary(op Op, x Value) Value {
	x, size := g.Resolve(x), g.Size(x.Width)
	return g.Build(x.Width, func(i int) Reg { return g.Def(op, size, x.Part(i)) })
}

// UnaryImm is Unary with a last operand imm.
func (g *Generator[Op]) UnaryImm(op Op, x Value, imm int) Value {
	x, size := g.Resolve(x), g.Size(x.Width)
	return g.Build(x.Width, func(i int) Reg { return g.DefImm(op, size, imm, x.Part(i)) })
}

// Binary applies op to each part of x and y.
func (g *Generator[Op]) Binary(op Op, x, y Value) Value {
	x, y, size := g.Resolve(x), g.Resolve(y), g.Size(x.Width)
	return g.Build(x.Width, func(i int) Reg { return g.Def(op, size, x.Part(i), y.Part(i)) })
}

// With applies op to x and a constant.
func (g *Generator[Op]) With(op Op, x Value, bits uint64) Value {
	return g.Binary(op, x, Constant(bits, x.Width))
}

// WithPattern applies op to x and a vector.
func (g *Generator[Op]) WithPattern(op Op, x Value, pattern Reg) Value {
	return g.Binary(op, x, Value{Parts: []Reg{pattern}, Width: x.Width, Uniform: true})
}

// Variable returns a copy of x that may be assigned.
func (g *Generator[Op]) Variable(x Value) Value {
	x = g.Resolve(x)
	return g.Build(x.Width, func(i int) Reg { return g.CopyOf(x.Part(i), g.Size(x.Width)) })
}

// Declared returns a variable that has no value yet.
func (g *Generator[Op]) Declared(width int) Value {
	return g.Build(width, func(int) Reg { return g.DefPseudo(Declare, g.Size(width), 0) })
}

// Assign sets a variable. Only a mask can differ from it in width.
func (g *Generator[Op]) Assign(variable, x Value) {
	const carried = 64 // in memory, it would delay each turn of its loop
	x = g.Resolve(g.MaskAt(x, variable.Width))
	for i, part := range variable.Parts {
		g.Pseudo(Move, g.Size(x.Width), 0, part, x.Part(i))
		g.Regs[part].weight += carried * g.weight
	}
}

// section returns n lanes of each value, from first on.
func (g *Generator[Op]) section(values []Value, first, n int) []Value {
	sections := make([]Value, len(values))
	for i, v := range values {
		switch {
		case v.Uniform:
		case n*v.Width >= g.VectorBytes:
			v.Parts = v.Parts[first*v.Width/g.VectorBytes:][:n*v.Width/g.VectorBytes]
		default:
			v.Parts = []Reg{g.isa.Slice(v, first, n)}
		}
		sections[i] = v
	}
	return sections
}

// MaskAt returns a mask with lanes of the given width.
func (g *Generator[Op]) MaskAt(x Value, width int) Value {
	switch {
	case x.Width == width:
		return x
	case x.Uniform:
		x.Width, x.Bits = width, -(x.Bits & 1)
		return x
	}
	return g.isa.ResizeMask(x, width)
}
