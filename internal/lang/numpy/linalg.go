package numpy

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/algo/einsum"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
)

func init() {
	const keywords = "(x1, x2, /, out=None, *, casting='same_kind', order='K', dtype=None, axes=None"
	functions(numpy, func() []row {
		return []row{
			{"matmul" + keywords + ")", np.MatMul},
			{"matvec" + keywords + ")", np.MatVec},
			{"vecmat" + keywords + ")", np.VecMat},
			{"vecdot" + keywords + ", axis=None, keepdims=False)", np.VecDot},
			{"vdot(a, b, /)", np.VDot},
			{"inner(a, b, /)", np.Inner},
			{"outer(a, b, out=None)", np.Outer},
			{"tensordot(a, b, axes=2) -> array", np.TensorDot},
			{"kron(a, b)", np.Kron},
			{"cross(a, b, axisa=-1, axisb=-1, axisc=-1, axis=None)", np.Cross},
			{"einsum(*operands, out=None, dtype=None, order='K', casting='safe', optimize=False)", func(operands []any, opts ...np.Option) *np.Array {
				subscripts, rest := einsumArguments(operands, opts)
				return np.Einsum(subscripts, rest...)
			}},
			{"einsum_path(*operands, optimize='greedy')", einsumPath},
		}
	})
	both(func() []row {
		return []row{
			{"dot(a, b, out=None)", np.Dot},
			{"trace(a, offset=0, axis1=0, axis2=1, dtype=None, out=None)", np.Trace},
		}
	})
	module := submodule("numpy.linalg")
	functions(module, linalgRows)
	constants(module, func() value.Members { return value.Members{"LinAlgError": value.LinAlgError} })
}

func linalgRows() []row {
	return []row{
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
		{"matrix_power(a, n)", linalg.MatrixPower},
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

func einsumPath(operands []any, opts ...np.Option) value.Tuple {
	subscripts, rest := einsumArguments(operands, opts)
	path, report := np.EinsumPath(subscripts, rest...)
	steps := []any{"einsum_path"}
	for _, step := range path {
		steps = append(steps, value.TupleOf(step))
	}
	return value.Tuple{steps, report}
}

// einsumArguments takes subscripts before the operands, or a list of numbers after each and perhaps one for the result.
func einsumArguments(operands []any, opts []np.Option) (string, []any) {
	if len(operands) == 0 {
		value.Raise(value.ValueError, "einsum needs subscripts and at least one operand")
	}
	subscripts, isText := operands[0].(string)
	arrays := slices.Clone(operands[1:])
	if !isText {
		var terms []string
		for arrays = nil; len(operands) >= 2; operands = operands[2:] {
			arrays, terms = append(arrays, operands[0]), append(terms, sublist(operands[1]))
		}
		subscripts = strings.Join(terms, ",")
		if len(operands) == 1 {
			subscripts += "->" + sublist(operands[0])
		}
	}
	return subscripts, append(arrays, opts)
}

// sublist spells a list of numbers and ellipses as subscripts.
func sublist(list any) string {
	var items []any
	switch list := list.(type) {
	case []any:
		items = list
	case core.Tuple:
		items = list
	case *np.Array:
		items, _ = list.ToList().([]any)
	default:
		value.Raise(value.TypeError, "einsum: the subscripts for each operand must be a list or a tuple")
	}
	var term strings.Builder
	for _, item := range items {
		if n, ok := core.AsInt(item); ok {
			term.WriteString(einsum.Letter(n))
		} else if item == value.Ellipsis {
			term.WriteString("...")
		} else {
			value.Raise(value.TypeError, "einsum: each subscript must be either an integer or an ellipsis")
		}
	}
	return term.String()
}

// namedPair binds a function of two results as one that returns a named tuple.
func namedPair(f func(any, ...np.Option) (*np.Array, *np.Array, error), name string, fields ...string) func(*value.Run, any, ...np.Option) any {
	return func(r *value.Run, a any, opts ...np.Option) any {
		first, second, err := f(a, opts...)
		fault.Check(err)
		return &value.NamedTuple{Name: name, Fields: fields, Items: []any{FromGo(r, first), FromGo(r, second)}}
	}
}

func qr(r *value.Run, a any, mode string) any {
	result := namedPair(linalg.QR, "QRResult", "Q", "R")(r, a, np.WithMode(mode), env(r)).(*value.NamedTuple)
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
