package arrayprint

import (
	"maps"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/format/pytext"
)

func sampleOf(scalar *core.Array) sample { return sample{scalar, scalar.DType(), only(0), true} }

// ScalarStr returns the str of the NumPy scalar that a 0-d array holds.
func (p *Printer) ScalarStr(a *core.Array) (text string) {
	core.Guard(func() { text = p.scalarStr(sampleOf(a)) }, a)
	return text
}

// ScalarRepr returns the repr of the NumPy scalar that a 0-d array holds.
func (p *Printer) ScalarRepr(a *core.Array) (text string) {
	core.Guard(func() { text = p.scalarRepr(sampleOf(a)) }, a)
	return text
}

func (p *Printer) scalarStr(s sample) string {
	if p.imitates(oldest) && s.dt.IsInexact() && !minifloat.IsExtension(s.dt) {
		return oldestScalar(s, false)
	}
	limit := pytext.PositionalLimit(8 * s.dt.Real().ItemSize())
	if p.imitates("2.2") {
		limit = pytext.PositionalLimit(64)
	}
	switch s.dt.Kind() {
	case dtype.KindBool:
		return s.boolean(0)
	case dtype.KindInt, dtype.KindUint:
		return s.integer(0)
	case dtype.KindFloat:
		if minifloat.IsExtension(s.dt) {
			return s.general(0)
		}
		return pytext.ScalarBelow(s.float(0), s.bits(), limit)
	case dtype.KindComplex:
		s.dt = s.dt.Real()
		return pytext.ComplexScalarBelow(complex(s.float(0), s.float(s.dt.ItemSize())), 2*s.bits(), limit)
	case dtype.KindDatetime, dtype.KindTimedelta:
		return chrono.Format(s.ticks(0), s.dt)
	case dtype.KindStr:
		return string(s.runes(0))
	case dtype.KindObject, dtype.KindString:
		return govalue.Of(p.env).Str(s.object(0))
	}
	if s.dt.IsRecord() {
		return p.recordStr(s)
	}
	return s.quoted(0)
}

// recordStr writes a record scalar, whose floats have all their digits.
func (p *Printer) recordStr(s sample) string {
	q := *p
	if !p.imitates("1.25") {
		q.Formatter = map[string]func(*core.Array) string{"float_kind": p.ScalarStr}
		maps.Copy(q.Formatter, p.Formatter)
	}
	return q.recordFormat(s)(0)
}

func (p *Printer) scalarRepr(s sample) string {
	dt, text, bare := s.dt, p.scalarStr(s), p.imitates("1.25")
	if dt.Kind() == dtype.KindStr {
		text = s.quoted(0)
	} else if p.imitates(oldest) && dt.IsInexact() && !minifloat.IsExtension(dt) {
		text = oldestScalar(s, true)
	}
	switch {
	case dt.IsTime() && bare:
		return "numpy." + timeRepr(s)
	case dt.IsTime():
		return "np." + timeRepr(s)
	case bare && dt.Kind() == dtype.KindVoid && !dt.IsRecord():
		return "void(" + text + ")"
	case bare, minifloat.IsExtension(dt):
		return text
	case dt.IsRecord():
		return "np.void(" + text + ", dtype=" + dt.String() + ")"
	}
	switch dt.Kind() {
	case dtype.KindBool:
		return "np." + text + "_"
	case dtype.KindStr:
		return "np.str_(" + text + ")"
	case dtype.KindBytes:
		return "np.bytes_(" + text + ")"
	case dtype.KindVoid:
		return "np.void(" + text + ")"
	}
	return "np." + dt.Name() + "(" + strings.Trim(text, "()") + ")"
}

// timeRepr writes the call that makes a time, with its unit unless the value implies it.
func timeRepr(s sample) string {
	v := s.ticks(0)
	unit, count := s.dt.Unit()
	name, value := "datetime64", "'"+chrono.Format(v, s.dt)+"'"
	implied := v != chrono.NaT && count == 1 && unit != dtype.Hour
	if s.dt.Kind() == dtype.KindTimedelta {
		name, implied = "timedelta64", unit == dtype.Generic
		if v != chrono.NaT {
			value = s.integer(0)
		}
	}
	switch {
	case implied:
		return name + "(" + value + ")"
	case count == 1:
		return name + "(" + value + ",'" + unit.String() + "')"
	}
	return name + "(" + value + ",'" + strconv.Itoa(count) + unit.String() + "')"
}
