package numpy

import (
	"github.com/numjit/numjit/emath"
	"github.com/numjit/numjit/internal/lang/bind"
)

func defineEmath() {
	bind.Functions(bind.Module("numpy.emath"), emathRows)
	bind.Functions(bind.Module("numpy.lib.scimath"), emathRows)
}

func emathRows() []row {
	return []row{
		{"sqrt(x)", emath.Sqrt},
		{"log(x)", emath.Log},
		{"log2(x)", emath.Log2},
		{"log10(x)", emath.Log10},
		{"logn(n, x)", emath.LogN},
		{"power(x, p)", emath.Power},
		{"arccos(x)", emath.Arccos},
		{"arcsin(x)", emath.Arcsin},
		{"arctanh(x)", emath.Arctanh},
	}
}
