package linalg_test

import (
	"context"
	"errors"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/testing/testkit"
	"github.com/numjit/numjit/linalg"
	"github.com/numjit/numjit/np"
)

func TestCancellationStopsWorkUnderWay(t *testing.T) {
	const n = 600
	a := np.Sin(np.Square(np.Linspace(0, n*n, n*n))).Reshape(n, n)
	positive := a.MatMul(a.T()).Add(np.Eye(n))
	z, integers := a.AsType(dtype.Complex128), a.Mul(1e18).AsType(dtype.Int64)
	for name, f := range map[string]func(np.Option) error{
		"matmul":         func(o np.Option) error { return np.Try(func() { np.MatMul(a, a, o) }) },
		"symmetric":      func(o np.Option) error { return np.Try(func() { np.MatMul(a, a.T(), o) }) },
		"complex matmul": func(o np.Option) error { return np.Try(func() { np.MatMul(z, z, o) }) },
		"integer matmul": func(o np.Option) error { return np.Try(func() { np.MatMul(integers, integers, o) }) },
		"inv":            func(o np.Option) error { _, err := linalg.Inv(a, o); return err },
		"cholesky":       func(o np.Option) error { _, err := linalg.Cholesky(positive, o); return err },
		"qr":             func(o np.Option) error { _, _, err := linalg.QR(a, o); return err },
		"eigh":           func(o np.Option) error { _, _, err := linalg.Eigh(a, o); return err },
		"eig":            func(o np.Option) error { _, _, err := linalg.Eig(a, o); return err },
		"svd":            func(o np.Option) error { _, err := linalg.SVDVals(z, o); return err },
	} {
		ctx := testkit.CanceledAfter(t.Context(), 10)
		if err := f(np.WithContext(ctx)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want it canceled", name, err)
		}
	}
}
