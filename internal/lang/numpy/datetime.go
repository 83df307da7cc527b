package numpy

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/np"
)

var busdayCalendar = bind.Class[*np.BusdayCalendar]("numpy", "busdaycalendar")

func defineDatetime() {
	const calendar = "weekmask='1111100', holidays=None, busdaycal=None, out=None)"
	bind.Functions(numpy, func() []row {
		return []row{
			{"datetime_as_string(arr, unit=None, timezone='naive', casting='same_kind')", np.DatetimeAsString},
			{"datetime_data(dtype, /)", datetimeData},
			{"is_busday(dates, " + calendar, np.IsBusday},
			{"busday_count(begindates, enddates, " + calendar, np.BusdayCount},
			{"busday_offset(dates, offsets, roll='raise', " + calendar, np.BusdayOffset},
		}
	})
	bind.Constructor(busdayCalendar, row{"busdaycalendar(weekmask='1111100', holidays=None)", np.NewBusdayCalendar})
	bind.Properties(busdayCalendar, func() []row {
		return []row{{"weekmask", (*np.BusdayCalendar).WeekMask}, {"holidays", (*np.BusdayCalendar).Holidays}}
	})
}

func datetimeData(dt dtype.DType) (string, int) {
	if !dt.IsTime() {
		fault.Raise(fault.Type, "cannot get datetime metadata from the type %v", dt)
	}
	unit, count := dt.Unit()
	return unit.String(), count
}
