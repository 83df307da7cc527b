package pytime

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// Timedelta is datetime.timedelta.
var Timedelta = &value.Type{Name: "timedelta", Module: "datetime"}

// A Delta is a timedelta. Only Days may be negative, and Micros is less than a day.
type Delta struct{ Days, Micros int }

// Type implements value.Object.
func (Delta) Type() *value.Type { return Timedelta }

const (
	million   = 1_000_000
	dayMicros = 86400 * million
	mostDays  = 999_999_999
)

// NewDelta returns the sum of so many days and microseconds.
func NewDelta(days, micros int) Delta {
	if days, micros = days+micros/dayMicros, micros%dayMicros; micros < 0 {
		days, micros = days-1, micros+dayMicros
	}
	if days < -mostDays || days > mostDays {
		value.Raise(value.OverflowError, "days=%d; must have magnitude <= %d", days, mostDays)
	}
	return Delta{days, micros}
}

// Total returns the microseconds of d, which may be too many for an int.
func (d Delta) Total(r *value.Run) any {
	return value.Binary(r, value.Add, value.Binary(r, value.Mul, d.Days, dayMicros), d.Micros)
}

// Duration is exact up to 292 years.
func (d Delta) Duration() time.Duration {
	return time.Duration(d.Days*dayMicros+d.Micros) * time.Microsecond
}

func (d Delta) negated() Delta { return NewDelta(-d.Days, -d.Micros) }

func (d Delta) compare(e Delta) int {
	return cmp.Or(cmp.Compare(d.Days, e.Days), cmp.Compare(d.Micros, e.Micros))
}

func fromTotal(r *value.Run, micros any) Delta {
	parts := value.Binary(r, value.DivMod, micros, dayMicros).(value.Tuple)
	return NewDelta(value.Int(parts[0]), value.Int(parts[1]))
}

// exact returns a real number as a fraction.
func exact(r *value.Run, x any) *big.Rat {
	if n, ok := value.AsIndex(x); ok {
		return new(big.Rat).SetInt(value.ToBig(n))
	}
	f := value.Float(r, x)
	value.Truncate(f) // raises for NaN and the infinities
	return new(big.Rat).SetFloat64(f)
}

// rounded takes a tie to the even microsecond.
func rounded(r *value.Run, micros *big.Rat) Delta {
	whole, rest := new(big.Int).DivMod(micros.Num(), micros.Denom(), new(big.Int))
	if order := rest.Lsh(rest, 1).Cmp(micros.Denom()); order > 0 || order == 0 && whole.Bit(0) == 1 {
		whole.Add(whole, big.NewInt(1))
	}
	return fromTotal(r, value.FromBig(whole))
}

func newTimedelta(r *value.Run, a []any) any {
	var fractions *big.Rat
	sum := 0
	for i, unit := range [...]int{dayMicros, million, 1, 1000, 60 * million, 3600 * million, 7 * dayMicros} {
		if n, ok := value.OrElse(a[i], 0).(int); ok && max(n, -n) < math.MaxInt/8/unit && n != math.MinInt {
			sum += n * unit
			continue
		}
		part := exact(r, a[i])
		fractions = part.Add(part.Mul(part, big.NewRat(int64(unit), 1)), cmp.Or(fractions, new(big.Rat)))
	}
	if fractions == nil {
		return NewDelta(0, sum)
	}
	return rounded(r, fractions.Add(fractions, big.NewRat(int64(sum), 1)))
}

