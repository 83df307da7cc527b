package random

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// Choice returns items picked from the array a, or from [0, a) if a is an integer. For a
// RandomState the array has one axis. It fails if there are too few items to pick from.
//
// Options: [WithP], which must sum to 1; [WithReplace]; and of a Generator np.Axis, along which
// the items lie, and [WithShuffle].
func (d *distributions) Choice(a any, opts ...np.Option) *np.Array {
	c := begin("choice", opts, append(d.newer("axis", "shuffle"), "replace", "p")...)
	items := c.array(a)
	var n, axis int
	if items.NDim() == 0 {
		var whole bool
		n, whole = core.AsInt(items)
		c.refuse(!whole, "a must be a sequence or an integer")
	} else {
		c.refuse(d.sampler().Legacy && items.NDim() > 1, "a must be 1-dimensional")
		axis = c.Axis(0, items.NDim())
		n = npcall.Header(items).Shape()[axis]
	}
	picks := produce(c, c.shape(), func(dst []int) {
		if n <= 0 && len(dst) > 0 {
			c.refuse(items.NDim() == 0, "a must be a positive integer unless no samples are taken")
			c.refuse(true, "a cannot be empty unless no samples are taken")
		}
		d.pick(c, dst, max(n, 0))
	})
	if items.NDim() == 0 {
		return picks
	}
	return np.Take(items, picks, c.With(np.Axis(axis))...)
}

// pick fills dst with positions below n.
func (d *distributions) pick(c *call, dst []int, n int) {
	how := sample.Choice{Replace: c.Bool("replace", true), Shuffle: c.Bool("shuffle", true)}
	if c.Has("p") {
		how.P, how.Tolerance = c.weights(n)
	}
	if refusal := d.sampler().Choose(c.Env, dst, n, how); refusal != "" {
		c.refuse(true, refusal)
	}
}

// weights returns the n probabilities, and the root of the precision that they came in.
func (c *call) weights(n int) (p []float64, tolerance float64) {
	given := c.reals("p", c.Any("p"))
	if given.NDim() == 0 {
		c.Fail(fault.Type, "p must be a sequence")
	}
	c.refuse(given.NDim() > 1, "p must be 1-dimensional")
	c.refuse(given.Size() != n, "a and p must have same size")
	tolerance = sample.Tolerance
	switch given.DType().Native() {
	case dtype.Float32:
		tolerance = math.Sqrt(0x1p-23)
	case dtype.Float16:
		tolerance = 0x1p-5
	}
	return elements[float64](c.dense(given, dtype.Float64)), tolerance
}
