package linalg_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
)

func random(dt dtype.DType, shape ...int) *np.Array {
	r, a := rand.New(rand.NewPCG(7, uint64(len(shape)))), np.Zeros(dtype.Complex128, shape...)
	data, _ := np.Data[complex128](a)
	for i := range data {
		data[i] = complex(r.NormFloat64(), r.NormFloat64())
	}
	return a.AsType(dt)
}

func near(t *testing.T, name string, got *np.Array, expected any) {
	t.Helper()
	want := np.AsArray(expected)
	worst := np.Item[float64](got.Sub(want).Abs().Max())
	if !slices.Equal(got.Shape(), want.Shape()) || !(worst < 1e-4) {
		t.Errorf("%s = %s, want %s", name, got.Repr(), want.Repr())
	}
}

func TestStacksOfEveryDType(t *testing.T) {
	for _, dt := range []dtype.DType{dtype.Float32, dtype.Float64, dtype.Complex64, dtype.Complex128} {
		a, tall := random(dt, 2, 3, 4, 4).MT(), random(dt, 2, 5, 3)
		hermitian := a.MatMul(a.MT().Conj())
		check := func(name string, got, want *np.Array) {
			t.Helper()
			near(t, name, got, want)
			if got.DType() != dt {
				t.Errorf("%s of %s has dtype %s", name, dt, got.DType())
			}
		}
		check("Solve", a.MatMul(fault.Must(linalg.Solve(a, hermitian))), hermitian)
		check("Inv", fault.Must(linalg.Inv(a)).MatMul(hermitian), a.MT().Conj())
		check("PInv", tall.MatMul(fault.Must(linalg.PInv(tall))).MatMul(tall), tall)
		u := fault.Must(linalg.Cholesky(hermitian, linalg.WithUpper()))
		check("Cholesky", u.MT().Conj().MatMul(u), hermitian)
		svd := fault.Must(linalg.SVD(hermitian, linalg.WithHermitian()))
		check("SVD", svd.U.Mul(np.ExpandDims(svd.S, -2)).MatMul(svd.Vh), hermitian)
		q, r, err := linalg.QR(tall, np.WithMode("complete"))
		fault.Check(err)
		check("QR", q.MatMul(r), tall)
		values, vectors, err := linalg.Eig(a)
		fault.Check(err)
		near(t, "Eig", a.MatMul(vectors), vectors.Mul(np.ExpandDims(values, -2)))
		near(t, "Det", fault.Must(linalg.Det(a)), values.Prod(np.Axis(-1)))
	}
}

// The expected values are NumPy's, with its signs and its order.
func TestKnownValues(t *testing.T) {
	a := [][]int{{1, 2}, {3, 4}}
	near(t, "U", fault.Must(linalg.SVD(a)).U, [][]float64{{-0.40455, -0.91451}, {-0.91451, 0.40455}})
	near(t, "EigVals", fault.Must(linalg.EigVals([][]int{{2, 1}, {1, 2}})), []int{3, 1})
	near(t, "EigValsh", fault.Must(linalg.EigValsh(a, linalg.WithUPLO("U"))), []int{0, 5})
	near(t, "Cond", fault.Must(linalg.Cond(a, linalg.WithP(1))), 21)
	near(t, "MatrixNorm", fault.Must(linalg.MatrixNorm(a, linalg.WithOrd(math.Inf(-1)))), 3)
	near(t, "VectorNorm", fault.Must(linalg.VectorNorm(a, linalg.WithOrd(1), np.KeepDims())), [][]int{{10}})
	near(t, "MatrixRank", fault.Must(linalg.MatrixRank(a, np.WithTol(1))), 1)
	near(t, "MatrixPower", fault.Must(linalg.MatrixPower(a, -2)), [][]float64{{5.5, -2.5}, {-3.75, 1.75}})
	near(t, "MultiDot", fault.Must(linalg.MultiDot([]any{a[0], a, a, a[1]})), 327)
	near(t, "TensorSolve", fault.Must(linalg.TensorSolve(np.Reshape(a, []int{2, 1, 2}), []int{5, 11})), [][]int{{1, 2}})
}

func TestSameBitsOnAnyThreads(t *testing.T) {
	a := random(dtype.Float64, 210, 210)
	defer parallel.SetThreads(parallel.SetThreads(1))
	want := np.Values[float64](fault.Must(linalg.Inv(a)))
	parallel.SetThreads(5)
	if !slices.Equal(np.Values[float64](fault.Must(linalg.Inv(a))), want) {
		t.Error("the inverse depends on the number of threads")
	}
}

func TestFailuresAreErrors(t *testing.T) {
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	failure := func(_ any, err error) error { return err }
	ones := np.Ones(dtype.Float64, 2, 2)
	for i, test := range [][2]error{
		{failure(linalg.Inv(ones)), linalg.ErrSingular},
		{failure(linalg.Inv(ones)), linalg.ErrLinAlg},
		{failure(linalg.Cholesky(ones.Neg())), linalg.ErrNotPositiveDefinite},
		{failure(linalg.Det([]int{1})), linalg.ErrLinAlg},
		{failure(linalg.Det([][]int{{1, 2}})), np.ErrShape},
		{failure(linalg.SVD(ones.Mul(math.NaN()))), linalg.ErrLinAlg},
		{failure(linalg.Solve(ones, []int{1, 2, 3})), np.ErrShape},
		{failure(linalg.Inv(ones.AsType(dtype.Float16))), np.ErrType},
		{failure(linalg.Inv((*np.Array)(nil))), np.ErrType},
		{failure(linalg.Norm(ones, linalg.WithOrd(3))), np.ErrValue},
		{failure(linalg.Inv(ones, np.Axis(0))), np.ErrOption},
		{failure(linalg.EigVals(ones, np.WithContext(canceled))), context.Canceled},
	} {
		if !errors.Is(test[0], test[1]) {
			t.Errorf("call %d failed with %v, want %v", i, test[0], test[1])
		}
	}
}

func TestPInvOfRankOne(t *testing.T) {
	for _, dt := range []dtype.DType{dtype.Float64, dtype.Complex128} {
		for _, n := range []int{20, 70, 128} {
			inverse, err := linalg.PInv(np.Ones(dt, n, n))
			if err != nil || !np.AllClose(inverse, 1/float64(n*n)) {
				t.Errorf("%s, n = %d: rounding errors were taken for rank (%v)", dt, n, err)
			}
		}
	}
}
