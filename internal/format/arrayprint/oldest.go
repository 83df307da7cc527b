package arrayprint

import (
	"math"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/format/pytext"
)

// oldest is the last release before NumPy reworked its printing. Exercises and doctests still ask for it.
const oldest = "1.13"

// showsItem reports whether a is written as the Python value that it holds.
func (p *Printer) showsItem(a *core.Array) bool {
	return p.imitates(oldest) && a.NDim() == 0 && (a.DType().IsNumeric() || a.DType().IsText())
}

// item returns the repr of a.item().
func (p *Printer) item(a *core.Array) (text string) {
	core.Guard(func() {
		switch s := sampleOf(a); s.dt.Kind() {
		case dtype.KindFloat:
			text = pytext.ScalarBelow(s.float(0), 64, pytext.PositionalLimit(64))
		case dtype.KindComplex:
			s.dt = s.dt.Real()
			text = pytext.ComplexScalarBelow(complex(s.float(0), s.float(s.dt.ItemSize())), 128, pytext.PositionalLimit(64))
		default:
			text = p.scalarRepr(s)
		}
	}, a)
	return text
}

// oldestScalar writes a float or a complex number with the fixed count of digits that str or repr then had.
func oldestScalar(s sample, isRepr bool) string {
	isComplex := s.dt.Kind() == dtype.KindComplex
	s.dt = s.dt.Real()
	digits := map[int][2]int{2: {6, 8}, 4: {6, 8}, 8: {12, 17}}[s.dt.ItemSize()][arith.OneIf(isRepr)]
	write := func(offset int) string {
		return strings.NewReplacer("+Inf", "inf", "Inf", "inf", "NaN", "nan").Replace(strconv.FormatFloat(s.float(offset), 'g', digits, 64))
	}
	re := write(0)
	if !isComplex && strings.Trim(re, "-0123456789") == "" {
		return re + ".0"
	} else if !isComplex {
		return re
	}
	im := write(s.dt.ItemSize()) + strings.Repeat("*", arith.OneIf(!arith.IsFinite(s.float(s.dt.ItemSize())))) + "j"
	if s.float(0) == 0 && !math.Signbit(s.float(0)) {
		return im
	}
	return "(" + re + strings.Repeat("+", arith.OneIf(im[0] != '-')) + im + ")"
}
