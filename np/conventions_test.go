package np_test

import (
	"errors"
	"fmt"
	"strings"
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

func TestGoFormsOfNumPyIdioms(t *testing.T) {
	a := np.Arange(6).Reshape(2, 3)
	rows := np.Values[[]float64](a.T())
	rows[0] = append(rows[0], 9) // must not reach the next row
	type point struct{ XY []float32 }
	for want, got := range map[string]any{
		"1":                              a.Index(np.Tuple{0, 1}),
		"[1 4]":                          a.Index(np.Tuple{0, 1}, 1),
		"[[0 3 9] [1 4] [2 5]]":          rows,
		"[[[0] [1] [2]] [[3] [4] [5]]]":  np.Values[[][]int](a.Reshape(2, 3, 1)),
		"[[] []]":                        np.Values[[]int](a.Index(np.Whole, np.To(0))),
		"[[a b]]":                        np.Values[[]string](np.NewArray([][]string{{"a", "b"}})),
		"[{[0 0]}]":                      np.Values[point](np.Zeros(dtype.Record(dtype.Field{Name: "XY", Type: dtype.MustParse("(2,)f4")}), 1)),
		"[5 3 4]":                        np.Roll(a, [2]int{1, 1}, np.Axis(0, 1)).Index(0),
		"15.0 0.1":                       fmt.Sprintf("%.1f %g", a.Sum(), np.Scalar(float32(0.1))),
		"array([0., 1.], dtype=float32)": np.Arange(2, []np.Option{np.WithDType(dtype.Float32)}).Repr(),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestMisplacedArgumentsAreNamed(t *testing.T) {
	a := np.Arange(3)
	for want, f := range map[string]func(){
		"an option stands":     func() { np.Clip(a, 1, np.Out(a)) },
		"give it by WithDType": func() { np.Arange(3, dtype.Float32) },
		"is no operand":        func() { a.Add(np.NewAxis) },
		"do not fit":           func() { np.Values[[][]int](a) },
	} {
		if err := np.Try(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func ExampleEinsumPath() {
	wide, tall := np.Ones(dtype.Float64, 2, 50), np.Ones(dtype.Float64, 50, 2)
	path, _ := np.EinsumPath("ij,jk,kl->il", tall, wide, tall, np.WithOptimize("optimal"))
	fmt.Println(path)
	// Output: [[1 2] [0 1]]
}
