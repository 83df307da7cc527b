// Package numpy makes NumPy's functions and objects available to scripts, as rows of
// package bind. It holds no numerical logic. Topics that stand alone have sub-packages.
package numpy

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/numpy/fft"
	"github.com/numjit/numjit/internal/lang/numpy/linalg"
	"github.com/numjit/numjit/internal/lang/numpy/nditer"
	"github.com/numjit/numjit/internal/lang/numpy/polynomial"
	"github.com/numjit/numjit/internal/lang/numpy/random"
	"github.com/numjit/numjit/internal/lang/numpy/text"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// The topics add their types and rows in this order. They only list them: a module or a type
// builds its members when a script first asks for one.
func init() {
	numpy.Missing = absent
	defineConversions()
	defineArray()
	defineConvert()
	defineDatetime()
	defineDLPack()
	defineDType()
	defineDTypeInfo()
	defineElementwise()
	defineEmath()
	defineErrState()
	defineFiles()
	defineFlags()
	defineFlat()
	defineIndexTricks()
	defineInterface()
	defineIterators()
	defineLib()
	defineMappingProxy()
	defineMasked()
	defineMemmap()
	defineNDArray()
	defineNPZFile()
	defineOverrides()
	definePrint()
	defineProducts()
	definePythonTime()
	defineReduce()
	defineScalar()
	defineScalarTypes()
	defineScripted()
	defineSelection()
	defineShapes()
	defineSmallFloats()
	defineSorting()
	defineSpecial()
	defineStats()
	defineSubclasses()
	defineTextFiles()
	defineUfunc()
	defineUtilities()
	defineVoid()
	fft.Define()
	linalg.Define()
	nditer.Define()
	polynomial.Define()
	random.Define()
	text.Define()
}

func defineConversions() {
	a := &bind.Arrays
	a.Operand, a.Data, a.DType, a.Scalar, a.Items = operand, dataOperand, toDType, scalarOf, pythonItems
	a.Keyword = keywordValue
	a.IsScalar, a.Generic = isScalar, generic
	bind.Converter(func(_ *value.Run, x any) *ops.Ufunc { return toUfunc(x) })
	bind.Converter(func(_ *value.Run, x any) np.Op { return elementwiseOnly(x, value.RuntimeError) })
}

type (
	row = bind.Row
	raw = bind.Raw
)

// both adds rows as functions of numpy and as methods of ndarray.
func both(rows func() []row) {
	bind.Functions(numpy, rows)
	bind.Methods(ndarray, rows)
}

func env(r *value.Run) np.Option { return bind.Env(r) }

func toArray(r *value.Run, x any) *np.Array { return bind.ToArray(r, x) }

func header(a *np.Array) *core.Array { return (*core.Array)(a) }
