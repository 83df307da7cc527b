package np

import (
	"reflect"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/engine/ops"
)

// MatMul returns the matrix product of x and y, NumPy's x @ y. Axes before the last two
// are stacks of matrices, and broadcast; an operand of one axis is a vector. Integers
// wrap around, and bools combine by "and" and "or". It fails on a scalar, or if the
// shapes do not fit. A large matrix that is lazy, or narrower than a real float result,
// is read in place: no converted copy of it is made. Options: Out, which may overlap an operand, WithDType, WithCasting, WithOrder.
func MatMul(x, y any, opts ...Option) *Array {
	c := begin("matmul", opts, productKeywords...)
	a, b := c.operand(x), c.operand(y)
	return c.matrixUfunc(factors{a: a, b: b, aIsVector: a.NDim() < 2, bIsVector: b.NDim() < 2})
}

// MatMul is the function of that name, with a on the left.
func (a *Array) MatMul(b any, opts ...Option) *Array { return MatMul(a, b, opts...) }

// MatVec multiplies a stack of matrices by a stack of vectors. Its options are MatMul's.
func MatVec(x, y any, opts ...Option) *Array {
	c := begin("matvec", opts, productKeywords...)
	return c.matrixUfunc(factors{a: c.operand(x), b: c.operand(y), bIsVector: true})
}

// VecMat multiplies a stack of vectors, conjugated, by a stack of matrices. Its options are MatMul's.
func VecMat(x, y any, opts ...Option) *Array {
	c := begin("vecmat", opts, productKeywords...)
	return c.matrixUfunc(factors{a: c.conjugated(c.operand(x)), b: c.operand(y), aIsVector: true})
}

// VecDot returns the dot products of the vectors of x, conjugated, with those of y. They lie
// along the last axis, and the other axes broadcast. Options: Axis, KeepDims, and MatMul's.
func VecDot(x, y any, opts ...Option) *Array {
	c := begin("vecdot", opts, "out", "dtype", "casting", "order", "axes", "axis", "keepdims")
	if c.Has("axis") {
		if c.Has("axes") {
			c.Fail(fault.Type, "cannot specify both 'axis' and 'axes'")
		}
		axis := c.Int("axis", -1)
		c.Set("axes", []int{axis, axis})
	}
	return c.matrixUfunc(factors{a: c.conjugated(c.operand(x)), b: c.operand(y), aIsVector: true, bIsVector: true})
}

var productKeywords = []string{"out", "dtype", "casting", "order", "axes"}

func (c *call) conjugated(a *Array) *Array {
	if a.DType().Kind() != dtype.KindComplex && a.DType() != dtype.Object {
		return a
	}
	return c.apply(ops.Conjugate, a)
}

// factors are the operands of a stack of products: matrices in their last two axes, or vectors in their last.
type factors struct {
	a, b                 *Array
	aIsVector, bIsVector bool
}

// coreAxes returns how many axes make up a vector or else a matrix.
func coreAxes(isVector bool) int {
	if isVector {
		return 1
	}
	return 2
}

// matrixUfunc multiplies f as the keywords ask.
func (c *call) matrixUfunc(f factors) *Array {
	dt, casting := c.productType(f.a, f.b), c.Casting(dtype.SameKind)
	if asked := c.DType(); !asked.IsZero() {
		dt = c.checkNumeric(asked.Native())
	} else if minifloat.IsExtension(dt) { // ml_dtypes gives matmul no loops
		dt = dtype.Float32
	}
	c.checkCast(f.a.DType(), dt, casting)
	c.checkCast(f.b.DType(), dt, casting)
	if !c.Has("axes") && !c.Has("keepdims") && !c.Has("order") {
		out := c.out()
		if result := c.multiplyStacks(f, dt, out); result != out {
			return c.deliver(spreadOver(out, result, coreAxes(f.aIsVector)+coreAxes(f.bIsVector)-2), casting)
		}
		return out
	}
	places := c.placeFactors(&f)
	result := c.multiplyStacks(f, dt, nil)
	if c.Bool("keepdims", false) {
		result = ExpandDims(result, -1)
	}
	if len(places) > 0 {
		result = MoveAxis(result, lastAxes(len(places)), places)
	}
	if c.OrderLetter('K') != 'K' {
		result = c.cast(result, dt, c.Order('K', result.NDim(), f.a.core()))
	}
	return c.deliver(result, casting)
}

// spreadOver broadcasts a stack of results, each of so many axes, to the stack of out if that is larger.
func spreadOver(out, results *Array, own int) *Array {
	if out == nil || !layout.BroadcastsTo(results.shape(), out.shape()) ||
		!slices.Equal(results.shape()[results.NDim()-own:], out.shape()[out.NDim()-own:]) {
		return results
	}
	return BroadcastTo(results, out.shape())
}

