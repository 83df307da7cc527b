package gemm

import (
	"math"
	"unsafe"
)

// The functions here take rows that start at data[first] and lie stride apart. They use one
// thread and start quickly, which suits the inner loops of factorisations.

// combineRows is how many long rows are read side by side.
const combineRows = 8

// checkRows panics unless count rows of the given length lie in data, as the kernels trust them to.
func checkRows[T scalar](data []T, first, stride, count, length int) {
	last := first + (count-1)*stride
	_, _ = data[min(first, last)], data[max(first, last)+length-1]
}

// DotRows sets each element of y to the dot product of x with a row.
func DotRows[T scalar](y, x, data []T, first, stride int) {
	if size := sizeOf[T](); isNative[T]() && len(x) > 0 && len(y) > 0 {
		checkRows(data, first, stride, len(y), len(x))
		dotsNative(unsafe.Pointer(&y[0]), unsafe.Pointer(&data[first]), unsafe.Pointer(&x[0]), len(y), stride*size, len(x)*size, size)
		return
	}
	clear(y)
	if len(x) > 0 {
		for j := range y {
			y[j] = dotGo(x, data[first+j*stride:])
		}
	}
}

// AddRows adds rows to y in turn, each times its weight.
func AddRows[T scalar](y, weights, data []T, first, stride int) {
	if len(y) == 0 || len(weights) == 0 {
		return
	}
	if !isNative[T]() {
		for k, weight := range weights {
			for j, v := range data[first+k*stride:][:len(y)] {
				y[j] = mulAdd(weight, v, y[j])
			}
		}
		return
	}
	checkRows(data, first, stride, len(weights), len(y))
	size, group := sizeOf[T](), combineRows
	if min(len(y), max(stride, -stride))*len(weights)*size <= smallBytes {
		group = len(weights)
	}
	for k := 0; k < len(weights); k += group {
		combineNative(unsafe.Pointer(&y[0]), unsafe.Pointer(&data[first+k*stride]), unsafe.Pointer(&weights[k]),
			min(group, len(weights)-k), stride*size, len(y)*size, size)
	}
}

// AddToRows adds x to each row, times that row's weight.
func AddToRows(x, weights, data []float64, first, stride int) {
	if len(x) == 0 || len(weights) == 0 {
		return
	}
	if isNative[float64]() {
		checkRows(data, first, stride, len(weights), len(x))
		spread64(unsafe.Pointer(&x[0]), unsafe.Pointer(&data[first]), unsafe.Pointer(&weights[0]), len(weights), 8*stride, 8*len(x))
		return
	}
	for k, weight := range weights {
		row := data[first+k*stride:][:len(x)]
		for j, v := range x {
			row[j] = math.FMA(weight, v, row[j])
		}
	}
}