func defineTimedelta() {
	Timedelta.New = bind.New("timedelta(days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)", newTimedelta)
	Timedelta.Slots = value.Slots{
		Repr:   func(_ *value.Run, x any) string { return x.(Delta).repr() },
		Str:    func(_ *value.Run, x any) string { return x.(Delta).String() },
		Truth:  func(_ *value.Run, x any) bool { return x != Delta{} },
		Key:    func(_ *value.Run, x any) any { return value.Tuple{Timedelta, x.(Delta).Days, x.(Delta).Micros} },
		Binary: operate,
		Unary: func(_ *value.Run, op value.Op, x any) (any, bool) {
			if op &^= value.Temp; op == value.Neg || op == value.Abs && x.(Delta).Days < 0 {
				return x.(Delta).negated(), true
			}
			return x, op != value.Invert
		},
	}
	Timedelta.Extend(func() value.Members {
		return bind.With(value.Members{
			"days":         bind.Getter(func(d Delta) int { return d.Days }),
			"seconds":      bind.Getter(func(d Delta) int { return d.Micros / million }),
			"microseconds": bind.Getter(func(d Delta) int { return d.Micros % million }),
			"min":          Delta{-mostDays, 0}, "max": Delta{mostDays, dayMicros - 1}, "resolution": Delta{0, 1},
		},
			bind.Method("total_seconds()", func(r *value.Run, d Delta, _ []any) any { return value.Binary(r, value.Div, d.Total(r), million) }),
			bind.Method("__reduce__()", func(_ *value.Run, d Delta, _ []any) any {
				return value.Tuple{Timedelta, value.Tuple{d.Days, d.Micros / million, d.Micros % million}}
			}),
		)
	})
}

func (d Delta) repr() string {
	var given []string
	for i, n := range [...]int{d.Days, d.Micros / million, d.Micros % million} {
		if n != 0 {
			given = append(given, fmt.Sprintf("%s=%d", [...]string{"days", "seconds", "microseconds"}[i], n))
		}
	}
	return "datetime.timedelta(" + cmp.Or(strings.Join(given, ", "), "0") + ")"
}

func (d Delta) String() string {
	seconds := d.Micros / million
	text := fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	if d.Micros%million != 0 {
		text += fmt.Sprintf(".%06d", d.Micros%million)
	}
	switch d.Days {
	case 0:
		return text
	case 1, -1:
		return fmt.Sprintf("%d day, %s", d.Days, text)
	}
	return fmt.Sprintf("%d days, %s", d.Days, text)
}

// WithNumPy applies an operator if either operand is one of NumPy's times. The package that binds those sets it.
var WithNumPy func(r *value.Run, op value.Op, x, y any) (any, bool)

// operate is the binary operators of all the types of datetime.
func operate(r *value.Run, op value.Op, x, y any) (any, bool) {
	if result, ok := WithNumPy(r, op, x, y); ok {
		return result, true
	}
	op &^= value.Temp
	if _, first := x.(Delta); op == value.Add && first || op == value.Mul && !first {
		x, y = y, x
	}
	switch a := x.(type) {
	case *Moment:
		return a.operate(r, op, y)
	case Delta:
		if b, ok := y.(Delta); ok {
			return a.operate(r, op, b)
		} else if _, isComplex := y.(complex128); !isComplex && value.IsNumber(y) {
			return a.scale(r, op, y)
		}
	}
	return nil, false
}

func (d Delta) operate(r *value.Run, op value.Op, e Delta) (any, bool) {
	switch op {
	case value.Add:
		return NewDelta(d.Days+e.Days, d.Micros+e.Micros), true
	case value.Sub:
		return NewDelta(d.Days-e.Days, d.Micros-e.Micros), true
	case value.Div, value.FloorDiv:
		return value.Binary(r, op, d.Total(r), e.Total(r)), true
	case value.Mod:
		return fromTotal(r, value.Binary(r, op, d.Total(r), e.Total(r))), true
	case value.DivMod:
		return value.Tuple{value.Binary(r, value.FloorDiv, d, e), value.Binary(r, value.Mod, d, e)}, true
	}
	return op.IsComparison() && value.Compared(op, d.compare(e), 0), op.IsComparison()
}

func (d Delta) scale(r *value.Run, op value.Op, number any) (any, bool) {
	switch total := d.Total(r); {
	case value.IsInt(number) && (op == value.Mul || op == value.FloorDiv):
		return fromTotal(r, value.Binary(r, op, total, number)), true
	case op == value.Mul:
		return rounded(r, new(big.Rat).Mul(exact(r, total), exact(r, number))), true
	case op == value.Div:
		value.Binary(r, op, 1, number) // raises for zero
		return rounded(r, new(big.Rat).Quo(exact(r, total), exact(r, number))), true
	}
	return nil, false
}