// lastAxes returns -n to -1.
func lastAxes(n int) []int {
	axes := make([]int, n)
	for i := range axes {
		axes[i] = i - n
	}
	return axes
}

// placeFactors moves the axes that the axes keyword names in each operand to the
// end, and returns those that it names in the result.
func (c *call) placeFactors(f *factors) []int {
	if !c.Has("axes") {
		return nil
	}
	counts := []int{coreAxes(f.aIsVector), coreAxes(f.bIsVector), 0}
	counts[2] = counts[0] + counts[1] - 2
	lists := c.axisLists(c.Any("axes"))
	if c.Bool("keepdims", false) {
		counts[2] = 1
	}
	if len(lists) == 2 && f.aIsVector && f.bIsVector {
		lists = append(lists, lists[0][:min(counts[2], len(lists[0]))])
	}
	if !slices.EqualFunc(lists, counts, func(axes []int, n int) bool { return len(axes) == n }) {
		kind := fault.Axis
		if len(lists) != len(counts) {
			kind = fault.Value
		}
		c.Fail(kind, "axes must name %d and %d axes of the operands, and %d of the result", counts[0], counts[1], counts[2])
	}
	f.a, f.b = MoveAxis(f.a, lists[0], lastAxes(counts[0])), MoveAxis(f.b, lists[1], lastAxes(counts[1]))
	return lists[2]
}

// axisLists reads a sequence whose entries are each an axis or several.
func (c *call) axisLists(v any) (lists [][]int) {
	if a, ok := v.(*Array); ok {
		v = a.ToList()
	}
	entries := reflect.ValueOf(v)
	if entries.Kind() != reflect.Slice {
		c.Fail(fault.Type, "axes must be a sequence, not %v", v)
	}
	for i := range entries.Len() {
		lists = append(lists, integers(c.Name, entries.Index(i).Interface()))
	}
	return lists
}

// productType returns the dtype in which arrays are multiplied.
func (c *call) productType(arrays ...*Array) dtype.DType {
	first := c.checkNumeric(arrays[0].DType())
	if !slices.ContainsFunc(arrays, func(a *Array) bool { return a.DType() != first }) {
		return first.Native()
	}
	operands := make([]element.Operand, len(arrays))
	for i, a := range arrays {
		operands[i].DType = c.checkNumeric(a.DType())
	}
	return element.ResultType(false, operands...).Native()
}

func (c *call) checkNumeric(dt dtype.DType) dtype.DType {
	if !dt.IsNumeric() && dt != dtype.Object {
		c.Fail(fault.Type, "not supported for %s", dt.Repr())
	}
	return dt
}

// multiplyStacks returns the products of f as dt. It stores them straight in out, which may be nil, if that is possible.
func (c *call) multiplyStacks(f factors, dt dtype.DType, out *Array) *Array {
	if dt == dtype.Object {
		return c.multiplyObjects(f)
	}
	if dt == dtype.Bool || minifloat.Of(dt) != nil {
		f.a, f.b = c.operandOf(f.a, dt), c.operandOf(f.b, dt)
		return c.cast(c.multiplyStacks(f, dtype.Float32, nil), dt, nil)
	}
	if result := c.multiplyTiles(f, dt, out); result != nil {
		c.reportProduct(result, f.a, f.b)
		return result
	}
	f.a, f.b = c.eval(f.a), c.eval(f.b)
	stack, rows, depth, cols := c.productShape(f)
	if dt.IsInteger() && min(rows, depth, cols) >= 48 && c.magnitude(f.a, dt)*c.magnitude(f.b, dt)*float64(depth) < 1<<53 {
		// Floating point is exact here, and many times faster.
		f.a, f.b = c.operandOf(f.a, dt), c.operandOf(f.b, dt)
		return c.eval(c.multiplyStacks(f, dtype.Float64, nil).Lazy().AsType(dtype.Int64).AsType(dt))
	}
	if len(stack) > 0 && rows*cols == 1 && depth > 8 && f.runsAcrossStack() {
		return c.sumOfProducts(f, dt)
	}
	shape := f.resultShape(append(make([]int, 0, 8), stack...), rows, cols)
	a, b := c.matrixOperand(f.a, dt), c.matrixOperand(f.b, dt)
	out = c.productOutput(out, dt, shape, func(h *core.Array) bool { return core.MayOverlap(h, a) || core.MayOverlap(h, b) })
	result := out.core()
	if len(stack) > 0 {
		if f.aIsVector || f.bIsVector {
			result = result.View(dt, 0, append(shape[:len(stack)], rows, cols), nil)
		}
		a, b = asStack(a, stack, rows, depth, f.aIsVector), asStack(b, stack, depth, cols, f.bIsVector)
	}
	core.Guard(func() { gemm.MulArrays(c.Env, result, a, b) }, result, a, b)
	c.reportProduct(out, f.a, f.b)
	return out
}

