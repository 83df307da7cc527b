package rules

import (
	"math"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/bitgen"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/numpy/random"
	"github.com/numjit/numjit/internal/vm/arrays"
	"github.com/numjit/numjit/internal/vm/rawref"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// drawRows are the methods of random generators that a trace calls without a pause for each array or number.
func drawRows() []arrayRow {
	sized := func(draw sample.Draw) func(arrayCall) val {
		return func(c arrayCall) val { return c.draw(draw, c.size(), c.whole(c.Int(0)), c.whole(c.Int(0))) }
	}
	spread := func(draw sample.Draw) func(arrayCall) val {
		return func(c arrayCall) val { return c.draw(draw, c.rest(), c.whole(c.Int(0)), c.whole(c.Int(0))) }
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
			return c.draw(sample.DrawExponential, c.size(), c.whole(c.Int(0)), c.positive(c.parameter("scale", 1)))
		}},
		{"uniform(self, low=0.0, high=1.0, size=None)", func(c arrayCall) val {
			low := c.parameter("low", 0)
			return c.draw(sample.DrawUniform, c.size(), low, c.positive(c.w.Ufunc(ops.Subtract, c.parameter("high", 1), low)))
		}},
		{"gamma(self, shape, scale=1.0, size=None)", func(c arrayCall) val {
			return c.draw(sample.DrawGamma, c.size(), c.positive(c.parameter("shape", 0)), c.positive(c.parameter("scale", 1)))
		}},
		{"beta(self, a, b, size=None)", func(c arrayCall) val {
			return c.draw(sample.DrawBeta, c.size(), c.positive(c.parameter("a", 0)), c.positive(c.parameter("b", 0)))
		}},
		{"poisson(self, lam=1.0, size=None)", func(c arrayCall) val {
			return c.draw(sample.DrawPoisson, c.size(), c.whole(c.Int(0)), c.within(c.parameter("lam", 1), 0, 1e9))
		}},
		{"binomial(self, n, p, size=None)", func(c arrayCall) val {
			n := must(c.index(c.get("n")))
			need(c.Holds(c.Op(ir.Le, c.Int(0), n)))
			return c.draw(sample.DrawBinomial, c.size(), c.whole(n), c.within(c.parameter("p", 0), 0, 1))
		}},
		{"integers(self, low, high=None, size=None)", func(c arrayCall) val {
			v := c.drawIntegers()
			if v.Box == intBox {
				return c.box(number{Val: ops.Val{DType: dtype.Int64, Re: v.Parts[0]}})
			}
			return v
		}},
		{"randint(self, low, high=None, size=None)", arrayCall.drawIntegers},
		{"choice(self, a, size=None, replace=True, p=None)", choice},
		{"permutation(self, x, /)", func(c arrayCall) val {
			a := c.population("x")
			a = c.w.Cast(a, a.DType, nil)
			c.shuffle(a)
			return c.result(a)
		}},
		{"shuffle(self, x, /)", func(c arrayCall) val {
			c.prepareWrite(must(c.array(c.get("x"))))
			c.shuffle(c.population("x"))
			return c.Ref(nil)
		}},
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

func (c arrayCall) whole(n ir.Ref) array { return c.w.Number(n, dtype.Int64) }

// parameter returns a real argument as float64.
func (c arrayCall) parameter(name string, fallback float64) array {
	if c.get(name) == nil {
		return floatScalar(c.Float(fallback))
	}
	a := c.operand(c.get(name))
	need(a.DType.Kind() != dtype.KindComplex)
	return c.w.Computed(c.w.As(a, dtype.Float64))
}

func (c arrayCall) positive(x array) array {
	return c.within(x, math.SmallestNonzeroFloat64, math.MaxFloat64)
}

// within returns x, and declines unless all its elements lie from least to most.
func (c arrayCall) within(x array, least, most float64) array {
	w := c.w
	x = w.Computed(x)
	need(c.Holds(c.all(w.Ufunc(ops.LogicalAnd, w.Ufunc(ops.LessEqual, c.float(least, x.DType), x), w.Ufunc(ops.LessEqual, x, c.float(most, x.DType))))))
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
	return c.draw(sample.DrawInteger, c.size(), c.whole(low), c.whole(length))
}

// generator returns the word that stands for the one to draw from, and what a routine turns that word back with.
func (c arrayCall) generator() (word ir.Ref, samplerOf func(word uint64) *sample.Sampler) {
	var self val
	if c.signature.Params[0].Name == "self" {
		self = c.at(0)
		need(c.hasMember(self, c.signature.Name))
	} else {
		self = c.Ref(random.Shared(c.run))
	}
	class, _ := rawref.Split(c.Object(self))
	return c.GuardClass(self).Base, func(data uint64) *sample.Sampler { return sample.Of(rawref.Join(class, data)) }
}

// draw records the samples of a size, or of the shape of the parameters p and q, or else one as a Python number.
func (c arrayCall) draw(draw sample.Draw, size []val, p, q array) val {
	self, samplerOf := c.generator()
	dt, shape := dtype.Float64, c.w.BroadcastShape(p, q)
	if draw.IsWhole() {
		dt = dtype.Int64
	}
	if size != nil {
		shape = c.extents(size)
	}
	switch {
	case len(shape) == 0:
		one := func(w []uint64) uint64 { return draw.One(samplerOf(w[0]), w[1], w[2]) }
		return tracer.Boxed(pythonBoxFor(dt), c.w.Call("draw", ops.PartType(dt), one, self, c.w.Item(p).Re, c.w.Item(q).Re))
	case p.Rank()+q.Rank() == 0:
		fill := func(out []float64, w []uint64) bool { draw.Fill(samplerOf(w[0]), out, w[1], w[2]); return true }
		return c.result(c.w.Generate("draw", dt, shape, maxDraws, fill, self, c.w.Item(p).Re, c.w.Item(q).Re))
	}
	ps, _ := c.w.Span(c.w.Full(shape, nil, p.DType, p))
	qs, _ := c.w.Span(c.w.Full(shape, nil, q.DType, q))
	return c.result(c.w.Generate("draw", dt, shape, maxDraws, func(out []float64, w []uint64) bool {
		s, ps, qs := samplerOf(w[0]), arrays.SliceAt[uint64](w[1], uint64(len(out))), arrays.SliceAt[uint64](w[2], uint64(len(out)))
		for i := range out {
			out[i] = math.Float64frombits(draw.One(s, ps[i], qs[i]))
		}
		return true
	}, self, ps, qs))
}

// population returns a vector of words, or the numbers below an integer.
func (c arrayCall) population(name string) (a array) {
	if c.isNumber(c.get(name)) {
		a = c.w.Counting(c.extent(c.get(name)))
	} else {
		a = c.operand(c.get(name))
	}
	need(a.Rank() == 1 && a.DType.ItemSize() == 8 && c.Holds(c.Below(c.Op(ir.Sub, a.Shape[0], c.Int(1)), c.Int(maxDraws))))
	return a
}

// shuffle records that of a vector of words. No guard may follow it.
func (c arrayCall) shuffle(a array) {
	self, samplerOf := c.generator()
	first, n := c.w.Span(a)
	c.w.Call("shuffle", ir.I64, func(w []uint64) uint64 {
		sample.Shuffle(nil, samplerOf(w[0]), arrays.SliceAt[uint64](w[1], w[2]))
		return 0
	}, self, first, n)
}

func choice(c arrayCall) val {
	replace, counts, size := c.get("replace") == nil || c.flag("replace"), c.isNumber(c.get("a")), c.size()
	if counts && replace && c.get("p") == nil {
		n := must(c.index(c.get("a")))
		need(c.Holds(c.Op(ir.Lt, c.Int(0), n)))
		return c.draw(sample.DrawInteger, size, c.whole(c.Int(0)), c.whole(n))
	}
	self, samplerOf := c.generator()
	a, weights := c.population("a"), c.Int(0)
	items, n := c.w.Span(c.w.Contiguous(a))
	if c.get("p") != nil {
		p := c.operand(c.get("p"))
		need(p.DType == dtype.Float64 && c.w.SameShape(p.Shape, a.Shape))
		weights, _ = c.w.Span(c.w.Contiguous(p))
	}
	var shape []ir.Ref
	if size != nil {
		shape = c.extents(size)
	}
	picked := c.w.Generate("draw", a.DType, shape, maxDraws, func(out []float64, w []uint64) bool {
		how := sample.Choice{Replace: replace, Shuffle: true}
		picks, items := bitgen.Words[int](out), arrays.SliceAt[int](w[1], w[2])
		if w[3] != 0 {
			how.P, how.Tolerance = arrays.SliceAt[float64](w[3], w[2]), sample.Tolerance
		}
		if samplerOf(w[0]).Choose(nil, picks, len(items), how) != "" {
			return false
		}
		for i, at := range picks {
			picks[i] = items[at]
		}
		return true
	}, self, items, n, weights)
	if counts && size == nil {
		return boxInt(c.w.Item(picked).Re)
	}
	return c.result(picked)
}
