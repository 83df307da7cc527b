package chart

import (
	"math"
	"slices"

	"github.com/numjit/numjit/internal/base/arith"
)

// Sample returns the value of a mesh at each of width × height pixels, and NaN outside it. xy
// holds the nodes in pixels, row by row. z has a value for each node, between which it is
// interpolated, or else one for each cell.
func Sample(xy, z []float64, columns, width, height int, poll func()) []float64 {
	out := slices.Repeat([]float64{math.NaN()}, width*height)
	rows := len(xy) / 2 / columns
	for i := range rows - 1 {
		poll()
		for j := range columns - 1 {
			k := i*columns + j
			var corners [4][3]float64
			var middle [3]float64
			for n, node := range [4]int{k, k + 1, k + columns + 1, k + columns} {
				at := k - i
				if len(z) == rows*columns {
					at = node
				}
				corners[n] = [3]float64{xy[2*node], xy[2*node+1], z[at]}
				for d, v := range corners[n] {
					middle[d] += v / 4
				}
			}
			for n := range corners {
				sampleTriangle(out, width, height, corners[n], corners[(n+1)%4], middle)
			}
		}
	}
	return out
}

func sampleTriangle(out []float64, width, height int, a, b, c [3]float64) {
	const slack = 1e-9 // so that no pixel falls between two triangles
	area := (b[0]-a[0])*(c[1]-a[1]) - (c[0]-a[0])*(b[1]-a[1])
	if area == 0 || !arith.IsFinite(area) {
		return
	}
	span := func(d, n int) (int, int) {
		within := func(v float64) int { return int(min(max(v, 0), float64(n))) }
		return within(min(a[d], b[d], c[d])), within(max(a[d], b[d], c[d]) + 1)
	}
	left, right := span(0, width)
	bottom, top := span(1, height)
	for y := bottom; y < top; y++ {
		for x := left; x < right; x++ {
			dx, dy := float64(x)+0.5-a[0], float64(y)+0.5-a[1]
			u, v := (dx*(c[1]-a[1])-dy*(c[0]-a[0]))/area, (dy*(b[0]-a[0])-dx*(b[1]-a[1]))/area
			if u >= -slack && v >= -slack && u+v <= 1+slack {
				out[y*width+x] = a[2] + u*(b[2]-a[2]) + v*(c[2]-a[2])
			}
		}
	}
}
