package np_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func normals(n int) []float64 {
	r, values := rand.New(rand.NewPCG(3, uint64(n))), make([]float64, n)
	for i := range values {
		values[i] = r.NormFloat64()
	}
	return values
}

// pairwiseSum adds in the order that NumPy does.
func pairwiseSum(x []float64) (sum float64) {
	if len(x) > 128 {
		half := len(x) / 2 &^ 7
		return pairwiseSum(x[:half]) + pairwiseSum(x[half:])
	}
	if whole := len(x) &^ 7; whole > 0 {
		var s [8]float64
		for i, v := range x[:whole] {
			s[i%8] += v
		}
		sum, x = ((s[0]+s[1])+(s[2]+s[3]))+((s[4]+s[5])+(s[6]+s[7])), x[whole:]
	}
	for _, v := range x {
		sum += v
	}
	return sum
}

var matrixShapes = [][2]int{{1, 1}, {100, 3}, {3000, 7}, {50, 8}, {9, 129}, {3, 1000}, {700, 300}, {2, 600_001}, {150_000, 2}}

func TestSumsFollowNumPysOrder(t *testing.T) {
	for _, shape := range matrixShapes {
		rows, cols := shape[0], shape[1]
		values := normals(rows * cols)
		a := np.Wrap(values, rows, cols)
		alongRows, alongCols := make([]float64, rows), make([]float64, cols)
		for i := range rows {
			alongRows[i] = pairwiseSum(values[i*cols:][:cols])
			for j := range cols {
				alongCols[j] += values[i*cols+j]
			}
		}
		for name, test := range map[string]struct {
			got  *np.Array
			want []float64
		}{
			"all":                {a.Sum(), []float64{pairwiseSum(values)}},
			"all, transposed":    {a.T().Sum(), []float64{pairwiseSum(values)}},
			"all, with a row":    {a.Lazy().Mul(np.OnesLike(a.Index(0))).Sum(), []float64{pairwiseSum(values)}},
			"rows":               {a.Sum(np.Axis(1)), alongRows},
			"rows, transposed":   {a.T().Sum(np.Axis(0)), alongRows},
			"columns":            {a.Sum(np.Axis(0)), alongCols},
			"last of the cumsum": {a.CumSum(np.Axis(0)).Index(-1), alongCols},
		} {
			if !slices.Equal(np.Values[float64](test.got), test.want) {
				t.Errorf("%v, %s: the bits differ", shape, name)
			}
		}
	}
}

func TestArgMaxFindsTheFirst(t *testing.T) {
	for _, shape := range matrixShapes {
		rows, cols := shape[0], shape[1]
		values := normals(rows * cols)
		for i := range values {
			values[i] = math.Round(values[i]) // for ties
		}
		got := np.Values[int](np.Wrap(values, rows, cols).ArgMax(np.Axis(1)))
		for i := range rows {
			if row := values[i*cols:][:cols]; got[i] != slices.Index(row, slices.Max(row)) {
				t.Fatalf("%v: row %d gave %d", shape, i, got[i])
			}
		}
		last := len(values) - 1
		values[last] = math.NaN()
		if at := np.Item[int](np.ArgMin(values)); at != last {
			t.Errorf("%v: the NaN at %d was found at %d", shape, last, at)
		}
	}
}

func TestColumnsAddInOrder(t *testing.T) {
	const cols = 701
	for rows := 100; rows < 104; rows++ {
		values, weights, want := normals(rows*cols), normals(cols), make([]float64, cols)
		for i, v := range values {
			want[i%cols] += float64(v * weights[i%cols])
		}
		sums := np.Wrap(values, rows, cols).Lazy().Mul(weights).Sum(np.Axis(0)).Eval()
		if !slices.Equal(np.Values[float64](sums), want) {
			t.Errorf("%d rows are not added one by one", rows)
		}
	}
}

func TestAnyAndAllFindOneElement(t *testing.T) {
	const n = 5_000_000
	for _, at := range []int{0, n / 2, n - 1} {
		flags := make([]bool, n)
		flags[at] = true
		a := np.Wrap(flags, n)
		if !np.Item[bool](a.Any()) || np.Item[bool](np.LogicalNot(a).All()) || np.Item[int](a.ArgMax()) != at {
			t.Errorf("the element at %d was missed", at)
		}
	}
}

func TestPartsOfALazyTotal(t *testing.T) {
	total := np.Wrap([]complex128{1 + 2i, 3 + 4i}, 2).Lazy().Sum()
	if got := np.Item[complex128](total.Imag().Mul(1i).Add(total.Real()).Eval()); got != 4+6i {
		t.Errorf("got %v", got)
	}
}

func TestUfuncMethods(t *testing.T) {
	a := np.Arange(1, 9)
	expect(t, np.Reduce(np.OpSubtract, a), "-34")
	expect(t, np.Reduce(np.OpSubtract, a, np.WithInitial(100), np.WithWhere(a.Greater(6))), "85")
	expect(t, np.Accumulate(np.OpMaximum, []int{1, 3, 2, 5}), "[1 3 3 5]")
	expect(t, np.ReduceAt(np.OpAdd, a, []int{0, 4, 1, 5}), "[10  5 14 21]")
	expect(t, np.ReduceAt(np.OpMultiply, a.Reshape(4, 2), []int{0, 3}), "[[15 48]\n [ 7  8]]")
	expect(t, np.OpMultiply.Outer([]int{1, 2}, []int{3, 4}), "[[3 4]\n [6 8]]")
	np.At(np.OpAdd, a.Reshape(2, 4), np.Tuple{np.Whole, []int{0, 0, -1}}, 10)
	expect(t, a, "[21  2  3 14 25  6  7 18]")
}

func TestTheRangeOfDatesFitsAnOutOfDurations(t *testing.T) {
	dates := np.FromSlice([]int{3, 10}).View(dtype.Datetime64(dtype.Day))
	if got := np.Ptp(dates, np.Out(np.Zeros(dtype.Timedelta64(dtype.Day)))); got.String() != "7 days" {
		t.Errorf("got %v", got)
	}
}
