package arrayprint

import (
	"iter"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/format/pytext"
)

// A format writes the element that lies at an offset in its array.
type format func(offset int) string

// A sample is the elements that a format has to suit: those of an array, or one
// field of them.
type sample struct {
	array   *core.Array
	dt      dtype.DType
	offsets iter.Seq[int]
	alone   bool // a single element, which lines up with nothing
}

// part returns the sample of the values of type dt at the given places within each element.
func (s sample) part(dt dtype.DType, within iter.Seq[int]) sample {
	return sample{s.array, dt, func(yield func(int) bool) {
		for offset := range s.offsets {
			for inner := range within {
				if !yield(offset + inner) {
					return
				}
			}
		}
	}, s.alone}
}

func only(offset int) iter.Seq[int] { return func(yield func(int) bool) { yield(offset) } }

// formatterKeys lists the keys of the formatter option that apply to each kind,
// the most specific first.
func formatterKeys(kind dtype.Kind) []string {
	switch kind {
	case dtype.KindBool:
		return []string{"bool", "all"}
	case dtype.KindInt, dtype.KindUint:
		return []string{"int", "int_kind", "all"}
	case dtype.KindFloat:
		return []string{"float", "float_kind", "all"}
	case dtype.KindComplex:
		return []string{"complexfloat", "complex_kind", "all"}
	case dtype.KindDatetime:
		return []string{"datetime", "all"}
	case dtype.KindTimedelta:
		return []string{"timedelta", "all"}
	case dtype.KindVoid:
		return []string{"void", "all"}
	case dtype.KindObject:
		return []string{"object", "all"}
	}
	return []string{"numpystr", "str_kind", "all"}
}

func (p *Printer) formatFor(s sample) format {
	if s.dt.IsRecord() {
		return p.recordFormat(s)
	}
	if s.dt.IsSubarray() {
		return p.subarrayFormat(s)
	}
	for _, key := range formatterKeys(s.dt.Kind()) {
		if custom := p.Formatter[key]; custom != nil {
			return func(offset int) string { return custom(s.array.View(s.dt, offset, nil, nil)) }
		}
	}
	switch s.dt.Kind() {
	case dtype.KindBool:
		return boolFormat(s)
	case dtype.KindInt, dtype.KindUint:
		return p.integerFormat(s)
	case dtype.KindFloat:
		if minifloat.IsExtension(s.dt) {
			return s.general
		}
		return p.realFormat(s, p.Sign)
	case dtype.KindComplex:
		return p.complexFormat(s)
	case dtype.KindDatetime, dtype.KindTimedelta:
		if p.imitates(oldest) && s.dt.Kind() == dtype.KindDatetime {
			return timeFormat(s)
		}
		return aligned(s, timeFormat(s))
	case dtype.KindObject, dtype.KindString:
		return p.objectFormat(s)
	}
	return s.quoted
}

func (p *Printer) recordFormat(s sample) format {
	fields := s.dt.Fields()
	formats := make([]format, len(fields))
	for i, field := range fields {
		formats[i] = p.formatFor(s.part(field.Type, only(field.Offset)))
	}
	return func(offset int) string {
		items := make([]string, len(fields))
		for i, field := range fields {
			items[i] = formats[i](offset + field.Offset)
		}
		return pytext.Tuple(items)
	}
}

func (p *Printer) subarrayFormat(s sample) format {
	base, shape := s.dt.Base(), s.dt.Shape()
	for base.IsSubarray() {
		base, shape = base.Base(), append(shape, base.Shape()...)
	}
	strided := layout.Strided{Shape: shape, Strides: make([]int, len(shape))}
	layout.Order(nil).Fill(strided.Strides, shape, base.ItemSize())
	s.alone = false
	f, b := p.formatFor(s.part(base, strided.Offsets)), p.block(strided)
	return func(offset int) string { return b.list(f, 0, offset) }
}

// objectFormat marks a list, which would look like an axis.
func (p *Printer) objectFormat(s sample) format {
	return func(offset int) string {
		x := s.object(offset)
		text := govalue.Of(p.env).Repr(x)
		if fault.TypeName(x) == "list" {
			return "list(" + text + ")"
		}
		return text
	}
}

func boolFormat(s sample) format {
	if s.alone {
		return s.boolean
	}
	return func(offset int) string { return rightAlign(s.boolean(offset), len("False")) }
}

// aligned returns f with its results padded to the widest of the sample.
func aligned(s sample, f format) format {
	widest := 0
	for offset := range s.offsets {
		widest = max(widest, len(f(offset)))
	}
	return func(offset int) string { return rightAlign(f(offset), widest) }
}

func (p *Printer) integerFormat(s sample) format {
	plus := strings.TrimPrefix(p.Sign, "-")
	if plus == " " {
		for offset := range s.offsets {
			if s.integer(offset)[0] == '-' {
				plus = ""
			}
		}
	}
	return aligned(s, func(offset int) string {
		digits := s.integer(offset)
		if digits[0] == '-' {
			return digits
		}
		return plus + digits
	})
}

func (p *Printer) realFormat(s sample, sign string) format {
	if sign == "-" && p.imitates(oldest) && !s.alone {
		sign = " "
	}
	f := p.floatFormat(func(yield func(float64) bool) {
		for offset := range s.offsets {
			if !yield(s.float(offset)) {
				return
			}
		}
	}, s.bits(), sign)
	return func(offset int) string { return f.write(s.float(offset)) }
}

func (p *Printer) complexFormat(s sample) format {
	half := s.dt.ItemSize() / 2
	forReal, forImag := *p, *p
	if p.imitates(oldest) {
		forReal.FloatMode, forImag.FloatMode = "maxprec_equal", "maxprec"
	}
	re := forReal.realFormat(s.part(s.dt.Real(), only(0)), p.Sign)
	im := forImag.realFormat(s.part(s.dt.Real(), only(half)), "+")
	return func(offset int) string {
		padded := im(offset + half)
		digits := strings.TrimRight(padded, " ")
		return re(offset) + digits + "j" + padded[len(digits):]
	}
}

func timeFormat(s sample) format {
	return func(offset int) string {
		v := s.ticks(offset)
		if v != chrono.NaT && s.dt.Kind() == dtype.KindTimedelta {
			return s.integer(offset)
		}
		return "'" + chrono.Format(v, s.dt) + "'"
	}
}
