package np_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func ExampleMatMul() {
	rotation := np.NewArray([][]float64{{0, -1}, {1, 0}})
	points := np.NewArray([][]float64{{1, 2}, {3, 4}, {5, 6}})
	fmt.Println(points.MatMul(rotation.T()))
	// Output:
	// [[-2.  1.]
	//  [-4.  3.]
	//  [-6.  5.]]
}

func ExampleEinsum() {
	a := np.NewArray([][]int{{1, 2}, {3, 4}})
	fmt.Println(np.Einsum("ii", a), np.Einsum("ij,ij->i", a, a, np.WithDType(dtype.Float64)))
	// Output: 5 [ 5. 25.]
}

// patterned returns small integers that do not repeat along an axis.
func patterned(dt dtype.DType, shape ...int) *np.Array {
	a := np.Zeros(dtype.Int64, shape...)
	data, _ := np.Data[int64](a)
	for i := range data {
		data[i] = int64(i*i%7 + i%3 - 4)
	}
	return a.AsType(dt)
}

func checkSameArray(t *testing.T, name string, got, want *np.Array) {
	t.Helper()
	if got.DType() != want.DType() || !slices.Equal(got.Shape(), want.Shape()) || !np.Item[bool](got.Equal(want).All()) {
		t.Errorf("%s = %s, want %s", name, got.Repr(), want.Repr())
	}
}

func TestProductsAgreeWithBroadcastSums(t *testing.T) {
	for _, dt := range []dtype.DType{dtype.Bool, dtype.Int8, dtype.Uint32, dtype.Int64, dtype.Float16, dtype.Float32, dtype.Complex128} {
		for _, n := range []int{0, 1, 5, 50} {
			a, b := patterned(dt, 2, n, n+1), np.Flip(patterned(dt, n+2, n+1)).T()
			want := np.ExpandDims(a, -1).Mul(b).Sum(np.Axis(-2), np.WithDType(dt))
			for name, got := range map[string]*np.Array{
				"MatMul":    a.MatMul(b),
				"Dot":       a.Dot(b),
				"Inner":     np.Inner(a, b.T()),
				"MatVec":    np.MatVec(b.T(), a),
				"VecMat":    np.VecMat(a, b),
				"VecDot":    np.VecDot(np.ExpandDims(a, -1), b, np.Axis(-2)),
				"TensorDot": np.TensorDot(a, b, np.WithAxes(1)),
				"named":     np.TensorDot(a.MT(), b, np.WithSummedAxes([]int{1}, []int{0})),
				"Einsum":    np.Einsum("jk,...j", b, a),
			} {
				checkSameArray(t, fmt.Sprint(name, " ", dt, " ", n), got, want)
			}
		}
	}
}

func TestLargeIntegerProductsStayExact(t *testing.T) {
	a := np.Full([]int{64, 64}, 1<<26+1)
	checkSameArray(t, "MatMul", a.MatMul(a), np.Full([]int{64, 64}, 64*(1<<26+1)*(1<<26+1)))
}

func TestMatMulIntoItsOperand(t *testing.T) {
	a := patterned(dtype.Float64, 20, 20)
	want := a.MatMul(a)
	a.MatMul(a, np.Out(a))
	checkSameArray(t, "a", a, want)
}

func TestSmallProducts(t *testing.T) {
	checkSameArray(t, "Kron", np.Kron([]int{1, 10}, [][]int{{1}, {2}}), np.NewArray([][]int{{1, 10}, {2, 20}}))
	checkSameArray(t, "Cross", np.Cross([]int{1, 2, 3}, []int{4, 5, 6}), np.NewArray([]int{-3, 6, -3}))
	checkSameArray(t, "Outer", np.Outer([]int{1, 2}, 3), np.NewArray([][]int{{3}, {6}}))
	checkSameArray(t, "VDot", np.VDot([]complex128{1i}, []complex128{2i}), np.NewArray(2+0i))
	checkSameArray(t, "Trace", np.Trace([][]int{{1, 2}, {3, 4}}, np.WithOffset(-1)), np.NewArray(3))
}

func TestProductFailures(t *testing.T) {
	a, large := np.Ones(dtype.Float64, 2, 3), np.Ones(dtype.Float64, 300, 300)
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	for i, test := range []struct {
		call func()
		want error
	}{
		{func() { a.MatMul(a) }, np.ErrShape},
		{func() { a.MatMul(2) }, np.ErrShape},
		{func() { np.Dot([]string{"a"}, []string{"b"}) }, np.ErrType},
		{func() { np.Cross([]int{1, 2}, []int{3, 4}) }, np.ErrShape},
		{func() { np.Einsum("ij,jk", a, a) }, np.ErrShape},
		{func() { np.Einsum("ij->k", a) }, np.ErrValue},
		{func() { np.Einsum("i", a) }, np.ErrValue},
		{func() { large.MatMul(large, np.WithContext(canceled)) }, context.Canceled},
	} {
		if err := np.Try(test.call); !errors.Is(err, test.want) {
			t.Errorf("call %d failed with %v, want %v", i, err, test.want)
		}
	}
}
