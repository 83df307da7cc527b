package arrays

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/factor"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/np"
)

// maxSide is the side of the largest matrix that a trace factorises.
const maxSide = 64

// square declines all but a square matrix. It returns the dtype to work in with the other operands, and that of the result.
func (r Recorder) square(a Array, others ...Array) (work, result dtype.DType) {
	Require(a.Rank() == 2 && r.equal(a.Shape[0], a.Shape[1]) && r.Holds(r.Below(r.Op(ir.Sub, a.Shape[0], r.Int(1)), r.Int(maxSide))))
	work, result = dtype.Float64, dtype.Float32
	for _, x := range append(others, a) {
		dt := x.DType
		if !dt.IsInexact() {
			dt = dtype.Float64
		}
		work, result = Promote(Array{DType: work}, Array{DType: dt}), Promote(Array{DType: result}, Array{DType: dt})
	}
	return work, result
}

// factorise records a call of the routine for the dtype of the matrices. It declines if that returns 0.
func (r Recorder) factorise(name string, ifReal, ifComplex func() func([]uint64) uint64, matrices ...Array) {
	if matrices[0].DType == dtype.Complex128 {
		ifReal = ifComplex
	}
	Require(!r.is(r.Call(name, ir.I64, ifReal(), r.matrices(matrices...)...), 0))
}

// Solve returns the x for which ax = b, where b is a vector or a matrix.
func (r Recorder) Solve(a, b Array) Array {
	work, result := r.square(a, b)
	Require((b.Rank() == 1 || b.Rank() == 2) && r.equal(b.Shape[0], a.Shape[0]) && !r.is(r.Size(b.Shape), 0))
	return r.solve(a, r.Cast(b, work, nil), result)
}

// Inverse returns the inverse of a matrix.
func (r Recorder) Inverse(a Array) Array {
	work, result := r.square(a)
	return r.solve(a, r.WithDiagonal(a.Shape[0], a.Shape[0], r.Number(r.Int(1), work)), result)
}

// solve replaces the new array x with the solution.
func (r Recorder) solve(a, x Array, result dtype.DType) Array {
	columns := x
	if x.Rank() == 1 {
		columns = r.Expand(x, 1)
	}
	r.factorise("solve", solver[float64], solver[complex128], r.As(a, x.DType), columns)
	return r.As(x, result)
}

func solver[T factor.Scalar]() func([]uint64) uint64 {
	s, lu := factor.NewLastingSolver[T](), new(factor.LU[T])
	return func(args []uint64) uint64 {
		if lu.Factor(s, matrixAt[T](args, 0)); lu.Singular() {
			return 0
		}
		lu.Solve(matrixAt[T](args, 1))
		return 1
	}
}

// Cholesky returns the lower triangle l for which l lᴴ = a.
func (r Recorder) Cholesky(a Array) Array {
	work, result := r.square(a)
	l := r.newBuffer(work, a.Shape, nil, a.Shape)
	r.factorise("cholesky", cholesky[float64], cholesky[complex128], l, r.As(a, work))
	return r.As(l, result)
}

func cholesky[T factor.Scalar]() func([]uint64) uint64 {
	s := factor.NewLastingSolver[T]()
	return func(args []uint64) uint64 {
		return uint64(arith.OneIf(np.Try(func() { s.Cholesky(matrixAt[T](args, 0), matrixAt[T](args, 1)) }) == nil))
	}
}

// LogDeterminant returns the sign of a determinant and the logarithm of its size, in double precision, and the dtype of the determinant.
func (r Recorder) LogDeterminant(a Array) (sign, logarithm Array, result dtype.DType) {
	work, result := r.square(a)
	sign, sizes := r.newBuffer(work, nil, nil, nil), r.newBuffer(dtype.Float64, a.Shape[:1], nil, a.Shape[:1])
	r.factorise("det", determinant[float64], determinant[complex128], r.As(a, work), r.Expand(r.Expand(sign, 0), 0), r.Expand(sizes, 0))
	return Scalar(r.Item(sign)), r.Reduce(ops.Add, r.Ufunc(ops.Log, sizes), 1, false), result
}

func determinant[T factor.Scalar]() func([]uint64) uint64 {
	s, lu := factor.NewLastingSolver[T](), new(factor.LU[T])
	return func(args []uint64) uint64 {
		lu.Factor(s, matrixAt[T](args, 0))
		matrixAt[T](args, 1).Data[0] = lu.Sign(matrixAt[float64](args, 2).Data)
		return 1
	}
}
