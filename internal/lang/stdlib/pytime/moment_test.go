package pytime

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/numjit/numjit/internal/base/fault"
)

func TestTheFoldChoosesBetweenTwoLocalTimes(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	time.Local = fault.Must(time.LoadLocation("Europe/Berlin"))
	for wall, want := range map[string][2]string{
		"2024-10-27 01:30:00": {"23:30", "23:30"}, "2024-10-27 02:30:00": {"00:30", "01:30"}, "2024-10-27 03:30:00": {"02:30", "02:30"},
		"2024-03-31 01:30:00": {"00:30", "00:30"}, "2024-03-31 02:30:00": {"01:30", "00:30"}, "2024-03-31 03:30:00": {"01:30", "01:30"},
	} {
		for fold := range want {
			instant := inLocalZone(fault.Must(time.Parse(time.DateTime, wall)), fold)
			if got := instant.UTC().Format("15:04"); got != want[fold] {
				t.Errorf("%s with fold %d is %s in UTC, want %s", wall, fold, got, want[fold])
			}
			if back := inZone(nil, Datetime, instant, nil); !back.local(nil).Equal(instant) {
				t.Errorf("%v comes back as %v", instant, back.local(nil))
			}
		}
	}
}
