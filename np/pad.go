package np

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
)

// WithConstantValues sets what Pad fills with in mode "constant".
func WithConstantValues(values any) Option { return keyword("constant_values", values) }

// WithEndValues sets where Pad's ramps end in mode "linear_ramp".
func WithEndValues(values any) Option { return keyword("end_values", values) }

// WithStatLength sets how many entries at each edge Pad takes a statistic of.
func WithStatLength(lengths any) Option { return keyword("stat_length", lengths) }

// WithReflectType sets how Pad reflects: "even", or "odd" to mirror values about the edge's.
func WithReflectType(kind string) Option { return keyword("reflect_type", kind) }

// padKeyword returns the one keyword that a mode of Pad takes, if any.
func padKeyword(mode string) string {
	switch mode {
	case "constant":
		return "constant_values"
	case "linear_ramp":
		return "end_values"
	case "reflect", "symmetric":
		return "reflect_type"
	case "maximum", "minimum", "mean", "median":
		return "stat_length"
	}
	return ""
}

// Pad returns a copy of x with entries added at both ends of each axis. The widths, and
// the values of the options, broadcast to one (before, after) pair for each axis. The widths
// may also be a map from some axes to theirs.
//
// WithMode says what is added: "constant" (the default), "edge", "linear_ramp", "maximum", "mean",
// "median", "minimum", "reflect", "symmetric", "wrap" or "empty". Each mode takes its own
// of WithConstantValues, WithEndValues, WithStatLength and WithReflectType.
func Pad(x, widths any, opts ...Option) *Array {
	keywords := []string{"constant_values", "end_values", "reflect_type", "stat_length", "mode"}
	c := begin("pad", opts, keywords...)
	a := c.array(x)
	if _, isName := c.valueOr("mode", "").(string); !isName {
		c.Fail(fault.Value, "mode %v is not supported", c.Any("mode"))
	}
	mode := c.Choice("mode", "constant", "edge", "linear_ramp", "maximum", "mean", "median", "minimum", "reflect", "symmetric", "wrap", "empty")
	for _, key := range keywords[:4] {
		if c.Has(key) && key != padKeyword(mode) {
			c.Fail(fault.Value, "unsupported keyword argument %s for mode '%s'", key, mode)
		}
	}
	pairs := c.padWidths(widths, a.NDim())
	shape := a.Shape()
	for axis := range shape {
		shape[axis] += pairs[2*axis] + pairs[2*axis+1]
	}
	var order layout.Order
	if !a.core().Is(core.CContiguous) && a.core().Is(core.FContiguous) {
		order = layout.Fortran(a.NDim())
	}
	// Zeroing all of a large result costs more than filling narrow borders.
	const manyBytes = 256 << 10
	allocate, zeroed := core.Zeros, true
	if a.NBytes() >= manyBytes && a.DType().IsNumeric() && mode != "empty" && layout.Bytes(shape, a.DType().ItemSize())/2 < a.NBytes() {
		allocate, zeroed = core.Uninitialised, false
	}
	result := public(allocate(c.Env, a.DType(), shape, order))
	// regions[i] has the first i axes padded, and the others as in a.
	regions := slices.Repeat([]*Array{result}, a.NDim()+1)
	for axis := a.NDim() - 1; axis >= 0; axis-- {
		regions[axis] = regions[axis+1].sliced(axis, pairs[2*axis], a.shape()[axis], 1)
	}
	c.assign(regions[0], a)
	for axis, n := range a.shape() {
		p := padder{&c, mode, regions[axis+1], axis, pairs[2*axis], pairs[2*axis] + n, zeroed}
		p.fill()
	}
	return result
}

// PadFunc is Pad with zeros, after which fill gets a view of every line along each axis in turn,
// with the widths that were added to it, and sets its ends.
func PadFunc(x, widths any, fill func(line *Array, before, after, axis int), opts ...Option) *Array {
	c := begin("pad", opts)
	c.needs(fill != nil)
	padded := Pad(x, widths, opts...)
	pairs := c.padWidths(widths, padded.NDim())
	for axis := range padded.NDim() {
		lines := MoveAxis(padded, axis, -1)
		for index := range NDIndex(lines.shape()[:lines.NDim()-1]...) {
			c.Env.Poll()
			line := lines
			for _, i := range index {
				line = line.Index(i)
			}
			fill(line, pairs[2*axis], pairs[2*axis+1], axis)
		}
	}
	return padded
}

