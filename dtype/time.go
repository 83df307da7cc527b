package dtype

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/base/fault"
)

// A Unit is the unit of a datetime64 or timedelta64 type.
type Unit uint8

// The units, from the coarsest to the finest. Generic is a unit not yet chosen:
// it takes that of the other operand, or of the data.
const (
	Generic Unit = iota
	Year
	Month
	Week
	Day
	Hour
	Minute
	Second
	Millisecond
	Microsecond
	Nanosecond
	Picosecond
	Femtosecond
	Attosecond
)

var unitNames = [...]string{"generic", "Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns", "ps", "fs", "as"}

// subdivisions says how many of the next unit make up each one. Months have no
// fixed length, and count as 1.
var subdivisions = [...]uint64{1, 12, 1, 7, 24, 60, 60, 1000, 1000, 1000, 1000, 1000, 1000}

// String returns NumPy's code for u, such as "D" or "ms".
func (u Unit) String() string {
	if u > Attosecond {
		return "Unit(" + strconv.Itoa(int(u)) + ")"
	}
	return unitNames[u]
}

// Datetime64 returns the dtype of instants, counted in units since 1970.
func Datetime64(unit Unit) DType {
	return DType{&descr{kind: KindDatetime, num: NumDatetime}}.WithUnit(unit, 1)
}

// Timedelta64 returns the dtype of durations, counted in units.
func Timedelta64(unit Unit) DType {
	return DType{&descr{kind: KindTimedelta, num: NumTimedelta}}.WithUnit(unit, 1)
}

// Unit returns the tick of a datetime64 or timedelta64 type, like np.datetime_data:
// for "M8[15m]" it is Minute and 15. Other types give Generic and 0.
func (d DType) Unit() (unit Unit, count int) { return d.get().unit, d.get().count }

// WithUnit returns the datetime64 or timedelta64 type d with a tick of count units.
// It panics on any other type.
func (d DType) WithUnit(unit Unit, count int) DType {
	if !d.IsTime() || unit > Attosecond || count < 1 || count > math.MaxInt32 {
		fault.Raise(fault.Type, "invalid datetime unit [%d%v] for a dtype of kind '%v'", count, unit, d.Kind())
	}
	if unit == Generic {
		count = 1
	}
	p := d.p
	return intern(descr{kind: p.kind, num: p.num, size: 8, align: 8, unit: unit, count: count, swapped: p.swapped, foreign: p.swapped})
}

func isCalendar(u Unit) bool { return u == Year || u == Month }

// ticksIn returns the tick of d in a unit that is no coarser, or 0 on overflow. Next to
// a linear unit, a year or a month counts as a week, as it does in NumPy.
func (d *descr) ticksIn(unit Unit) uint64 {
	first, factor := d.unit, uint64(1)
	if isCalendar(first) && !isCalendar(unit) {
		first = Week
	}
	for u := first; u < unit; u++ {
		if factor > 1<<56/subdivisions[u] {
			return 0
		}
		factor *= subdivisions[u]
	}
	if hi, lo := bits.Mul64(factor, uint64(d.count)); hi == 0 && lo <= math.MaxInt64 {
		return lo
	}
	return 0
}

// timeCasting is the strictest mode for a cast between two time types of one kind.
func timeCasting(from, to *descr) Casting {
	crosses := isCalendar(from.unit) != isCalendar(to.unit)
	switch {
	case from.unit == to.unit && from.count == to.count,
		to.unit >= Second && from.unit > to.unit && to.ticksIn(from.unit) == uint64(from.count):
		return orderCasting(from, to)
	case from.unit == Generic:
		return Safe
	case to.unit == Generic, crosses && from.kind == KindTimedelta:
		return Unsafe
	case from.unit > to.unit:
		return SameKind
	}
	if n := from.ticksIn(to.unit); crosses || n != 0 && n < 1<<56 && n%uint64(to.count) == 0 {
		return Safe
	}
	return SameKind
}

// promoteTime finds the longest tick that divides those of a and b.
func promoteTime(a, b DType) (DType, error) {
	result := a.Native()
	if b.Kind() == KindDatetime {
		result = b.Native()
	}
	if a.p.unit > b.p.unit {
		a, b = b, a
	}
	if a.p.unit == Generic {
		return result.WithUnit(b.Unit()), nil
	}
	if result.Kind() == KindTimedelta && isCalendar(a.p.unit) != isCalendar(b.p.unit) {
		return DType{}, fault.New(fault.Type, "Cannot get a common metadata divisor for Numpy datetime metadata "+
			"%s and %s because they have incompatible nonlinear base time units.", a.unitSuffix(), b.unitSuffix())
	}
	x, y := a.p.ticksIn(b.p.unit), uint64(b.p.count)
	if x == 0 {
		return DType{}, fault.New(fault.Overflow, "Integer overflow getting a common metadata divisor for "+
			"NumPy datetime metadata %s and %s.", a.unitSuffix(), b.unitSuffix())
	}
	for y != 0 {
		x, y = y, x%y
	}
	return result.WithUnit(b.p.unit, int(x)), nil
}

func (d DType) unitSuffix() string {
	switch unit, count := d.Unit(); {
	case unit == Generic:
		return ""
	case count == 1:
		return "[" + unit.String() + "]"
	default:
		return "[" + strconv.Itoa(count) + unit.String() + "]"
	}
}

// parseTick gives d the tick that suffix spells, such as "[15m]" or "[s/10]".
func parseTick(d DType, suffix string) DType {
	if suffix == "" {
		return d
	}
	if len(suffix) < 3 || suffix[0] != '[' || suffix[len(suffix)-1] != ']' {
		fault.Raise(fault.Type, "Invalid datetime metadata string %q", suffix)
	}
	number := func(text string) int {
		n, err := strconv.ParseUint(text, 10, 31)
		if err != nil || n == 0 {
			fault.Raise(fault.Type, "Invalid datetime metadata string %q", suffix)
		}
		return int(n)
	}
	tick, divisor, divided := strings.Cut(suffix[1:len(suffix)-1], "/")
	name := strings.TrimLeft(tick, "0123456789")
	unit := slices.Index(unitNames[:], strings.Replace(name, "μ", "u", 1))
	if unit < 0 {
		fault.Raise(fault.Type, "Invalid datetime unit in metadata string %q", suffix)
	}
	count := 1
	if name != tick {
		count = number(strings.TrimSuffix(tick, name))
	}
	if divided && divisor != "1" {
		finer, n := divide(Unit(unit), number(divisor))
		return d.WithUnit(finer, count*n)
	}
	return d.WithUnit(Unit(unit), count)
}

// divide expresses one of so many parts of a unit in the first finer unit that can.
func divide(unit Unit, parts int) (finer Unit, count int) {
	nominal := [...][3]int{Year: {12, 52, 365}, Month: {4, 30, 720}}
	tries := 2
	if unit <= Day {
		tries = 3
	}
	for i := 0; unit != Generic && i < tries && unit+Unit(i) < Attosecond; i++ {
		finer = unit + Unit(i) + 1
		count = int((&descr{unit: unit, count: 1}).ticksIn(finer))
		if isCalendar(unit) {
			count = nominal[unit][i]
		}
		if count%parts == 0 {
			return finer, count / parts
		}
	}
	panic(fault.New(fault.Value, "divisor (%d) is not a multiple of a lower-unit in datetime metadata", parts))
}
