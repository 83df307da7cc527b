// Package npmat converts between arrays and the matrices and vectors of
// gonum.org/v1/gonum/mat, without a copy where the layout allows.
//
// The To functions share an array's memory if it is float64 (complex128 for [ToCDense]) in
// native byte order, aligned, writable and not mapped from a file, and if its rows are
// contiguous and ascending. Otherwise they copy, casting by the rule same_kind. An array
// with no elements becomes gonum's empty value, which has no shape.
package npmat

import (
	"reflect"

	"unsafe"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/cblas128"
	"gonum.org/v1/gonum/mat"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// FromMatrix returns m as a 2-d array of float64. It is a view of a *mat.Dense, a
// *mat.VecDense or the transpose of one, and a copy of any other matrix.
func FromMatrix(m mat.Matrix) *np.Array {
	refuseNil(m)
	switch m := m.(type) {
	case mat.RawMatrixer:
		raw := m.RawMatrix()
		return view(raw.Data, raw.Rows, raw.Cols, raw.Stride)
	case *mat.VecDense:
		return FromVector(m).Index(np.Whole, np.NewAxis)
	case mat.Untransposer:
		return FromMatrix(m.Untranspose()).T()
	}
	rows, cols := m.Dims()
	return gather(rows, cols, m.At)
}

// FromVector returns v as a 1-d array of float64. It is a view of a *mat.VecDense, and a
// copy of any other vector.
func FromVector(v mat.Vector) *np.Array {
	refuseNil(v)
	if dense, ok := v.(mat.RawVectorer); ok {
		raw := dense.RawVector()
		return view(raw.Data, raw.N, 1, raw.Inc).Index(np.Whole, 0)
	}
	return gather(v.Len(), 1, func(i, _ int) float64 { return v.AtVec(i) }).Index(np.Whole, 0)
}

// FromCMatrix returns m as a 2-d array of complex128. It is a view of a *mat.CDense, and a
// copy of any other matrix.
func FromCMatrix(m mat.CMatrix) *np.Array {
	refuseNil(m)
	if dense, ok := m.(mat.RawCMatrixer); ok {
		raw := dense.RawCMatrix()
		return view(raw.Data, raw.Rows, raw.Cols, raw.Stride)
	}
	rows, cols := m.Dims()
	return gather(rows, cols, m.At)
}

func refuseNil(matrix any) {
	if v := reflect.ValueOf(matrix); matrix == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		fault.Raise(fault.Type, "the matrix is nil")
	}
}

type number interface{ float64 | complex128 }

func view[T number](data []T, rows, cols, stride int) *np.Array {
	size := dtype.Of[T]().ItemSize()
	return np.AsStrided(np.Wrap(data), np.WithShape(rows, cols), np.WithStrides(stride*size, size))
}

func gather[T number](rows, cols int, at func(i, j int) T) *np.Array {
	a := np.Zeros(dtype.Of[T](), rows, cols)
	data, _ := np.Data[T](a)
	for k := range data {
		data[k] = at(k/cols, k%cols)
	}
	return a
}

// ToDense returns a 2-d array as a matrix. It fails for other shapes, and for dtypes that
// are not real numbers.
func ToDense(a *np.Array) (_ *mat.Dense, err error) {
	defer np.Catch(&err)
	m := new(mat.Dense)
	if data, stride := rowsOf[float64](withAxes(a, 2)); data != nil {
		m.SetRawMatrix(blas64.General{Rows: a.Shape()[0], Cols: a.Shape()[1], Stride: stride, Data: data})
	}
	return m, nil
}

// ToVecDense is [ToDense] for a 1-d array.
func ToVecDense(a *np.Array) (_ *mat.VecDense, err error) {
	defer np.Catch(&err)
	v := new(mat.VecDense)
	if data, stride := rowsOf[float64](withAxes(a, 1).Index(np.Whole, np.NewAxis)); data != nil {
		v.SetRawVector(blas64.Vector{N: a.Len(), Inc: stride, Data: data})
	}
	return v, nil
}

// ToCDense is [ToDense] for real or complex numbers.
func ToCDense(a *np.Array) (_ *mat.CDense, err error) {
	defer np.Catch(&err)
	m := new(mat.CDense)
	if data, stride := rowsOf[complex128](withAxes(a, 2)); data != nil {
		m.SetRawCMatrix(cblas128.General{Rows: a.Shape()[0], Cols: a.Shape()[1], Stride: stride, Data: data})
	}
	return m, nil
}

func withAxes(a *np.Array, ndim int) *np.Array {
	if a = a.Eval(); a.NDim() != ndim {
		fault.Raise(fault.Shape, "a %d-d array is needed, not one of shape %s", ndim, layout.Format(a.Shape()))
	}
	return a
}

// rowsOf returns the memory of a 2-d array or of a copy, and the elements from one row to
// the next. The memory is nil if there are no elements.
func rowsOf[T number](a *np.Array) (data []T, stride int) {
	if a.Size() == 0 {
		return nil, 0
	}
	rows, cols := a.Shape()[0], a.Shape()[1]
	if first, ok := np.Data[T](a.Index(0)); ok {
		if rows == 1 {
			return first, cols
		}
		if bytes := a.Strides()[0]; bytes%a.ItemSize() == 0 && bytes >= cols*a.ItemSize() {
			stride = bytes / a.ItemSize()
			return unsafe.Slice(&first[0], (rows-1)*stride+cols), stride
		}
	}
	return np.Values[T](a), cols
}
