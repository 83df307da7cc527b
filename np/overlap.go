package np

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
)

// inBlocks computes an order statistic of a view that repeats its elements, such as one of sliding
// windows, a few samples at a time, so that they are never all copied. The statistic gets the
// call's keywords, keeps the reduced axes, and may put others first. It returns nil if a is no such view.
func (c *call) inBlocks(a *Array, casting dtype.Casting, statistic func(block *Array, opts []Option) *Array) *Array {
	const blockBytes = 1 << 20
	low, high := a.core().Strided().Extent(a.ItemSize())
	if a.NBytes() <= max(2*blockBytes, 2*(high-low)) || c.Has("weights") && c.operand(c.Any("weights")).Size() == a.Size() {
		return nil
	}
	reduced, longest := c.Axes(a.NDim()), -1
	for axis, n := range a.shape() {
		if !reduced.Has(axis) && n > 1 && (longest < 0 || n > a.shape()[longest]) {
			longest = axis
		}
	}
	if longest < 0 {
		return nil
	}
	var result *Array
	n, opts := a.shape()[longest], append(c.pass("axis", "method", "weights"), KeepDims())
	for first, step := 0, max(1, blockBytes/(a.NBytes()/n)); first < n; first += step {
		func() {
			scope, count := NewScope(c.pass()...), min(step, n-first)
			defer scope.Release()
			part := statistic(a.sliced(longest, first, count, 1), append(opts, WithScope(scope)))
			axis := longest + part.NDim() - a.NDim()
			if result == nil {
				result = c.alloc(part.DType(), slices.Replace(part.Shape(), axis, axis+1, n)...)
			}
			c.assign(result.sliced(axis, first, count, 1), part)
		}()
	}
	if leading := result.NDim() - a.NDim(); !c.Bool("keepdims", false) {
		result = c.reshape(result, (layout.AllAxes(result.NDim())&^(reduced<<leading)).Pick(nil, result.shape()))
	}
	return c.deliver(result, casting)
}
