package clock

import (
	"testing"
	"time"
)

func TestClocksMoveInSmallSteps(t *testing.T) {
	for name, read := range map[string]func() time.Duration{"monotonic": Monotonic, "wall": func() time.Duration { return time.Duration(Wall().UnixNano()) }} {
		smallest := time.Hour
		for range 100 {
			before := read()
			now := read()
			for now == before {
				now = read()
			}
			smallest = min(smallest, now-before)
		}
		if smallest > 100*time.Microsecond {
			t.Errorf("the smallest step of the %s clock is %v", name, smallest)
		}
	}
	if Wall().Sub(time.Now().Round(0)).Abs() > time.Minute {
		t.Errorf("the wall clock says %v", Wall())
	}
}
