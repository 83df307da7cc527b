package random

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/random/sample"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// Integers returns uniform integers in [low, high), or with a nil high in [0, low). It fails if
// a range is empty or goes beyond the dtype. A bound may be a *big.Int, for 2^64.
//
// Options: np.WithDType, any integer dtype or bool; np.WithEndpoint(true), to include high.
func (g *Generator) Integers(low, high any, opts ...np.Option) *np.Array {
	return g.integers(begin("integers", opts, "dtype", "endpoint"), low, high)
}

// RandInt is [Generator.Integers] for a RandomState. With the endpoint it is NumPy's random_integers.
func (r *RandomState) RandInt(low, high any, opts ...np.Option) *np.Array {
	return r.integers(begin("randint", opts, "dtype", "endpoint"), low, high)
}

// ToMaxInt returns uniform integers in [0, 2^63).
func (r *RandomState) ToMaxInt(opts ...np.Option) *np.Array {
	return blocks(begin("tomaxint", opts), each(func() int { return int(r.sampler().Next() >> 1) }))
}

// A bound is an integer of 65 bits or so: carry·2^64 + bits.
type bound struct {
	carry int
	bits  uint64
}

func signedBound(n int) bound { return bound{n >> 63, uint64(n)} }

func (b bound) less(other bound) bool {
	return b.carry < other.carry || b.carry == other.carry && b.bits < other.bits
}

func (b bound) before() bound {
	if b.bits == 0 {
		b.carry--
	}
	return bound{b.carry, b.bits - 1}
}

func bigBound(z *big.Int) bound {
	if z.BitLen() > 66 {
		return bound{carry: 8 * z.Sign()}
	}
	return bound{int(new(big.Int).Rsh(z, 64).Int64()), lowWords(z)[0]}
}

// bounds is a parameter of Integers, whose values keep the kind that they came in.
type bounds struct {
	param[uint64]
	kind   dtype.DType // int64, uint64 or float64; object for positions in listed; or zero if the one value is exact
	exact  bound
	listed []bound
}

func (c *call) bounds(name string, x any) bounds {
	switch x := x.(type) {
	case int:
		return bounds{exact: signedBound(x)}
	case *big.Int:
		return bounds{exact: bigBound(c.integer(x))}
	}
	a, kind := c.array(x), dtype.Int64
	if a.DType() == dtype.Object {
		return c.listedBounds(name, a)
	}
	a = c.reals(name, a)
	if a.DType().IsInexact() {
		kind = dtype.Float64
	} else if a.DType().Native() == dtype.Uint64 {
		kind = dtype.Uint64
	}
	return bounds{param: paramOf[uint64](c.dense(a, kind)), kind: kind}
}

// listedBounds reads an array of integers of any size.
func (c *call) listedBounds(name string, a *np.Array) bounds {
	b := bounds{kind: dtype.Object, listed: core.Make[bound](c.Env, a.Size())}
	for i, item := range a.Ravel(c.Pass()...).ToList().([]any) {
		z, ok := asInteger(item)
		if !ok {
			c.Fail(fault.Type, "%s must hold integers, not '%s'", name, fault.TypeName(item))
		}
		b.listed[i] = bigBound(z)
	}
	b.param = paramOf[uint64](np.Arange(a.Size(), c.Pass()).Reshape(a.Shape()...))
	return b
}

func (b *bounds) bound(c *call, i int) bound {
	switch b.kind {
	case dtype.Object:
		return b.listed[b.at(i)]
	case dtype.Int64:
		return signedBound(int(b.at(i)))
	case dtype.Uint64:
		return bound{0, b.at(i)}
	case dtype.Float64:
		x := math.Float64frombits(b.at(i))
		c.refuse(math.IsNaN(x), "cannot convert float NaN to integer")
		if math.IsInf(x, 0) {
			c.Fail(fault.Overflow, "cannot convert float infinity to integer")
		}
		z, _ := big.NewFloat(x).Int(nil)
		return bigBound(z)
	}
	return b.exact
}

// ranges are those of a call's samples.
type ranges struct {
	low, high   bounds
	closed      bool
	dt          dtype.DType
	width       int // of dt in bits
	least, most bound
}

func (c *call) ranges(low, high any) (r ranges) {
	if high == nil {
		low, high = 0, low
	}
	r.closed, r.dt = c.Bool("endpoint", false), cmp.Or(c.DType(), dtype.Int64)
	c.refuse(!r.dt.IsNative(), "Providing a dtype with a non-native byteorder is not supported.")
	r.width = 8 * r.dt.ItemSize()
	switch r.dt.Kind() {
	case dtype.KindBool:
		r.width, r.most.bits = 1, 1
	case dtype.KindUint:
		r.most.bits = 1<<r.width - 1
	case dtype.KindInt:
		r.least, r.most.bits = signedBound(-1<<(r.width-1)), 1<<(r.width-1)-1
	default:
		c.Fail(fault.Type, "Unsupported dtype %s for %s", r.dt.Repr(), c.Name)
	}
	r.low, r.high = c.bounds("low", low), c.bounds("high", high)
	return r
}

// at returns the least of sample i, and how much more it may be.
func (r *ranges) at(c *call, i int) (first, limit uint64) {
	low, high := r.low.bound(c, i), r.high.bound(c, i)
	if !r.closed {
		high = high.before()
	}
	switch {
	case low.less(r.least):
		c.Fail(fault.Value, "low is out of bounds for %s", r.dt)
	case r.most.less(high):
		c.Fail(fault.Value, "high is out of bounds for %s", r.dt)
	case high.less(low):
		c.refuse(low == bound{} && r.closed, "high < 0")
		c.refuse(low == bound{}, "high <= 0")
		c.refuse(r.closed, "low > high")
		c.refuse(true, "low >= high")
	}
	return low.bits, high.bits - low.bits
}

func (d *distributions) integers(c *call, low, high any) *np.Array {
	r := c.ranges(low, high)
	if size := c.Ints("size"); slices.Contains(size, 0) { // as in NumPy, any range will do for no samples
		return c.Alloc(r.dt, size...)
	}
	result := c.Alloc(r.dt, c.shape(r.low.shape(), r.high.shape())...)
	g := d.sampler().Integers(r.width)
	switch r.dt.ItemSize() {
	case 1:
		fillIntegers[uint8](c, &g, result, &r)
	case 2:
		fillIntegers[uint16](c, &g, result, &r)
	case 4:
		fillIntegers[uint32](c, &g, result, &r)
	default:
		fillIntegers[uint64](c, &g, result, &r)
	}
	return result
}

func fillIntegers[T sample.Unsigned](c *call, g *sample.Integers, result *np.Array, r *ranges) {
	dst, shape := elements[T](result), npcall.Header(result).Shape()
	if len(dst) == 0 {
		return
	}
	if layout.Size(r.low.shape()) == 1 && layout.Size(r.high.shape()) == 1 {
		first, limit := r.at(c, 0)
		sample.FillIntegers(c.Env, g, dst, T(first), limit)
		return
	}
	r.low.spread(c, shape)
	r.high.spread(c, shape)
	sample.Blocks(c.Env, len(dst), func(lo, hi int) { // every range is checked before any is drawn from
		for i := lo; i < hi; i++ {
			r.at(c, i)
		}
	})
	sample.Blocks(c.Env, len(dst), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			first, limit := r.at(c, i)
			dst[i] = T(first + g.UpTo(limit))
		}
	})
}
