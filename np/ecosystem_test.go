package np_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func ExampleArray_MarshalJSON() {
	var request struct{ Points *np.Array }
	if err := json.Unmarshal([]byte(`{"Points": [[3, 4], [null, 1]]}`), &request); err != nil {
		panic(err)
	}
	text, _ := json.Marshal(request.Points.Sum(np.Axis(1)))
	fmt.Println(string(text))
	// Output: {"dtype":"float64","shape":[2],"data":[7.0,"NaN"]}
}

func ExampleArray_Rows() {
	a := np.Arange(4).Reshape(2, 2)
	for i, row := range a.Rows() {
		fmt.Println(i, row)
	}
	for index, v := range np.NDEnumerate[int](a.T()) {
		fmt.Print(index, "=", v, ";")
	}
	// Output:
	// 0 [0 1]
	// 1 [2 3]
	// [0 0]=0;[0 1]=2;[1 0]=1;[1 1]=3;
}

func TestJSONRoundTrip(t *testing.T) {
	type sample struct {
		Flag  bool
		At    [2]float32
		Inner struct{ N int16 }
	}
	records := np.FromSlice([]sample{{true, [2]float32{0.1, 2}, struct{ N int16 }{-7}}})
	arrays := []*np.Array{
		records, np.Scalar(1.5), np.Zeros(dtype.Int8, 1<<40, 0), np.Arange(6).Reshape(2, 3).T(), np.Arange(3).Lazy().Mul(2),
		np.NewArray([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 5e-324, 1e300}),
		np.NewArray([]uint64{math.MaxUint64}), np.NewArray([]int64{math.MinInt64}), np.NewArray([]complex64{complex(0.1, float32(math.Inf(1)))}),
		np.NewArray([]string{"NaN", "é\"\n<"}), np.NewArray([]np.Bytes{"\xff\x00a"}), np.FromSlice([]uint8{1, 0}).View(dtype.Void(2)),
		np.AsType([]string{"2024-02-29T12:00", "NaT"}, dtype.MustParse("M8[ns]")), np.AsType([]int{-3, math.MinInt64}, dtype.MustParse("m8[D]")),
	}
	for name := range strings.FieldsSeq("? i1 u2 >i4 f2 f4 >f8 >c16 >U5 S5 M8[2W] >m8[s]") {
		arrays = append(arrays, np.Arange(4).Mul(7).AsType(dtype.MustParse(name)).Reshape(2, 2))
	}
	for _, a := range arrays {
		text, err := json.Marshal(a)
		back := new(np.Array)
		if err == nil {
			err = json.Unmarshal(text, back)
		}
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if !back.DType().Equal(a.DType()) || !slices.Equal(back.Shape(), a.Shape()) || back.String() != a.String() {
			t.Errorf("%s: got %#v, want %#v", text, back, a)
		}
	}
	if text, err := json.Marshal(records.Fields("Inner", "Flag")); !strings.Contains(string(text), `[{"Inner":{"N":-7},"Flag":true}]`) {
		t.Errorf("fields out of order: %s, %v", text, err)
	}
}

func TestUnmarshalJSON(t *testing.T) {
	for text, want := range map[string]string{
		`[1, 2]`:                             "array([1, 2])",
		`[1, 2.5, "NaN"]`:                    "array([1. , 2.5, nan])",
		`[true]`:                             "array([ True])",
		`[[]]`:                               "shape=(1, 0), dtype=float64",
		`["ab", ""]`:                         "dtype='<U2'",
		`[18446744073709551615]`:             "dtype=uint64",
		`{"dtype": "c8", "data": [[1, 2]]}`:  "array([1.+2.j], dtype=complex64)",
		`{"dtype": "str", "data": ["abc"]}`:  "array(['abc']",
		`[[1], [2, 3]]`:                      "expected data of shape (1,)",
		`[1, "a"]`:                           "all numbers",
		`{"values": []}`:                     `an object with "data"`,
		`{"dtype": "u1", "data": [256]}`:     "out of bounds",
		`{"dtype": "i4", "data": [1.5]}`:     "1.5 is not a value of dtype int32",
		`{"dtype": "U1", "data": ["ab"]}`:    "not a value",
		`{"dtype": "object", "data": []}`:    "object",
		`{"dtype": [["a"]], "data": []}`:     "a field of a dtype",
		`{"shape": [-1], "data": []}`:        "a list of lengths",
		`{"shape": [9999999999], "data": 1}`: "expected data of shape",
	} {
		a, got := new(np.Array), ""
		if err := json.Unmarshal([]byte(text), a); err != nil {
			got = err.Error()
		} else {
			got = a.Repr()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestIteratorsFollowCOrder(t *testing.T) {
	cube := np.Arange(30000).Reshape(3, 5000, 2)
	for _, a := range []*np.Array{cube, cube.T(), np.Flip(cube.Ravel()), np.Scalar(4), cube.Index(np.To(0))} {
		if !slices.Equal(slices.Collect(np.Flat[int](a)), np.Values[int](a)) {
			t.Errorf("Flat of shape %v", a.Shape())
		}
		seen := 0
		for index := range np.NDIndex(a.Shape()...) {
			if np.Item[int](a, index...) != np.Item[int](a, seen) {
				t.Fatalf("index %v of shape %v", index, a.Shape())
			}
			seen++
		}
		if seen != a.Size() {
			t.Errorf("%d indices of shape %v", seen, a.Shape())
		}
	}
	for index, v := range np.NDEnumerate[float64](cube) {
		if v != float64(np.Item[int](cube, index...)) {
			t.Fatalf("%v at %v", v, index)
		} else if v == 12345 {
			break
		}
	}
}
