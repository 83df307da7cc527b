package ops

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// castTime is Cast where v or its target is a date or a duration. It gives what
// chrono.Convert does.
func (e Emitter) castTime(v Val, to dtype.DType) Val {
	from, x := v.DType, e.re(v)
	if from.IsTime() {
		v.DType = dtype.Int64
	}
	switch {
	case !to.IsTime():
		return e.Cast(v, to)
	case from.Kind() != to.Kind():
		return Val{DType: to, Re: e.Cast(v, dtype.Int64).Re}
	case chrono.ByCalendar(from, to):
		chrono.Factor(from, to) // refuses a unit so fine that a month would wrap around
		return Val{DType: to, Re: isNaT(x).Select(x, e.byCalendar(x, from, to)).Ref}
	}
	num, den := chrono.Factor(from, to)
	if limit := int(math.MaxInt64 / num); num > 1 {
		x.Abs().Gt(limit).Fail(unitOverflow) // NaT is its own absolute value
	}
	return Val{DType: to, Re: isNaT(x).Select(x, e.floorDiv(x.Mul(int(num)), den)).Ref}
}

// floorDiv divides an I64 by a positive constant, without a division.
func (e Emitter) floorDiv(x expr.V, d int64) expr.V {
	if d == 1 {
		return x
	}
	operand := Operand{DType: dtype.Int64}
	l, extra := fixedDivisor(FloorDivide.Resolve([]Operand{operand, operand}, dtype.DType{}, dtype.No), unsafe.Pointer(&d))
	args := []Val{{DType: dtype.Int64, Re: x.Ref}}
	for i, word := range extra {
		args = append(args, Val{DType: l.In[1+i], Re: e.Bits(PartType(l.In[1+i]), word)})
	}
	return e.re(e.Apply(l, args...)[0])
}

// byCalendar converts a date between years or months and a unit of fixed length.
func (e Emitter) byCalendar(x expr.V, from, to dtype.DType) expr.V {
	source, m := from.Unit()
	target, n := to.Unit()
	x = x.Mul(m)
	if chrono.IsCalendar(source) {
		x = e.rescale(e.firstDay(e.rescale(x, source, dtype.Month)), dtype.Day, target)
	} else {
		x = e.rescale(e.monthOf(e.rescale(x, source, dtype.Day)), dtype.Month, target)
	}
	return e.floorDiv(x, int64(n))
}

// rescale converts between commensurable units, and wraps on overflow.
func (e Emitter) rescale(x expr.V, from, to dtype.Unit) expr.V {
	switch {
	case chrono.Span(min(from, to), max(from, to)) == 0:
		return e.rescale(e.rescale(x, from, dtype.Second), dtype.Second, to)
	case from < to:
		return x.Mul(int(chrono.Span(from, to)))
	}
	return e.floorDiv(x, chrono.Span(to, from))
}

// monthShift is the number of months from March of the year 0 to the epoch.
const monthShift = 1970*12 - 2

// firstDay returns the day on which a month begins, both counted from the epoch.
func (e Emitter) firstDay(months expr.V) expr.V {
	months = months.Add(monthShift)
	year := e.floorDiv(months, 12)
	century := e.floorDiv(year, 100)
	inYear := months.Sub(year.Mul(12)).Mul(979).Add(15).Shr(5) // (153*month + 2) / 5
	return year.Mul(365).Add(year.Shr(2)).Sub(century).Add(century.Shr(2)).Add(inYear).Sub(chrono.EpochShift)
}

// monthOf returns the month in which a day lies, both counted from the epoch.
// Within an era, the sums fit 32 bits, where vectors multiply faster.
func (e Emitter) monthOf(days expr.V) expr.V {
	era := e.floorDiv(days, chrono.DaysPerEra)
	day := days.Sub(era.Mul(chrono.DaysPerEra)).To(ir.U32).Add(chrono.EpochShift)
	quarters := day.Shl(2).Add(3)
	century := smallQuotient(quarters, chrono.DaysPerEra)
	quarters = quarters.Sub(century.Mul(chrono.DaysPerEra)).Or(3)
	year := smallQuotient(quarters, 1461)
	month := smallQuotient(quarters.Sub(year.Mul(1461)).Shr(2).Mul(5).Add(2), 153)
	return era.Mul(400 * 12).Add(century.Mul(100).Add(year).Mul(12).Add(month).To(ir.I64)).Sub(monthShift)
}

// smallQuotient divides a U32 below 2^31 by a constant that is no power of two.
func smallQuotient(x expr.V, d uint64) expr.V {
	shift := bits.Len64(d) - 1
	return x.Op(ir.MulHi, 1<<(32+shift)/d+1).Shr(shift)
}
