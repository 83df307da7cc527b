package rules

import (
	"math"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/numpy/random"
	"github.com/numjit/numjit/internal/vm/rawref"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// drawRows are the methods of random generators that a trace calls without a pause for each array or number.
func drawRows() []arrayRow {
	sized := func(draw sample.Draw) func(arrayCall) val {
		return func(c arrayCall) val { return c.draw(draw, c.size(), 0, 0) }
	}
	spread := func(draw sample.Draw) func(arrayCall) val {
		return func(c arrayCall) val { return c.draw(draw, c.rest(), 0, 0) }
	}
	return []arrayRow{
		{"random(self, size=None)", sized(sample.DrawUnit)},
		{"random_sample(self, size=None)", sized(sample.DrawUnit)},
		{"standard_normal(self, size=None)", sized(sample.DrawStandardNormal)},
		{"rand(self, *shape)", spread(sample.DrawUnit)},
		{"randn(self, *shape)", spread(sample.DrawStandardNormal)},
		{"normal(self, loc=0.0, scale=1.0, size=None)", func(c arrayCall) val {
			return c.draw(sample.DrawNormal, c.size(), c.parameter("loc", 0), c.positive(c.parameter("scale", 1)))
		}},
		{"exponential(self, scale=1.0, size=None)", func(c arrayCall) val {
			return c.draw(sample.DrawExponential, c.size(), 0, c.positive(c.parameter("scale", 1)))
		}},
		{"uniform(self, low=0.0, high=1.0, size=None)", func(c arrayCall) val {
			low := c.parameter("low", 0)
			return c.draw(sample.DrawUniform, c.size(), low, c.positive(c.Op(ir.Sub, c.parameter("high", 1), low)))
		}},
		{"gamma(self, shape, scale=1.0, size=None)", func(c arrayCall) val {
			return c.draw(sample.DrawGamma, c.size(), c.positive(c.parameter("shape", 0)), c.positive(c.parameter("scale", 1)))
		}},
		{"beta(self, a, b, size=None)", func(c arrayCall) val {
			return c.draw(sample.DrawBeta, c.size(), c.positive(c.parameter("a", 0)), c.positive(c.parameter("b", 0)))
		}},
		{"poisson(self, lam=1.0, size=None)", func(c arrayCall) val {
			return c.draw(sample.DrawPoisson, c.size(), 0, c.upTo(c.parameter("lam", 1), 1e9))
		}},
		{"binomial(self, n, p, size=None)", func(c arrayCall) val {
			n := must(c.index(c.get("n")))
			need(c.Holds(c.Op(ir.Le, c.Int(0), n)))
			return c.draw(sample.DrawBinomial, c.size(), n, c.upTo(c.parameter("p", 0), 1))
		}},
		{"choice(self, a, size=None)", func(c arrayCall) val {
			n := must(c.index(c.get("a")))
			need(c.Holds(c.Op(ir.Lt, c.Int(0), n)))
			return c.draw(sample.DrawInteger, c.size(), c.Int(0), n)
		}},
		{"integers(self, low, high=None, size=None)", func(c arrayCall) val {
			v := c.drawIntegers()
			if v.Box == intBox {
				return c.box(number{Val: ops.Val{DType: dtype.Int64, Re: v.Parts[0]}})
			}
			return v
		}},
		{"randint(self, low, high=None, size=None)", arrayCall.drawIntegers},
	}
}

// sharedDrawRows are the same as functions, which draw from the run's own generator.
func sharedDrawRows() (rows []arrayRow) {
	for _, row := range drawRows() {
		if !strings.HasPrefix(row.signature, "integers") {
			rows = append(rows, arrayRow{strings.Replace(row.signature, "self, ", "", 1), row.body})
		}
	}
	return rows
}

func (c arrayCall) size() []val {
	if c.get("size") == nil {
		return nil
	}
	items := c.oneOrMany(c.get("size"))
	need(len(items) > 0)
	return items
}

func (c arrayCall) parameter(name string, fallback float64) ir.Ref {
	if c.get(name) == nil {
		return c.Float(fallback)
	}
	n := must(c.number(c.get(name)))
	need(n.Im == 0)
	return c.asFloat(n)
}

func (c arrayCall) positive(x ir.Ref) ir.Ref {
	need(c.Holds(c.Op(ir.And, c.Op(ir.Lt, c.Float(0), x), c.Op(ir.Lt, x, c.Float(math.Inf(1))))))
	return x
}

func (c arrayCall) upTo(x ir.Ref, most float64) ir.Ref {
	need(c.Holds(c.Op(ir.And, c.Op(ir.Le, c.Float(0), x), c.Op(ir.Le, x, c.Float(most)))))
	return x
}

// maxDraws is the most samples that a trace draws at once.
const maxDraws = 4096

func (c arrayCall) drawIntegers() val {
	low, high := c.Int(0), must(c.index(c.get("low")))
	if c.get("high") != nil {
		low, high = high, must(c.index(c.get("high")))
	}
	length := must(c.Checked(ir.Sub, high, low))
	need(c.Holds(c.Op(ir.Lt, c.Int(0), length)))
	return c.draw(sample.DrawInteger, c.size(), low, length)
}

// draw records the samples of a size, or else one as a Python number. The parameters p and q may be absent.
func (c arrayCall) draw(draw sample.Draw, size []val, p, q ir.Ref) val {
	var self val
	if c.signature.Params[0].Name == "self" {
		self = c.at(0)
		need(c.hasMember(self, c.signature.Name))
	} else {
		self = c.Ref(random.Shared(c.run))
	}
	class, _ := rawref.Split(c.Object(self))
	args, dt := []ir.Ref{c.GuardClass(self).Base, c.Int(0), c.Int(0)}, dtype.Float64
	if draw.IsWhole() {
		dt = dtype.Int64
	}
	for i, x := range []ir.Ref{p, q} {
		if x != 0 {
			args[1+i] = x
		}
	}
	drawer := func(data uint64) *sample.Sampler { return sample.Of(rawref.Join(class, data)) }
	if size == nil {
		one := func(w []uint64) uint64 { return draw.One(drawer(w[0]), w[1], w[2]) }
		return tracer.Boxed(pythonBoxFor(dt), c.w.Call("draw", ops.PartType(dt), one, args...))
	}
	shape := c.extents(size)
	return c.result(c.w.Generate("draw", dt, shape, maxDraws, func(out []float64, w []uint64) { draw.Fill(drawer(w[0]), out, w[1], w[2]) }, args...))
}
