package arrays

import (
	"math"
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/gemm"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/block"
	"github.com/numjit/numjit/internal/jit/ir"
)

const (
	maxUnrolledTerms = 64
	maxTerms         = 1 << 21
)

// MatMul returns a @ b.
func (r Recorder) MatMul(a, b Array) Array {
	Require(a.Rank() >= 1 && b.Rank() >= 1 && r.equal(a.Shape[a.Rank()-1], b.Shape[max(b.Rank()-2, 0)]))
	dt := Promote(a, b)
	Require(dt != dtype.Bool)
	if r.isShallow(a, b, dt) {
		return r.multiplyShallow(r.As(a, dt), r.As(b, dt))
	} else if a.Rank() > 2 || b.Rank() > 2 {
		return r.multiplyStacks(r.As(a, dt), r.As(b, dt))
	}
	shape := append(a.Drop(1<<(a.Rank()-1)).Shape, b.Shape[1:]...)
	a, b = r.asMatrix(r.As(a, dt), 0), r.asMatrix(r.As(b, dt), 1)
	rows, depth, cols := a.Shape[0], a.Shape[1], b.Shape[1]
	terms := r.mul(r.bounded([]ir.Ref{rows, cols}, 0), r.bounded(a.Shape[1:], 0))
	Require(r.Holds(r.Op(ir.Le, terms, r.Int(maxTerms/ops.NumParts(dt)/ops.NumParts(dt)))))
	if r.is(terms, 0) {
		return r.Full(shape, nil, dt, r.Number(r.Int(0), dt))
	}

	var result Array
	if r.fitsRegisters(dt, shape) && r.IsConst(depth) && r.now(terms) <= maxUnrolledTerms && ops.NumParts(dt) == 1 &&
		(dt.IsInteger() || gemm.AddsInOrder(r.now(rows), r.now(cols), r.now(depth))) {
		result = r.allocate(dt, shape, nil)
		r.unrollProduct(result, a, b)
	} else if len(shape) == 0 && dt.Kind() == dtype.KindFloat {
		return r.dot(a.Drop(1), b.Drop(2))
	} else {
		result = r.newBuffer(dt, shape, nil, shape)
		c := result.View(result.Offset, []ir.Ref{rows, cols}, []ir.Ref{r.mul(cols, r.Int(dt.ItemSize())), r.Int(dt.ItemSize())})
		r.Call("matmul", ir.I64, multiplier(dt), r.matrices(c, a, b)...)
	}
	if len(shape) == 0 {
		return Scalar(r.Item(result))
	}
	return result
}

// isShallow reports, under guards, whether a product of matrices has so few terms that a kernel ends before gemm would start.
func (r Recorder) isShallow(a, b Array, dt dtype.DType) bool {
	const maxDepth, maxKernelTerms = 6, 256
	if a.Rank() < 2 || b.Rank() < 2 || !dt.IsInexact() || !r.allConst(slices.Concat(a.Shape, b.Shape)...) {
		return false
	}
	rows, depth, cols := r.now(a.Shape[a.Rank()-2]), r.now(a.Shape[a.Rank()-1]), r.now(b.Shape[b.Rank()-1])
	if depth < 1 || depth > maxDepth || min(rows, cols) < 2 || max(rows, cols) > maxKernelTerms || rows*cols*depth > maxKernelTerms {
		return false
	}
	unrolls := a.Rank()+b.Rank() == 4 && ops.NumParts(dt) == 1 && rows*cols <= maxRegisters && rows*cols*depth <= maxUnrolledTerms
	return !unrolls && gemm.AddsInOrder(rows, cols, depth)
}

// multiplyShallow computes such a product as an expression over the columns of a and the rows of b.
func (r Recorder) multiplyShallow(a, b Array) Array {
	var factors []Array
	for k := range r.now(a.Shape[a.Rank()-1]) {
		factors = append(factors, r.Slice(a, a.Rank()-1, r.Int(k), r.Int(1)), r.Slice(b, b.Rank()-2, r.Int(k), r.Int(1)))
	}
	shape, root := r.BroadcastShape(factors[:2]...), &node{dt: a.DType}
	for _, factor := range factors {
		root.args = append(root.args, r.tree(factor, shape))
	}
	root.emit = func(p *plan, args []ops.Val) ops.Val {
		p.cost += len(args) * termCost
		return sumOfProducts(p.e, args)
	}
	r.bounded(shape, len(factors)*termCost)
	return r.evaluate(root, shape, nil)
}

const termCost = 20

