package np_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// A slice of index arrays is what NumPy's tuple of them is.
func ExampleIx() {
	a := np.Arange(12).Reshape(3, 4)
	fmt.Println(a.Index(np.Ix([]int{0, 2}, []int{1, 3})))
	fmt.Println(a.Index(np.Nonzero(a.Mod(5).Equal(0))))
	a.Set(-1, np.DiagIndices(2))
	np.At(np.OpAdd, a, np.UnravelIndex([]int{11, 11}, a.Shape()), 100)
	fmt.Println(a.Index(np.NewAxis).Index(np.Ellipsis, np.Ix([]int{1, 2}, []int{1, 3})))
	// Output:
	// [[ 1  3]
	//  [ 9 11]]
	// [ 0  5 10]
	// [[[ -1   7]
	//   [  9 211]]]
}

func ExampleArray_Compress() {
	a := np.NewArray([]int{1, 0, 1})
	fmt.Println(a.Choose([][]int{{1, 2, 3}, {10, 20, 30}}).Compress(a))
	// Output: [10 30]
}

// NumPy raises a different exception for each of these, for which Go has no name.
func TestOtherBadArgumentsMatchErrValue(t *testing.T) {
	for name, f := range map[string]func(){
		"ZeroDivisionError":  func() { np.Arange(0, 5, 0) },
		"UnicodeEncodeError": func() { np.AsType("é", dtype.Bytes(2)) },
		"KeyError":           func() { dtype.MustParse("i4,f8").Select("absent") },
		"RuntimeError":       func() { np.Cov([]int{1, 2}, np.WithFWeights([]int{1, 2, 3})) },
	} {
		if err := np.Try(f); !errors.Is(err, np.ErrValue) || errors.Is(err, np.ErrShape) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
