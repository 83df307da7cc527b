package np

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// Arange returns evenly spaced numbers, dates or durations, up to but not including
// stop. Its arguments are (stop), (start, stop) or (start, stop, step), and then any
// options: WithDType. It fails for a step of zero.
func Arange(args ...any) *Array {
	bounds, opts := splitOptions(args)
	c := begin("arange", opts, "dtype")
	if len(bounds) < 1 || len(bounds) > 3 {
		c.Fail(fault.Type, "takes 1 to 3 bounds but %d were given", len(bounds))
	}
	bounds = append(bounds, nil, nil)
	start, stop, step := bounds[0], bounds[1], bounds[2]
	if stop == nil {
		start, stop = nil, start
	}
	if stop == nil {
		c.Fail(fault.Type, "requires stop to be specified")
	}
	dt, common := c.DType(), dtype.Int64
	if n, ok := stop.(int); ok && step == nil && (dt.IsZero() || dt == dtype.Int64) {
		if first, ok := orElse(start, 0).(int); ok && first >= 0 {
			return c.countingFrom(first, max(n, first)-first)
		}
	}
	if a := c.plainRange(orElse(start, 0), stop, orElse(step, 1), dt); a != nil {
		return a
	}
	for _, x := range []any{start, stop, step} {
		if x == nil {
			continue
		}
		bound := c.operand(x)
		if dt.IsTime() || bound.DType().IsTime() {
			return arangeTime(&c, start, stop, step, dt)
		}
		if !bound.DType().IsNumeric() && bound.DType() != dtype.Object || bound.Size() != 1 {
			c.Fail(fault.Type, "the bounds must be numbers, not %v", x)
		}
		common = fault.Must(dtype.Promote(common, bound.DType()))
	}
	if dt.IsZero() {
		dt = common
	}
	if dt == dtype.Object || common == dtype.Object {
		return c.operandOf(c.arangeObjects(orElse(start, 0), stop, orElse(step, 1)), dt)
	}
	return c.arange(orElse(start, 0), stop, orElse(step, 1), dt)
}

// orElse returns x, or fallback if x is nil.
func orElse(x, fallback any) any {
	if x == nil {
		return fallback
	}
	return x
}

// arange computes element i as first + i*(second-first) in dt, as NumPy does.
func (c *call) arange(start, stop, step any, dt dtype.DType) *Array {
	n := c.rangeLength(start, stop, step)
	if !dt.IsNumeric() || dt == dtype.Bool && n > 2 {
		c.Fail(fault.Type, "not supported for %d elements of dtype %s", n, dt)
	}
	if n == 0 {
		return c.zeros(dt, 0)
	}
	first := c.operandOf(start, dt)
	if n == 1 {
		return c.cast(first.Reshape(1), dt, nil)
	}
	second := c.operandOf(c.sumOfBounds(start, step), dt)
	work := dt.Native()
	switch {
	case dt == dtype.Bool || dt.IsInteger():
		work = dtype.Int64
	case minifloat.Of(dt) != nil:
		work = dtype.Float32
	}
	first, second = c.operandOf(first, work), c.operandOf(second, work)
	delta := c.apply(ops.Subtract, second, first)
	result := c.counting(n)
	values := c.apply(ops.Add, first, c.apply(ops.Multiply, c.operandOf(result.Lazy(), work), delta))
	if dt != dtype.Int64 {
		result = c.alloc(dt, n)
	}
	c.assign(result, values)
	if dt.IsInexact() { // exactly as given, although the arithmetic may round or lose a sign
		kernel.Copy(c.Env, result.core().Slice(0, 0, 1, 1), first.core())
		kernel.Copy(c.Env, result.core().Slice(0, 1, 1, 1), second.core())
	}
	return result
}

// arangeObjects adds step again and again, exactly if the bounds are exact.
func (c *call) arangeObjects(start, stop, step any) *Array {
	first, by := c.operandOf(start, dtype.Object).Reshape(), c.operandOf(step, dtype.Object).Reshape()
	steps := c.apply(ops.Divide, c.apply(ops.Subtract, stop, first), by)
	result := c.create(dtype.Object, []int{c.rangeLength(0, c.float(steps), 1)}, nil, by)
	c.set(result, first, To(1))
	return c.accumulateObjects(ops.Add, result, 0, dtype.Object)
}