// sumOfProducts emits the chain of gemm.AddsInOrder, for factors that come in pairs.
func sumOfProducts(e ops.Emitter, factors []ops.Val) ops.Val {
	sum := ops.Val{DType: factors[0].DType}
	for _, part := range partsOf(&sum) {
		*part = e.Int(ops.PartType(sum.DType), 0)
	}
	for pair := range slices.Chunk(factors, 2) {
		switch x, y := pair[0], pair[1]; {
		case sum.DType.IsInteger():
			sum.Re = e.Op(ir.Add, sum.Re, e.Op(ir.Mul, x.Re, y.Re))
		case sum.Im == 0:
			sum.Re = e.Op(ir.FMA, x.Re, y.Re, sum.Re)
		default:
			sum.Re = e.Op(ir.FMA, x.Im, e.Op(ir.Neg, y.Im), e.Op(ir.FMA, x.Re, y.Re, sum.Re))
			sum.Im = e.Op(ir.FMA, x.Im, y.Re, e.Op(ir.FMA, x.Re, y.Im, sum.Im))
		}
	}
	return sum
}

// dot is MatMul for two vectors of floats. Kernels are quicker than gemm to bring strided elements together.
func (r Recorder) dot(x, y Array) Array {
	x, y = r.Contiguous(x), r.Contiguous(y)
	r.checkAligned(x)
	r.checkAligned(y)
	run := func(w []uint64) uint64 {
		return math.Float64bits(gemm.Dot(SliceAt[float64](w[0], w[2]), SliceAt[float64](w[1], w[2])))
	}
	if x.DType == dtype.Float32 {
		run = func(w []uint64) uint64 {
			return uint64(math.Float32bits(gemm.Dot(SliceAt[float32](w[0], w[2]), SliceAt[float32](w[1], w[2]))))
		}
	}
	return Scalar(ops.Val{DType: x.DType, Re: r.Call("dot", ops.PartType(x.DType), run, r.address(x), r.address(y), x.Shape[0])})
}

// multiplyStacks is MatMul for operands of one dtype, of which at least one has more than two axes.
func (r Recorder) multiplyStacks(a, b Array) Array {
	var vectors layout.AxisSet
	rank := max(a.Rank(), b.Rank())
	if a.Rank() == 1 {
		vectors = 1 << (rank - 2)
	} else if b.Rank() == 1 {
		vectors = 1 << (rank - 1)
	}
	a, b = r.asMatrix(a, 0), r.asMatrix(b, 1)
	stack := r.BroadcastShape(a.Drop(3<<(a.Rank()-2)), b.Drop(3<<(b.Rank()-2)))
	rows, depth, cols := a.Shape[a.Rank()-2], a.Shape[a.Rank()-1], b.Shape[b.Rank()-1]
	shape := slices.Concat(stack, []ir.Ref{rows, cols})
	Require(r.Holds(r.Op(ir.Le, r.mul(r.bounded(shape, 0), r.bounded([]ir.Ref{depth}, 0)), r.Int(maxTerms/4))))
	if r.is(r.mul(rows, cols), 1) { // dot products that lie across the stack are summed in another way
		Require(r.is(a.Strides[a.Rank()-1], a.DType.ItemSize()))
	}
	kept := (^vectors).Pick(nil, layout.Identity(rank))
	result := r.newBuffer(a.DType, pick(shape, kept), nil, shape)
	r.Library("matmul", func(h []*core.Array) { gemm.MulArrays(nil, h[0], h[1], h[2]) }, r.Reshape(result, shape),
		r.BroadcastTo(a, slices.Concat(stack, []ir.Ref{rows, depth})), r.BroadcastTo(b, slices.Concat(stack, []ir.Ref{depth, cols})))
	return result
}

// asMatrix gives a vector another axis, along which it does not move.
func (r Recorder) asMatrix(a Array, axis int) Array {
	if a.Rank() == 1 {
		a = r.Expand(a, axis)
		a.Strides = with(a.Strides, axis, r.Int(0))
	}
	return a
}

func (r Recorder) unrollProduct(c, a, b Array) {
	elements := func(m Array) (all []ops.Val) {
		r.eachElement(m.Shape, nil, []Array{m}, func(offsets []ir.Ref) { all = append(all, r.Load(m, offsets[0])) })
		return all
	}
	depth, cols := r.now(a.Shape[1]), r.now(b.Shape[1])
	b.Shape = with(b.Shape, 0, a.Shape[1])
	x, y := elements(a), elements(b)
	for i := range r.now(a.Shape[0]) * cols {
		var factors []ops.Val
		for k := range depth {
			factors = append(factors, x[i/cols*depth+k], y[k*cols+i%cols])
		}
		sum := Splice(r.Recorder, factors, func(e ops.Emitter, args []ops.Val) []ops.Val { return []ops.Val{sumOfProducts(e, args)} })
		r.Store(c, r.Int(i*c.DType.ItemSize()), sum[0])
	}
}

// matrixWords is how many arguments of a routine describe a matrix: the address of its lowest
// element, and then in elements the span from there and the fields of a gemm.Matrix.
const matrixWords = 7

