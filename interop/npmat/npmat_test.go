package npmat_test

import (
	"errors"
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/interop/npmat"
	"github.com/numjit/numjit/np"
)

func Example() {
	a := np.NewArray([][]float64{{1, 2}, {3, 4}})
	m, err := npmat.ToDense(a)
	if err != nil {
		panic(err)
	}
	m.Scale(10, m) // writes to a
	fmt.Println(a.Sum(), npmat.FromMatrix(m.T()).Index(0))
	// Output: 100.0 [10. 30.]
}

func TestFromMatrix(t *testing.T) {
	data := np.Values[float64](np.Arange(12.0))
	dense := mat.NewDense(3, 4, data)
	for m, shared := range map[mat.Matrix]bool{
		dense: true, dense.T(): true, dense.Slice(1, 3, 1, 4): true, dense.ColView(3): true, dense.RowView(1).T(): true,
		mat.NewSymDense(2, data[:4]): false, mat.NewTriDense(2, mat.Lower, data[:4]).T(): false, mat.NewDiagDense(2, data[1:3]): false,
	} {
		a := npmat.FromMatrix(m)
		back, err := npmat.ToDense(a)
		if err != nil || !mat.Equal(back, m) || np.SharesMemory(a, np.Wrap(data)) != shared {
			t.Errorf("%T: %v, %v", m, a, err)
		}
	}
	if a := npmat.FromMatrix(new(mat.Dense)); a.Size() != 0 {
		t.Errorf("the empty matrix is %v", a)
	}
}

func TestToDenseSharesWhereItCan(t *testing.T) {
	a := np.Arange(12.0).Reshape(3, 4)
	for part, shared := range map[*np.Array]bool{
		a: true, a.Index(np.Whole.Step(2), np.From(1)): true, a.Index(np.To(1)): true,
		a.T(): false, np.FlipUD(a): false, a.AsType(dtype.Int8): false, a.Lazy().Add(0): false, np.BroadcastTo(a.Index(0), []int{2, 4}): false,
	} {
		m, err := npmat.ToDense(part)
		if back := npmat.FromMatrix(m); err != nil || !np.ArrayEqual(back, part) || np.SharesMemory(back, a) != shared {
			t.Errorf("%v with strides %v: %v, %v", part, part.Strides(), back, err)
		}
	}
}

func TestVectorsAndComplexMatrices(t *testing.T) {
	a := np.Arange(6.0).Reshape(3, 2)
	v, _ := npmat.ToVecDense(a.Index(np.Whole, 1))
	v.SetVec(2, 50)
	if got := fmt.Sprint(a.Index(2), npmat.FromVector(v), npmat.FromVector(v.TVec())); got != "[ 4. 50.] [ 1.  3. 50.] [ 1.  3. 50.]" {
		t.Error(got)
	}
	z := a.Mul(1i)
	m, _ := npmat.ToCDense(z)
	if !np.SharesMemory(npmat.FromCMatrix(m), z) || !np.ArrayEqual(npmat.FromCMatrix(m.H()), z.T().Conj()) {
		t.Error(npmat.FromCMatrix(m.H()))
	}
	if _, err := npmat.ToDense(z); !errors.Is(err, np.ErrCast) {
		t.Errorf("complex as real: %v", err)
	}
	if _, err := npmat.ToVecDense(a); !errors.Is(err, np.ErrShape) {
		t.Errorf("a matrix as a vector: %v", err)
	}
}