// sumOfBounds returns start + step, as a weak scalar so that it is checked against the dtype.
func (c *call) sumOfBounds(start, step any) any {
	if u, ok := start.(uint); ok {
		if n, ok := step.(int); ok {
			return u + uint(n)
		}
	}
	sum := c.apply(ops.Add, start, step)
	return element.Loader(sum.core())(sum.DType(), sum.core().Data())
}

// rangeLength returns the ceiling of (stop - start) / step.
func (c *call) rangeLength(start, stop, step any) int {
	span := c.difference(stop, start)
	by := core.Elements[complex128](c.dense(step, dtype.Complex128).core())[0]
	if by == 0 {
		c.Fail(fault.ZeroDivision, "the step is zero")
	}
	length := real(span) / real(by)
	if imag(span) != 0 || imag(by) != 0 {
		length = min(real(span/by), imag(span/by))
	} else if length == 0 && span != 0 && !math.Signbit(length) {
		length = 1 // the step is so large that the quotient underflows
	}
	if length = math.Ceil(length); !(length < math.MaxInt) {
		c.Fail(fault.Value, "cannot compute a length from these bounds")
	}
	return int(max(length, 0))
}

// difference returns x - y, with no rounding of large integers before the subtraction.
func (c *call) difference(x, y any) complex128 {
	value := func(v any) complex128 { return core.Elements[complex128](c.dense(v, dtype.Complex128).core())[0] }
	a, b := c.operand(x), c.operand(y)
	rough := value(a) - value(b)
	if a.DType().IsInteger() && b.DType().IsInteger() && math.Abs(real(rough)) < 1<<62 {
		return value(c.apply(ops.Subtract, c.operandOf(a, dtype.Int64), c.operandOf(b, dtype.Int64)))
	}
	return rough
}

// counting returns the int64 numbers from 0 to n-1.
func (c *call) counting(n int) *Array { return c.countingFrom(0, n) }

func (c *call) countingFrom(first, n int) *Array {
	return progression(c, dtype.Int64, n, first, first+1)
}

// plainRange is arange into int64 or float64, for float64s and for ints that those hold exactly. It returns nil for any other
// bounds, and for fewer than two elements.
func (c *call) plainRange(start, stop, step any, dt dtype.DType) *Array {
	var bounds [3]float64
	whole := true
	for i, x := range [...]any{start, stop, step} {
		if n, ok := x.(int); ok && n == int(int32(n)) {
			bounds[i] = float64(n)
		} else if bounds[i], ok = x.(float64); !ok {
			return nil
		} else {
			whole = false
		}
	}
	first, second, length := bounds[0], bounds[0]+bounds[2], math.Ceil((bounds[1]-bounds[0])/bounds[2])
	switch {
	case !(length >= 2 && length < math.MaxInt32):
	case whole && (dt.IsZero() || dt == dtype.Int64):
		return progression(c, dtype.Int64, int(length), int(first), int(second))
	case dt.IsZero() || dt == dtype.Float64:
		return progression(c, dtype.Float64, int(length), first, second)
	}
	return nil
}

// progression returns n equally spaced numbers, of which the first two are exactly as given.
func progression[T int | float64](c *call, dt dtype.DType, n int, first, second T) *Array {
	a := c.alloc(dt, n)
	numbers, delta := core.Elements[T](a.core()), second-first
	parallel.For(c.Env, n, 0.5, func(lo, hi int) {
		part, at := numbers[lo:hi], T(lo)
		for ; len(part) >= 4; part, at = part[4:], at+4 {
			part[0], part[1], part[2], part[3] = first+T(at*delta), first+T((at+1)*delta), first+T((at+2)*delta), first+T((at+3)*delta) //nolint:unconvert // stops contraction
		}
		for i := range part {
			part[i] = first + T((at+T(i))*delta) //nolint:unconvert // stops contraction
		}
	})
	copy(numbers, []T{first, second})
	return a
}
