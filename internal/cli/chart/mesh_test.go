package chart

import (
	"math"
	"testing"
)

func TestTheMiddleDecidesASaddle(t *testing.T) {
	saddle := Mesh{XY: []float64{0, 0, 1, 0, 0, 1, 1, 1}, Z: []float64{1, 0, 0, 1}, Columns: 2}
	for i, lines := range saddle.Isolines([]float64{0.25, 0.75}, func() {}) {
		if len(lines) != 2 {
			t.Fatalf("level %d has the lines %v", i, lines)
		}
		for _, line := range lines { // each cuts off a corner by a quarter of a side
			if len(line) != 4 || math.Abs(line[0]-line[2]) != 0.25 || math.Abs(line[1]-line[3]) != 0.25 {
				t.Errorf("level %d has the line %v", i, line)
			}
		}
	}
}
