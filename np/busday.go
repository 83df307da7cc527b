package np

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/chrono"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// WithWeekMask names the working days: "1111100" from Monday on, which is the
// default, "Mon Tue Wed", or seven bools.
func WithWeekMask(mask any) Option { return keyword("weekmask", mask) }

// WithHolidays gives the dates that are no business days.
func WithHolidays(dates any) Option { return keyword("holidays", dates) }

// WithBusdayCal gives a prepared calendar in place of WithWeekMask and WithHolidays.
func WithBusdayCal(calendar *BusdayCalendar) Option {
	return keyword("busdaycal", calendar)
}

// WithRoll says what BusdayOffset does with a date that is no business day:
// "raise", which is the default, "nat", "forward" or "following", "backward" or
// "preceding", and "modifiedfollowing" and "modifiedpreceding", which stay in the month.
func WithRoll(roll string) Option { return keyword("roll", roll) }

// A BusdayCalendar is a week mask and holidays, prepared for many calls. It is immutable.
type BusdayCalendar struct{ days *chrono.Calendar }

// NewBusdayCalendar returns the calendar that WithWeekMask and WithHolidays describe.
func NewBusdayCalendar(opts ...Option) *BusdayCalendar {
	c := begin("busdaycalendar", opts, "weekmask", "holidays")
	days := calendarOf(&c)
	c.Env.Reserve(8 * cap(days.Holidays))
	c.Env.Track(unsafe.Pointer(days), 8*cap(days.Holidays))
	return &BusdayCalendar{days}
}

// WeekMask returns a copy of the seven bools that say which days are worked, from Monday on.
func (b *BusdayCalendar) WeekMask() *Array { return convert(&call{}, b.days.Mask[:], dtype.Bool) }

// Holidays returns a sorted copy of the holidays that fall on working days.
func (b *BusdayCalendar) Holidays() *Array { return convert(&call{}, b.days.Holidays, dateType()) }

func dateType() dtype.DType { return dtype.Datetime64(dtype.Day) }

func calendarOf(c *call) *chrono.Calendar {
	if c.Has("busdaycal") {
		prepared, _ := c.Any("busdaycal").(*BusdayCalendar)
		if prepared == nil || prepared.days == nil {
			c.Fail(fault.Type, "busdaycal must be a business day calendar")
		}
		if c.Has("weekmask") || c.Has("holidays") {
			c.Fail(fault.Value, "cannot take both a busdaycal and a weekmask or holidays")
		}
		return prepared.days
	}
	var holidays []int64
	if c.Has("holidays") {
		days := safely(c, c.Any("holidays"), dateType(), fault.Value)
		if days.NDim() != 1 {
			c.Fail(fault.Value, "holidays must be a one-dimensional array")
		}
		holidays = core.Elements[int64](days.core())
	}
	return chrono.NewCalendar(weekMaskOf(c), holidays)
}

func weekMaskOf(c *call) (mask chrono.WeekMask) {
	switch given := c.Any("weekmask").(type) {
	case nil:
		return chrono.Weekdays
	case string:
		return fault.Must(chrono.ParseWeekMask(given))
	case core.Bytes:
		return fault.Must(chrono.ParseWeekMask(string(given)))
	}
	flags := core.Elements[int](c.dense(c.Any("weekmask"), dtype.Int64).core())
	if len(flags) != len(mask) || slices.Min(flags) < 0 || slices.Max(flags) > 1 {
		c.Fail(fault.Value, "a weekmask must have seven entries, each 0 or 1")
	}
	for i, flag := range flags {
		mask[i] = flag == 1
	}
	return mask
}

// safely converts x to dt. An array with axes must cast safely, or it is a failure of the given kind.
func safely(c *call, x any, dt dtype.DType, kind *fault.Kind) *Array {
	if a, ok := x.(*Array); ok && a.NDim() > 0 && !dtype.CanCast(a.DType(), dt, dtype.Safe) {
		c.Fail(kind, "cannot cast %v to %v according to the rule 'safe'", a.DType(), dt)
	}
	return c.dense(x, dt)
}

// IsBusday reports which dates are business days. Like the other business day
// functions, it takes WithWeekMask and WithHolidays, or WithBusdayCal, and Out.
func IsBusday(dates any, opts ...Option) *Array {
	c := begin("is_busday", opts, "weekmask", "holidays", "busdaycal", "out")
	calendar := calendarOf(&c)
	result := c.mapElements(dtype.Bool, func(at []unsafe.Pointer) {
		*(*bool)(at[0]) = calendar.IsBusinessDay(ticksAt(at[1]))
	}, safely(&c, dates, dateType(), fault.Cast))
	return c.deliver(result, dtype.Safe)
}

// BusdayCount counts the business days from start, which is included, to end,
// which is not. The count is negative where end comes first. It fails for NaT, and takes
// the options of IsBusday.
func BusdayCount(start, end any, opts ...Option) *Array {
	c := begin("busday_count", opts, "weekmask", "holidays", "busdaycal", "out")
	calendar := calendarOf(&c)
	result := c.mapElements(dtype.Int64, func(at []unsafe.Pointer) {
		*(*int64)(at[0]) = calendar.Count(ticksAt(at[1]), ticksAt(at[2]))
	}, safely(&c, start, dateType(), fault.Cast), safely(&c, end, dateType(), fault.Cast))
	return c.deliver(result, dtype.Safe)
}

// BusdayOffset moves dates by numbers of business days. It fails for a date that is
// no business day, unless WithRoll says what to do with it. Its other options are IsBusday's.
func BusdayOffset(dates, offsets any, opts ...Option) *Array {
	c := begin("busday_offset", opts, "roll", "weekmask", "holidays", "busdaycal", "out")
	calendar, roll := calendarOf(&c), fault.Must(chrono.ParseRoll(c.String("roll", "raise")))
	result := c.mapElements(dateType(), func(at []unsafe.Pointer) {
		*(*int64)(at[0]) = calendar.Offset(ticksAt(at[1]), ticksAt(at[2]), roll)
	}, safely(&c, dates, dateType(), fault.Cast), safely(&c, offsets, dtype.Int64, fault.Cast))
	return c.deliver(result, dtype.Safe)
}
