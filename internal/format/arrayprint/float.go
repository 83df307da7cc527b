package arrayprint

import (
	"iter"
	"math"
	"strings"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/format/pytext"
)

// A floatFormat writes floats with their points in one column.
type floatFormat struct {
	pytext.Options
	bits       int
	scientific bool
	nan, inf   string
}

// floatFormat finds the notation and the widths that suit all the values.
func (p *Printer) floatFormat(values iter.Seq[float64], bits int, sign string) *floatFormat {
	f := &floatFormat{pytext.Shortest(pytext.KeepPoint), bits, p.needsExponent(values, bits), p.NaN, p.Inf}
	f.Sign = sign == "+"
	if p.FloatMode != "unique" {
		f.Precision = p.Precision
	}
	if p.FloatMode == "fixed" || f.scientific && p.imitates(oldest) {
		f.Exact, f.Trim = true, pytext.KeepZeros
	}
	var whole, fraction, exponent int
	var negative, nonFinite, negativeInf bool
	for v := range values {
		if !arith.IsFinite(v) {
			nonFinite, negativeInf = true, negativeInf || v < 0
			continue
		}
		mantissa, exp, _ := strings.Cut(f.write(v), "e")
		point := strings.IndexByte(mantissa, '.')
		if p.imitates(oldest) { // a column for the sign, always
			whole = max(whole, 1+len(strings.TrimLeft(mantissa[:point], "+-")), 3*arith.OneIf(f.scientific))
		}
		whole, fraction, exponent = max(whole, point), max(fraction, len(mantissa)-point-1), max(exponent, len(exp))
		negative = negative || math.Signbit(v)
	}
	f.PadLeft, f.PadRight, f.MinDigits = whole, fraction, 0
	if f.scientific || p.FloatMode == "maxprec_equal" {
		f.Precision, f.MinDigits, f.Trim = fraction, fraction, pytext.KeepZeros
	}
	if f.scientific {
		f.ExpDigits, f.PadRight = exponent-1, fraction+len("e")+exponent
	}
	if sign == " " && !negative && !p.imitates(oldest) {
		f.PadLeft++
	}
	if nonFinite {
		infWidth := width(f.inf)
		if sign != "-" || negativeInf {
			infWidth++
		}
		f.PadLeft = max(f.PadLeft, max(width(f.nan), infWidth)-f.PadRight-1)
	}
	return f
}

// needsExponent reports whether the values are too large, too small or too far
// apart for positional notation. Like NumPy, it decides in their own precision.
func (p *Printer) needsExponent(values iter.Seq[float64], bits int) bool {
	least, most := math.Inf(1), 0.0
	for v := range values {
		if v != 0 && arith.IsFinite(v) {
			least, most = min(least, math.Abs(v)), max(most, math.Abs(v))
		}
	}
	large := 1e8
	if !p.imitates("2.2") {
		large = min(large, pytext.PositionalLimit(bits))
	}
	return most >= large || !p.Suppress && (least < pytext.Narrow(1e-4, bits) || pytext.Narrow(most/least, bits) > 1000)
}

func (f *floatFormat) write(v float64) string {
	switch {
	case !arith.IsFinite(v):
		return rightAlign(f.nonFinite(v), f.PadLeft+1+f.PadRight)
	case f.scientific:
		return f.Scientific(v, f.bits)
	}
	return f.Positional(v, f.bits)
}

func (f *floatFormat) nonFinite(v float64) string {
	name := f.inf
	if math.IsNaN(v) {
		name = f.nan
	}
	switch {
	case v < 0:
		return "-" + name
	case f.Sign:
		return "+" + name
	}
	return name
}
