package ops

import (
	"math"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/engine/ops/expr"
	"github.com/numjit/numjit/internal/jit/ir"
)

// A timeLoop is a family of loops over dates and durations, one for each unit. Its
// signature has NumPy's letters: M and m for a datetime64 and a timedelta64 of the
// operands' common unit, q for int64, d for float64 and ? for bool.
type timeLoop struct {
	in, out string
	body    body
}

// timeLoops returns u's loops over dates and durations, in the order to try them.
func timeLoops(u *Ufunc) []timeLoop {
	either := func(out string, b body) []timeLoop {
		return []timeLoop{{"mmm"[:u.In], out[:1], b}, {"MMM"[:u.In], out[1:], b}}
	}
	switch u {
	case Add:
		sum := binary(timeSum)
		return []timeLoop{{"mm", "m", sum}, {"Mm", "M", sum}, {"mM", "M", sum}}
	case Subtract:
		difference := binary(func(x, y expr.V) expr.V { return timeSum(x, y.Neg()) })
		return []timeLoop{{"mm", "m", difference}, {"Mm", "M", difference}, {"MM", "m", difference}}
	case Multiply:
		return []timeLoop{{"mq", "m", binary(timeProduct)}, {"qm", "m", swapped(timeProduct)},
			{"md", "m", binary(timeScaled)}, {"dm", "m", swapped(timeScaled)}}
	case Divide:
		return []timeLoop{{"mq", "m", binary(timeShare)}, {"md", "m", binary(timeFraction)}, {"mm", "d", binary(timeRatio)}}
	case FloorDivide:
		return []timeLoop{{"mq", "m", binary(timeShare)}, {"md", "m", binary(timeFraction)}, {"mm", "q", quotient(timeDivmod)}}
	case Remainder:
		return []timeLoop{{"mm", "m", remainder(timeDivmod)}}
	case Divmod:
		return []timeLoop{{"mm", "qm", binaryPair(timeDivmod)}}
	case Negative, Positive, Absolute: // these wrap NaT, the least int64, onto itself
		return []timeLoop{{"m", "m", u.bodyFor(dtype.Int64)}}
	case Sign:
		return []timeLoop{{"m", "d", unary(func(x expr.V) expr.V { return isNaT(x).Select(math.NaN(), x.Max(-1).Min(1).To(ir.F64)) })}}
	case Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual:
		return either("??", unordered{u})
	case Minimum: // NaT is the least int64
		return either("mM", primitive(ir.Min))
	case Maximum:
		return either("mM", binary(timeMaximum))
	case Fmax:
		return either("mM", primitive(ir.Max))
	case Fmin:
		return either("mM", binary(func(x, y expr.V) expr.V { return x.Sub(1).Min(y.Sub(1)).Add(1) }))
	case Clip:
		return either("mM", ternary(func(x, low, high expr.V) expr.V { return timeMaximum(x, low).Min(high) }))
	case IsNaT, IsNaN:
		return either("??", unary(isNaT))
	case IsFinite:
		return either("??", unary(func(x expr.V) expr.V { return isNaT(x).Not() }))
	case IsInf:
		return either("??", always(false))
	}
	return nil
}

// resolveTime chooses u's loop when an operand or the requested dtype is a date or
// a duration. It returns nil if there is none. Resolve checks the casts.
func resolveTime(u *Ufunc, in []Operand, dt dtype.DType) *Loop {
	if u == Where {
		if dt.IsZero() {
			dt = commonType(in[1:])
		}
		return u.intern([]dtype.DType{dtype.Bool, dt, dt}, []dtype.DType{dt}, u.cost, u.all)
	}
	times := slices.DeleteFunc(slices.Clone(in), func(x Operand) bool { return !x.DType.IsTime() })
	if dt.IsTime() && (len(times) == 0 || chrono.UnitOf(dt) != dtype.Generic) {
		times = []Operand{{DType: dt}}
	}
	for _, l := range timeLoops(u) {
		if l.accepts(u, in) && (dt.IsZero() || timeLetter(l.out[0], dt).Kind() == dt.Kind()) {
			common := commonType(times)
			return u.intern(timeTypes(l.in, common), timeTypes(l.out, common), 2*u.cost, l.body)
		}
	}
	if dt.IsNumeric() && u.result != boolResult {
		return u.resolveNumeric(in, dt, dtype.Unsafe)
	}
	return nil
}

