package chart

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/cli/numbers"
)

// An axis maps values to the interval from 0 to 1.
type axis struct {
	low, high float64     // multiplied by scale, so that their difference is finite
	scale     float64     // a power of two
	dtype     dtype.DType // which says how ticks are placed and written
}

// newAxis covers low to high, and the share pad of that on each side. A range that is
// empty, or too narrow for ticks, is widened.
func newAxis(low, high, pad float64, dt dtype.DType) axis {
	if low > high {
		low, high = 0, 1
	}
	a := axis{scale: numbers.Scale(low, high), dtype: dt}
	low, high = low*a.scale, high*a.scale
	size := max(-low, high)
	extra := max(pad*(high-low), size*0x1p-44-(high-low))
	if low == high {
		extra = size / 10
		if size == 0 || !dt.IsInexact() {
			extra = max(a.scale, size*0x1p-44)
		}
	}
	a.low, a.high = low-extra, high+extra
	return a
}

func (a axis) place(v float64) float64 { return (v*a.scale - a.low) / (a.high - a.low) }

// ticks returns up to about n round values.
func (a axis) ticks(n int) plot.ConstantTicks {
	low, high := max(a.low/a.scale, -math.MaxFloat64), min(a.high/a.scale, math.MaxFloat64)
	if a.dtype.Kind() == dtype.KindDatetime && max(-low, high) < 0x1.cp62 {
		return a.dateTicks(low, high, n)
	}
	var ticks plot.ConstantTicks
	values, exponent := roundValues(low, high, max(n, 2), !a.dtype.IsInexact())
	for _, v := range values {
		ticks = append(ticks, plot.Tick{Value: a.place(v), Label: tickLabel(v, exponent, max(-low, high))})
	}
	return ticks
}

// roundValues returns the multiples of 1, 2 or 5 times 10^exponent from low to high.
func roundValues(low, high float64, n int, whole bool) (values []float64, exponent int) {
	least := max(high/float64(n)-low/float64(n), 1e-322)
	if whole {
		least = max(least, 1)
	}
	decimal := func(digits int64) float64 {
		v, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, exponent), 64) // exact, as a product is not
		return v
	}
	exponent = int(math.Floor(math.Log2(least) / math.Log2(10)))
	digit := int64(1)
	for decimal(digit) < least {
		if digit = digit * 5 / 2; digit > 5 {
			digit, exponent = 1, exponent+1
		}
	}
	first := int64(math.Floor(low / decimal(digit)))
	for i := range int64(n) + 3 {
		if v := decimal((first + i) * digit); low <= v && v <= high {
			values = append(values, v)
		}
	}
	return values, exponent
}

func tickLabel(v float64, exponent int, largest float64) string {
	if v != 0 && (largest >= 1e7 && exponent > 3 || largest < 1e-4) {
		return strconv.FormatFloat(v, 'e', -1, 64)
	}
	if v == 0 && exponent < -4 {
		return "0"
	}
	return strconv.FormatFloat(v, 'f', max(-exponent, 0), 64)
}

// dateTicks marks years, months, days or whatever is the coarsest unit that fits twice.
// n is how many labels of about ten characters there is room for.
func (a axis) dateTicks(low, high float64, n int) (ticks plot.ConstantTicks) {
	own := chrono.UnitOf(a.dtype)
	for unit := dtype.Year; unit <= own && len(ticks) < 2; unit++ {
		overflows := own > dtype.Nanosecond && unit < own-3
		if overflows || unit == dtype.Week && own != unit {
			continue
		}
		coarse := dtype.Datetime64(unit)
		first := chrono.Convert(int64(math.Ceil(low))-1, a.dtype, coarse) + 1
		last := chrono.Convert(int64(math.Floor(high)), a.dtype, coarse)
		room := max(n*12/max(len(chrono.Format(first, coarse))+2, 12), 2)
		step := dateStep(unit, last/int64(room)-first/int64(room)+1)
		ticks = nil
		for t := first + (step-first%step)%step; first <= t && t <= last; t += step {
			place := a.place(float64(chrono.Convert(t, coarse, a.dtype)))
			ticks = append(ticks, plot.Tick{Value: place, Label: chrono.Format(t, coarse)})
		}
	}
	return ticks
}

// dateStep rounds a count of units up to one that a calendar or a clock would mark.
func dateStep(unit dtype.Unit, least int64) int64 {
	steps := []int64{1, 2, 5}
	switch unit {
	case dtype.Month, dtype.Hour:
		steps = []int64{1, 2, 3, 6, 12, 24}
	case dtype.Minute, dtype.Second:
		steps = []int64{1, 2, 5, 10, 15, 30, 60}
	}
	for power := int64(1); ; power *= 10 {
		for _, step := range steps {
			if step*power >= least {
				return step * power
			}
		}
	}
}