// resultShape appends to stack the axes of each product.
func (f factors) resultShape(stack []int, rows, cols int) []int {
	if !f.aIsVector {
		stack = append(stack, rows)
	}
	if !f.bIsVector {
		stack = append(stack, cols)
	}
	return stack
}

// productOutput returns out if a product can be stored straight in it, and otherwise a new array.
func (c *call) productOutput(out *Array, dt dtype.DType, shape []int, isRead func(*core.Array) bool) *Array {
	if h := out.optional(); h == nil || h.DType() != dt || !slices.Equal(h.Shape(), shape) || !h.Is(core.CContiguous) || !h.Aligned() || isRead(h) {
		return c.alloc(dt, shape...)
	}
	return out
}

// runsAcrossStack reports, of a stack of dot products, whether neighbours in memory belong to different ones.
func (f factors) runsAcrossStack() bool {
	a, b := f.a.core(), f.b.core()
	return layout.Abs(a.Strides()[a.NDim()-1]) > a.DType().ItemSize() &&
		layout.Abs(b.Strides()[b.NDim()-coreAxes(f.bIsVector)]) > b.DType().ItemSize()
}

// sumOfProducts computes a stack of dot products as one expression, which follows the order of memory.
func (c *call) sumOfProducts(f factors, dt dtype.DType) *Array {
	a, b := c.operandOf(f.a, dt), c.operandOf(f.b, dt)
	if !f.aIsVector {
		a = a.Index(Ellipsis, 0, Whole)
	}
	if !f.bIsVector {
		b = b.Index(Ellipsis, 0)
	}
	sums := c.eval(Sum(c.apply(ops.Multiply, a.Lazy(), b), c.with(Axis(-1), WithDType(dt))...))
	return ExpandDims(sums, lastAxes(coreAxes(f.aIsVector)+coreAxes(f.bIsVector)-2)...)
}

// magnitude returns the largest magnitude among the elements of a, as dt.
func (c *call) magnitude(a *Array, dt dtype.DType) float64 {
	return Item[float64](c.eval(a.Lazy().AsType(dt).AsType(dtype.Float64).Abs().Max(WithInitial(0))))
}

// productShape returns the shape of the stack and of each product.
func (c *call) productShape(f factors) (stack []int, rows, depth, cols int) {
	a, b := f.a.shape(), f.b.shape()
	i, j := len(a)-coreAxes(f.aIsVector), len(b)-coreAxes(f.bIsVector)
	if i < 0 || j < 0 {
		c.Fail(fault.Shape, "operands of shapes %s and %s do not have enough dimensions", layout.Format(a), layout.Format(b))
	}
	rows, depth, cols = 1, a[len(a)-1], 1
	if !f.aIsVector {
		rows = a[i]
	}
	if !f.bIsVector {
		cols = b[j+1]
	}
	if depth != b[j] {
		c.Fail(fault.Shape, "shapes %s and %s not aligned: %d (dim %d) != %d (dim %d)",
			layout.Format(a), layout.Format(b), depth, len(a)-1, b[j], j)
	}
	if i+j == 0 {
		return nil, rows, depth, cols
	}
	stack, ok := layout.Broadcast(slices.Clone(a[:i]), b[:j])
	if !ok {
		c.Fail(fault.Shape, "operands could not be broadcast together with shapes %s %s", layout.Format(a), layout.Format(b))
	}
	return stack, rows, depth, cols
}

// matrixOperand returns a as dt, in memory that the matrix product can read.
func (c *call) matrixOperand(a *Array, dt dtype.DType) *core.Array {
	if a.DType() != dt || !gemm.Readable(a.core()) {
		a = c.cast(a, dt, a.core().Order())
	}
	return a.core()
}

// asStack views the matrices or vectors of h as a stack of rows×cols matrices.
func asStack(h *core.Array, stack []int, rows, cols int, isVector bool) *core.Array {
	n := h.NDim() - coreAxes(isVector)
	if !isVector && slices.Equal(h.Shape()[:n], stack) {
		return h
	}
	own := layout.Strided{Shape: h.Shape()[:n], Strides: h.Strides()[:n]}
	shape, strides := append(make([]int, 0, 8), stack...), make([]int, 0, 8)
	for axis := range stack {
		strides = append(strides, own.Stride(axis, len(stack)))
	}
	return h.View(h.DType(), 0, append(shape, rows, cols), append(strides, h.Strides()[n], h.Strides()[h.NDim()-1]))
}
