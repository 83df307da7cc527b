package rules

import (
	"math"

	"github.com/numjit/numjit/internal/algo/random/pysample"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/stdlib/pyrandom"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// pythonDrawRow returns the row of a function of Python's random that a trace calls without a pause, if it has one.
func pythonDrawRow(fn any) arrayRow {
	builtin, ok := fn.(*value.Builtin)
	if !ok {
		return arrayRow{}
	}
	switch builtin.Data {
	case pyrandom.Function("random"):
		return arrayRow{"random()", func(c arrayCall) val { return tracer.Boxed(floatBox, c.pythonDraw((*pysample.Sampler).Float)) }}
	case pyrandom.Function("uniform"):
		return arrayRow{"uniform(a, b)", func(c arrayCall) val {
			low, high := c.pythonParameter("a", 0), c.pythonParameter("b", 1)
			return c.scaledDraw((*pysample.Sampler).Float, low, c.Op(ir.Sub, high, low))
		}}
	case pyrandom.Function("gauss"):
		return arrayRow{"gauss(mu=0.0, sigma=1.0)", func(c arrayCall) val {
			return c.scaledDraw((*pysample.Sampler).Gauss, c.pythonParameter("mu", 0), c.pythonParameter("sigma", 1))
		}}
	case pyrandom.Function("randint"):
		return arrayRow{"randint(a, b)", func(c arrayCall) val {
			return c.pythonInteger(must(c.index(c.get("a"))), must(c.Checked(ir.Add, must(c.index(c.get("b"))), c.Int(1))))
		}}
	case pyrandom.Function("randrange"):
		return arrayRow{"randrange(start, stop=None)", func(c arrayCall) val {
			if c.get("stop") == nil {
				return c.pythonInteger(c.Int(0), must(c.index(c.get("start"))))
			}
			return c.pythonInteger(must(c.index(c.get("start"))), must(c.index(c.get("stop"))))
		}}
	}
	return arrayRow{}
}

// pythonParameter takes no NumPy scalar, which would make the result one.
func (c arrayCall) pythonParameter(name string, fallback float64) ir.Ref {
	need(c.get(name) == nil || must(c.number(c.get(name))).python)
	return c.w.Item(c.parameter(name, fallback)).Re
}

func (c arrayCall) pythonDraw(draw func(*pysample.Sampler) float64) ir.Ref {
	s := pyrandom.Shared(c.run)
	return c.w.Call("draw", ir.F64, func([]uint64) uint64 { return math.Float64bits(draw(s)) })
}

func (c arrayCall) scaledDraw(draw func(*pysample.Sampler) float64, offset, scale ir.Ref) val {
	return tracer.Boxed(floatBox, c.Op(ir.Add, offset, c.Op(ir.Mul, scale, c.pythonDraw(draw))))
}

func (c arrayCall) pythonInteger(start, stop ir.Ref) val {
	s, length := pyrandom.Shared(c.run), must(c.Checked(ir.Sub, stop, start))
	need(c.Holds(c.Op(ir.Lt, c.Int(0), length)))
	below := func(w []uint64) uint64 { return uint64(s.Below(int(w[0]))) }
	return boxInt(c.Op(ir.Add, start, c.w.Call("draw", ir.I64, below, length)))
}