func (l timeLoop) accepts(u *Ufunc, in []Operand) bool {
	for i, x := range in {
		integer := classOf(x.DType) < floatClass
		var fits bool
		switch letter := l.in[i]; letter {
		case 'q':
			fits = integer && (u == Multiply || x.DType != dtype.Bool)
		case 'd':
			fits = classOf(x.DType) == floatClass
		default:
			// An integer counts ticks where durations are added or compared.
			counts := u == Add || u == Subtract || u.rule == comparison || u.Reorderable && u != Multiply || u == Clip
			fits = x.DType.Kind() == dtype.Kind(letter) || letter == 'm' && integer && counts
		}
		if !fits {
			return false
		}
	}
	return true
}

func timeTypes(letters string, common dtype.DType) []dtype.DType {
	types := make([]dtype.DType, len(letters))
	for i := range types {
		types[i] = timeLetter(letters[i], common)
	}
	return types
}

// timeLetter returns the dtype of a signature's letter, with the tick of common.
func timeLetter(letter byte, common dtype.DType) dtype.DType {
	unit, count := common.Unit()
	switch letter {
	case 'M':
		return dtype.Datetime64(unit).WithUnit(unit, max(count, 1))
	case 'm':
		return dtype.Timedelta64(unit).WithUnit(unit, max(count, 1))
	case 'q':
		return dtype.Int64
	case 'd':
		return dtype.Float64
	}
	return dtype.Bool
}

func isNaT(x expr.V) expr.V { return x.Eq(chrono.NaT) }

func eitherNaT(x, y expr.V) expr.V { return isNaT(x).Or(isNaT(y)) }

// checkedTime returns NaT where an operand was missing, and fails where the result
// has overflowed or would read as NaT.
func checkedTime(missing, result, overflow expr.V) expr.V {
	overflow.Or(isNaT(result)).And(missing.Not()).Fail(timeOverflow)
	return missing.Select(chrono.NaT, result)
}

func timeSum(x, y expr.V) expr.V {
	sum := x.Add(y)
	return checkedTime(eitherNaT(x, y), sum, sum.Xor(x).And(sum.Xor(y)).Lt(0))
}

func timeProduct(x, n expr.V) expr.V {
	low := x.Mul(n)
	return checkedTime(isNaT(x), low, x.Op(ir.MulHi, n).Ne(low.Shr(63)))
}

func swapped(f binary) binary { return func(x, y expr.V) expr.V { return f(y, x) } }

// timeScaled and timeFraction rely on a float out of range converting to NaT.
func timeScaled(x, y expr.V) expr.V {
	return isNaT(x).Select(x, x.To(ir.F64).Mul(y).To(ir.I64))
}

func timeFraction(x, y expr.V) expr.V {
	return isNaT(x).Select(x, x.To(ir.F64).Div(y).To(ir.I64))
}

func timeShare(x, n expr.V) expr.V { return isNaT(x).Or(n.Eq(0)).Select(chrono.NaT, x.Div(n)) }

func timeRatio(x, y expr.V) expr.V {
	return eitherNaT(x, y).Select(math.NaN(), x.To(ir.F64).Div(y.To(ir.F64)))
}

func timeDivmod(x, y expr.V) (q, r expr.V) {
	q, r = intDivmod(x, y)
	undefined := eitherNaT(x, y).Or(y.Eq(0))
	return undefined.Select(0, q), undefined.Select(chrono.NaT, r)
}

// timeMaximum takes one from each side, which makes NaT the greatest.
func timeMaximum(x, y expr.V) expr.V { return x.Sub(1).Max(y.Sub(1)).Add(1) }

// unordered is a comparison in which NaT behaves as a NaN does.
type unordered struct{ comparison *Ufunc }

func (c unordered) emit(e Emitter, x []Val) []Val {
	holds := e.re(c.comparison.bodyFor(dtype.Int64).emit(e, x)[0])
	missing := eitherNaT(e.re(x[0]), e.re(x[1]))
	if c.comparison == NotEqual {
		return reals(holds.Or(missing))
	}
	return reals(holds.And(missing.Not()))
}
