// Package linalg binds numpy.linalg.
package linalg

import (
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
)

// Define adds the bindings.
func Define() {
	module := bind.Module("numpy.linalg")
	bind.Functions(module, linalgRows)
	module.Extend(func() value.Members { return value.Members{"LinAlgError": value.LinAlgError} })
}

func linalgRows() []bind.Row {
	return []bind.Row{
		{"solve(a, b)", linalg.Solve},
		{"inv(a)", linalg.Inv},
		{"det(a)", linalg.Det},
		{"slogdet(a)", namedPair(linalg.SLogDet, "SlogdetResult", "sign", "logabsdet")},
		{"lstsq(a, b, rcond=None) -> numpy", lstsq},
		{"tensorsolve(a, b, axes=None)", linalg.TensorSolve},
		{"tensorinv(a, ind=2)", linalg.TensorInv},
		{"cholesky(a, /, *, upper=False)", linalg.Cholesky},
		{"qr(a, mode='reduced')", qr},
		{"eig(a)", namedPair(linalg.Eig, "EigResult", "eigenvalues", "eigenvectors")},
		{"eigvals(a)", linalg.EigVals},
		{"eigh(a, UPLO='L')", namedPair(linalg.Eigh, "EighResult", "eigenvalues", "eigenvectors")},
		{"eigvalsh(a, UPLO='L')", linalg.EigValsh},
		{"svd(a, full_matrices=True, compute_uv=True, hermitian=False)", svd},
		{"svdvals(x, /)", linalg.SVDVals},
		{"pinv(a, rcond=None, hermitian=False, *, rtol=1e-15)", linalg.PInv},
		{"matrix_rank(A, tol=None, hermitian=False, *, rtol=None)", matrixRank},
		{"cond(x, p=None)", linalg.Cond},
		{"norm(x, ord=None, axis=None, keepdims=False)", linalg.Norm},
		{"vector_norm(x, /, *, axis=None, keepdims=False, ord=2)", linalg.VectorNorm},
		{"matrix_norm(x, /, *, keepdims=False, ord='fro')", linalg.MatrixNorm},
		{"matrix_power(a, n)", matrixPower},
		{"multi_dot(arrays, *, out=None)", linalg.MultiDot},
		{"matmul(x1, x2, /)", linalg.MatMul},
		{"vecdot(x1, x2, /, *, axis=-1)", linalg.VecDot},
		{"tensordot(x1, x2, /, *, axes=2) -> array", linalg.TensorDot},
		{"cross(x1, x2, /, *, axis=-1)", linalg.Cross},
		{"outer(x1, x2, /)", linalg.Outer},
		{"matrix_transpose(x, /)", linalg.MatrixTranspose},
		{"diagonal(x, /, *, offset=0)", linalg.Diagonal},
		{"trace(x, /, *, offset=0, dtype=None)", linalg.Trace},
	}
}

// namedPair binds a function of two results as one that returns a named tuple.
func namedPair(f func(any, ...np.Option) (*np.Array, *np.Array, error), name string, fields ...string) func(*value.Run, any, ...np.Option) any {
	return func(r *value.Run, a any, opts ...np.Option) any {
		first, second, err := f(a, opts...)
		fault.Check(err)
		return &value.NamedTuple{Name: name, Fields: fields, Items: []any{bind.FromGo(r, first), bind.FromGo(r, second)}}
	}
}

func qr(r *value.Run, a any, mode string) any {
	result := namedPair(linalg.QR, "QRResult", "Q", "R")(r, a, np.WithMode(mode), bind.Env(r)).(*value.NamedTuple)
	switch mode {
	case "r":
		return result.Items[1]
	case "raw":
		return result.Items
	}
	return result
}

func svd(a any, full, vectors bool, opts ...np.Option) (any, error) {
	if !vectors {
		return linalg.SVDVals(a, opts...)
	}
	return linalg.SVD(a, append(opts, linalg.WithFullMatrices(full))...)
}

func lstsq(a, b any, opts ...np.Option) (x, residuals *np.Array, rank int32, s *np.Array, err error) {
	r, err := linalg.Lstsq(a, b, opts...)
	return r.X, r.Residuals, int32(r.Rank), r.S, err
}

// matrixRank gives a Python int for a vector, as NumPy does.
func matrixRank(a *np.Array, opts ...np.Option) any {
	rank := fault.Must(linalg.MatrixRank(a, opts...))
	if a.NDim() < 2 {
		return rank.ToList()
	}
	return rank
}

// matrixPower takes an exponent of any size, a word at a time.
func matrixPower(r *value.Run, a any, exponent bind.Raw) *np.Array {
	const bits = 32
	power := func(a, n any) *np.Array { return fault.Must(linalg.MatrixPower(a, value.Int(n), bind.Env(r))) }
	n := value.Integer(exponent)
	if _, fits := n.(int); fits {
		return power(a, n)
	}
	r.Enter()
	defer r.Leave()
	parts := value.Binary(r, value.DivMod, n, 1<<bits).(value.Tuple)
	return np.MatMul(power(matrixPower(r, a, parts[0]), 1<<bits), power(a, parts[1]), bind.Env(r))
}
