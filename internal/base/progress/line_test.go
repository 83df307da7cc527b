package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALineWaitsAMomentAndIsErased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		line := NewLine(&terminal)
		line.Draw("stage 1", 0, 4)
		if line.Erase(); terminal.Len() > 0 {
			t.Errorf("brief work draws %q", &terminal)
		}
		time.Sleep(2 * time.Second)
		line.Draw("stage 1", 1, 4)
		line.Draw("stage 1", 2, 4)
		if line.Erase(); terminal.String() != clearLine+"stage 1 "+gauge(0.25)+"  25% of 4, 2 s, 6 s left"+clearLine {
			t.Errorf("%q", &terminal)
		}
	})
}
