package arm64

import (
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
	"github.com/numjit/numjit/internal/jit/vector"
)

// The comparisons "equal", "greater" and "greater or equal", from ir.Eq on.
var (
	compareFloats   = [...]a64.Op{a64.Vfcmeq, 0, a64.Vfcmgt, a64.Vfcmge}
	compareSigned   = [...]a64.Op{a64.Vcmeq, 0, a64.Vcmgt, a64.Vcmge}
	compareUnsigned = [...]a64.Op{a64.Vcmeq, 0, a64.Vcmhi, a64.Vcmhs}
)

func isZero(x value) bool { return x.IsConstant() && x.Bits == 0 }

func (g *generator) compare(op ir.Op, t ir.Type, x, y value) value {
	switch {
	case op == ir.Ne && t == ir.Bool:
		return g.binary(a64.Veor, x, g.MaskAt(y, x.Width))
	case op == ir.Ne && t.IsInt() && isZero(y):
		return g.binary(a64.Vcmtst, x, x)
	case op == ir.Ne:
		return g.unary(a64.Vmvn, g.compare(ir.Eq, t, x, y))
	case t.IsFloat():
		return g.binary(compareFloats[op-ir.Eq], y, x)
	}
	return g.binary(bySign(t, compareSigned[op-ir.Eq], compareUnsigned[op-ir.Eq]), g.MaskAt(y, x.Width), x)
}

func (g *generator) Choose(cond, x, y value) value {
	cond, y = g.MaskAt(cond, x.Width), g.MaskAt(y, x.Width)
	switch {
	case isZero(y):
		return g.binary(a64.Vand, x, cond)
	case isZero(x):
		return g.binary(a64.Vbic, y, cond)
	}
	cond, x, y = g.Resolve(cond), g.Resolve(x), g.Resolve(y)
	return g.Build(x.Width, func(i int) reg { return g.DefPseudo(selection, vectorBytes, 0, cond.Part(i), x.Part(i), y.Part(i)) })
}

func (g *generator) TestAny(mask value) {
	mask, filled := g.Resolve(mask), g.Filled(mask.Width)
	union := mask.Parts[0]
	for _, part := range mask.Parts[1:] {
		union = g.vec(a64.Vorr, union, part)
	}
	if filled == vectorBytes {
		union, filled = g.vec(a64.Vumaxp.Of(4), union, union), 8
	}
	g.doImm(a64.Vumov.Of(filled), 0, vector.Temp, union)
	g.doImm(a64.CmpImm, 0, vector.Temp)
}
