package chart

import (
	"math"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
)

func TestTicks(t *testing.T) {
	for want, a := range map[string]axis{
		"0.0 0.2 0.4 0.6":         newAxis(0, 0.7, 0, dtype.Float64),
		"0 1 2":                   newAxis(0, 2, 0, dtype.Int8),
		"6 7 8":                   newAxis(7, 7, 0, dtype.Int8),
		"-1e+308 0 1e+308":        newAxis(-math.MaxFloat64, math.MaxFloat64, 0.04, dtype.Float64),
		"0 2e-09 4e-09":           newAxis(0, 5.5e-9, 0, dtype.Float32),
		"1970-02 1970-03 1970-04": newAxis(10, 100, 0, dtype.Datetime64(dtype.Day)),
	} {
		var labels []string
		for _, tick := range a.ticks(5) {
			labels = append(labels, tick.Label)
			if !(tick.Value >= 0 && tick.Value <= 1) {
				t.Errorf("%s lies at %v", tick.Label, tick.Value)
			}
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
