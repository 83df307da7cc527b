package dtype_test

import (
	"fmt"

	"github.com/numjit/numjit/dtype"
)

func ExampleParse() {
	d, _ := dtype.Parse("i4, (2,3)f8")
	fmt.Println(d, d.ItemSize())
	_, err := dtype.Parse("i4, f3")
	fmt.Println(err)
	// Output:
	// [('f0', '<i4'), ('f1', '<f8', (2, 3))] 52
	// data type 'f3' not understood, in 'i4, f3'
}

func ExamplePromote() {
	fmt.Println(dtype.Promote(dtype.Int32, dtype.Float32))
	fmt.Println(dtype.CanCast(dtype.Float64, dtype.Float32, dtype.Safe))
	// Output:
	// float64 <nil>
	// false
}

func ExampleRecord() {
	fmt.Println(dtype.Record(
		dtype.Field{Name: "day", Type: dtype.Datetime64(dtype.Day)},
		dtype.Field{Name: "xy", Type: dtype.Subarray(dtype.Float32, 2)},
	))
	// Output: [('day', '<M8[D]'), ('xy', '<f4', (2,))]
}

func ExampleOf() {
	type trade struct {
		At    int64   `np:"ts,M8[ms]"`
		Price float64 `np:"price"`
	}
	fmt.Println(dtype.Of[uint8](), dtype.Of[trade]())
	// Output: uint8 [('ts', '<M8[ms]'), ('price', '<f8')]
}

func ExampleIsSubDType() {
	fmt.Println(dtype.IsSubDType(dtype.Float16, dtype.Inexact), dtype.IsDType(dtype.Bool, "numeric"))
	fmt.Println(dtype.IInfo(dtype.Int8).Min, dtype.FInfo(dtype.Float16).Max)
	// Output:
	// true false
	// -128 65504
}