// matrices describes matrices that are not empty. It declines those that Go cannot read as slices.
func (r Recorder) matrices(all ...Array) (words []ir.Ref) {
	for _, m := range all {
		size := m.DType.ItemSize()
		first := r.address(m)
		r.checkAligned(m)
		count := func(bytes ir.Ref) ir.Ref { q, _ := r.DivMod(bytes, r.Int(size)); return q }
		low, high := r.extent(m)
		words = append(words, r.add(first, low), count(r.Op(ir.Sub, high, low)), count(r.Op(ir.Neg, low)), m.Shape[0], m.Shape[1], count(m.Strides[0]), count(m.Strides[1]))
	}
	return words
}

// matrixAt returns matrix i of a routine's arguments.
func matrixAt[T gemm.Number](args []uint64, i int) gemm.Matrix[T] {
	w := (*[matrixWords]uint64)(args[i*matrixWords:])
	return gemm.Matrix[T]{
		Data: unsafe.Slice((*T)(block.Pointer(w[0])), w[1]), Offset: int(w[2]),
		Rows: int(w[3]), Cols: int(w[4]), RowStride: int(w[5]), ColStride: int(w[6]),
	}
}

func multiply[T gemm.Number](args []uint64) uint64 {
	gemm.Mul(nil, matrixAt[T](args, 0), matrixAt[T](args, 1), matrixAt[T](args, 2), gemm.Set)
	return 0
}

func multiplier(dt dtype.DType) func([]uint64) uint64 {
	switch dt {
	case dtype.Float64:
		return multiply[float64]
	case dtype.Float32:
		return multiply[float32]
	case dtype.Complex128:
		return multiply[complex128]
	case dtype.Complex64:
		return multiply[complex64]
	}
	return map[int]func([]uint64) uint64{1: multiply[uint8], 2: multiply[uint16], 4: multiply[uint32], 8: multiply[uint64]}[dt.ItemSize()]
}

// Outer returns the products of each element of a with each of b.
func (r Recorder) Outer(a, b Array) Array {
	return r.Ufunc(ops.Multiply, r.Expand(r.Flat(a), 1), r.Flat(b))
}

// Kronecker returns the Kronecker product.
func (r Recorder) Kronecker(a, b Array) Array {
	rank, one := max(a.Rank(), b.Rank()), r.Int(1)
	Require(2*rank <= MaxAxes)
	padded := func(x Array) []ir.Ref { return append(slices.Repeat([]ir.Ref{one}, rank-x.Rank()), x.Shape...) }
	var blocks, within, shape []ir.Ref
	for axis, m := range padded(a) {
		n := padded(b)[axis]
		blocks, within, shape = append(blocks, m, one), append(within, one, n), append(shape, r.mul(m, n))
	}
	products := r.Ufunc(ops.Multiply, r.Reshape(a, blocks), r.Reshape(b, within))
	return r.Reshape(r.Contiguous(products), shape)
}

// ConjugateDot returns the dot product of all the elements of a, conjugated, with those of b.
func (r Recorder) ConjugateDot(a, b Array) Array {
	dt := Promote(a, b)
	if a, b = r.Flat(a), r.Flat(b); dt.Kind() != dtype.KindComplex {
		return r.MatMul(a, b)
	}
	Require(dt == dtype.Complex128 && r.SameShape(a.Shape, b.Shape))
	r.bounded(a.Shape, 0)
	sum := r.newBuffer(dt, nil, nil, nil)
	r.Library("vdot", func(h []*core.Array) {
		core.Elements[complex128](h[0])[0] = gemm.ConjugateDot[float64](nil, core.Elements[complex128](h[1]), core.Elements[complex128](h[2]))
	}, sum, r.Contiguous(r.As(a, dt)), r.Contiguous(r.As(b, dt)))
	return Scalar(r.Item(sum))
}

// Cross returns the cross products of the vectors along the last axes of a and b.
func (r Recorder) Cross(a, b Array) Array {
	Require(a.Rank() > 0 && b.Rank() > 0 && r.is(a.Shape[a.Rank()-1], 3) && r.is(b.Shape[b.Rank()-1], 3))
	result := r.allocate(Promote(a, b), r.BroadcastShape(a, b), nil)
	part := func(v Array, i int) Array { return r.Slice(v, v.Rank()-1, r.Int(i%3), r.Int(1)) }
	term := func(i, j int) Array { return r.Ufunc(ops.Multiply, part(a, i), part(b, j)) }
	for i := range 3 {
		r.put(part(result, i), r.Ufunc(ops.Subtract, term(i+1, i+2), term(i+2, i+1)))
	}
	return result
}

// Length returns the Euclidean length of all the elements of an array of inexact numbers.
func (r Recorder) Length(a Array) Array {
	if a.Rank() > 1 {
		a = r.Flat(r.Contiguous(a.Permute(r.commonOrder(a.Rank(), a))))
	}
	sum := r.ConjugateDot(a, a)
	if sum.DType.Kind() == dtype.KindComplex {
		sum = r.Part(sum, 0)
	}
	return r.Ufunc(ops.Sqrt, sum)
}

// Trace returns the sum of a matrix's diagonal.
func (r Recorder) Trace(a Array) Array {
	return r.Reduce(ops.Add, r.Diagonal(a), layout.AllAxes(1), false)
}