func (c *call) padWidths(widths any, ndim int) []int {
	if byAxis := reflect.ValueOf(widths); byAxis.Kind() == reflect.Map {
		pairs := make([]int, 2*ndim)
		for key, width := range byAxis.Seq2() {
			axis, err := strconv.Atoi(fmt.Sprint(key))
			if err != nil {
				c.Fail(fault.Type, "the keys of the widths must be axes, not %v", key)
			}
			copy(pairs[2*layout.Axis(axis, ndim):], c.padWidths(width.Interface(), 1))
		}
		return pairs
	}
	given := c.array(widths)
	if !given.DType().IsInteger() {
		c.Fail(fault.Type, "the widths must be of integral type")
	}
	pairs := core.Elements[int](c.dense(BroadcastTo(given, []int{ndim, 2}), dtype.Int64).core())
	if slices.ContainsFunc(pairs, func(n int) bool { return n < 0 || n > 1<<60 }) {
		c.Fail(fault.Value, "the widths can't be negative or so large")
	}
	return pairs
}

// A padder fills the ends of one axis, whose entries from start to stop are set.
type padder struct {
	*call
	mode        string
	region      *Array
	axis        int
	start, stop int
	zeroed      bool // the ends are zero bytes to begin with
}

func (p *padder) part(start, stop int) *Array { return p.region.sliced(p.axis, start, stop-start, 1) }

// setting returns the mode's keyword for one end of the axis: 0 before, 1 after.
func (p *padder) setting(end int, fallback any) *Array {
	value := orElse(p.Any(padKeyword(p.mode)), fallback)
	if p.mode == "constant" {
		value = p.valueOr("constant_values", fallback)
	}
	return p.index(BroadcastTo(p.array(value), []int{p.region.NDim(), 2}), p.axis, end)
}

func (p *padder) fill() {
	length := p.region.shape()[p.axis]
	if (p.mode == "maximum" || p.mode == "minimum") && p.Has("stat_length") && !p.all(p.array(p.Any("stat_length"))) {
		p.Fail(fault.Value, "a stat_length of 0 yields no value for padding")
	}
	switch {
	case p.mode == "empty" || p.stop-p.start == length || p.zeroed && p.mode == "constant" && !p.given("constant_values") && p.region.DType().IsNumeric():
	case p.mode != "constant" && p.start == p.stop:
		p.Fail(fault.Value, "can't extend empty axis %d using modes other than 'constant' or 'empty'", p.axis)
	case p.mode == "wrap" || padKeyword(p.mode) == "reflect_type" && p.stop-p.start > 1:
		p.mirror(length)
	default:
		before, after := p.values(0, p.start), p.values(1, length-p.stop)
		p.assign(p.part(0, p.start), before)
		p.assign(p.part(p.stop, length), after)
	}
}

// values returns what goes into the width entries at one end.
func (p *padder) values(end, width int) *Array {
	edge := func(n int) *Array {
		if end == 0 {
			return p.part(p.start, p.start+n)
		}
		return p.part(p.stop-n, p.stop)
	}
	switch p.mode {
	case "constant":
		return p.setting(end, 0)
	case "linear_ramp":
		ramp := Linspace(p.setting(end, 0), edge(1).without(1<<p.axis), width,
			p.with(WithEndpoint(false), WithDType(p.region.DType()), Axis(p.axis))...)
		if end == 1 {
			return Flip(ramp, Axis(p.axis))
		}
		return ramp
	case "maximum", "minimum", "mean", "median":
		given, ok := core.AsFloat(p.setting(end, p.stop-p.start))
		n := int(min(math.RoundToEven(given), float64(p.stop-p.start)))
		if !ok || !(given >= 0) {
			p.Fail(fault.Value, "stat_length must be non-negative integers")
		}
		statistic := map[string]func(any, ...Option) *Array{"maximum": Max, "minimum": Min, "mean": Mean, "median": Median}[p.mode]
		values := statistic(edge(n), p.with(Axis(p.axis), KeepDims())...)
		if p.region.DType().IsInteger() && !values.DType().IsInteger() {
			return p.apply(ops.Rint, values)
		}
		return values
	}
	return edge(1)
}

// mirror grows the set entries outwards, by as many whole periods as they hold each time.
func (p *padder) mirror(length int) {
	skip := 0 // the edge itself is not repeated
	if p.mode == "reflect" {
		skip = 1
	}
	period := p.stop - p.start - skip
	for p.start > 0 || p.stop < length {
		known := (p.stop - p.start - skip) / period * period
		left, right := min(known, p.start), min(known, length-p.stop)
		before, after := p.part(p.start+known-left, p.start+known), p.part(p.stop-known, p.stop-known+right)
		if p.mode != "wrap" {
			before = p.reflected(p.part(p.start+skip, p.start+skip+left), p.start)
			after = p.reflected(p.part(p.stop-skip-right, p.stop-skip), p.stop-1)
		}
		p.assign(p.part(p.start-left, p.start), before)
		p.assign(p.part(p.stop, p.stop+right), after)
		p.start, p.stop = p.start-left, p.stop+right
	}
}

func (p *padder) reflected(entries *Array, edge int) *Array {
	entries = Flip(entries, Axis(p.axis))
	if p.Choice("reflect_type", "even", "odd") == "odd" {
		return p.apply(ops.Subtract, p.apply(ops.Multiply, 2, p.part(edge, edge+1)), entries)
	}
	return entries
}
