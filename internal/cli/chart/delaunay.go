package chart

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A triangle is three points, with the circle through them.
type triangle struct {
	corners      [3]int
	x, y, radius float64
}

func triangleOf(points []point, corners [3]int) triangle {
	a, b, c := points[corners[0]], points[corners[1]], points[corners[2]]
	bx, by, cx, cy := b.x-a.x, b.y-a.y, c.x-a.x, c.y-a.y
	area, bb, cc := 2*(bx*cy-by*cx), bx*bx+by*by, cx*cx+cy*cy
	x, y := (cy*bb-by*cc)/area, (bx*cc-cx*bb)/area
	if area < 0 {
		corners[1], corners[2] = corners[2], corners[1]
	}
	return triangle{corners, a.x + x, a.y + y, math.Hypot(x, y)}
}

// scattered returns the distinct points from left to right, scaled to the unit square. Each is
// moved a little, so that no four lie on one circle, as those of a grid do.
func scattered(xy []float64) (points []point) {
	size, jitter := 0.0, rand.New(rand.NewPCG(1, 2))
	for i := 0; i < len(xy); i += 2 {
		points = append(points, point{i / 2, xy[i] - xy[0], xy[i+1] - xy[1]})
		size = max(size, math.Abs(xy[i]-xy[0]), math.Abs(xy[i+1]-xy[1]))
	}
	order := func(a, b point) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(a.y, b.y)) }
	for i, p := range points {
		points[i].x, points[i].y = math.Round(p.x/size*0x1p30)/0x1p30, math.Round(p.y/size*0x1p30)/0x1p30
	}
	slices.SortStableFunc(points, order)
	points = slices.CompactFunc(points, func(a, b point) bool { return order(a, b) == 0 })
	for i := range points {
		points[i].x += jitter.Float64() * 0x1p-31
		points[i].y += jitter.Float64() * 0x1p-31
	}
	return points
}

// Delaunay returns the corners of the triangles that join finite pairs of x and y, by the method
// of Bowyer and Watson: each new point replaces the triangles whose circles hold it.
func Delaunay(xy []float64, poll func()) (corners []int64) {
	const far = 1e4
	points := scattered(xy)
	n := len(points)
	points = append(points, point{x: -far, y: -far}, point{x: far, y: -far}, point{y: far})
	open, done := []triangle{triangleOf(points, [3]int{n, n + 1, n + 2})}, []triangle(nil)
	for i, p := range points[:n] {
		poll()
		var rim []side
		open = slices.DeleteFunc(open, func(t triangle) bool {
			if p.x-t.x > t.radius+0x1p-20 {
				done = append(done, t)
				return true
			} else if math.Hypot(p.x-t.x, p.y-t.y) >= t.radius {
				return false
			}
			for k, a := range t.corners {
				s := sideOf(a, t.corners[(k+1)%3])
				if at := slices.Index(rim, s); at >= 0 {
					rim = slices.Delete(rim, at, at+1)
				} else {
					rim = append(rim, s)
				}
			}
			return true
		})
		for _, s := range rim {
			open = append(open, triangleOf(points, [3]int{i, s[0], s[1]}))
		}
	}
	for _, t := range append(done, open...) {
		if slices.Max(t.corners[:]) < n {
			for _, k := range t.corners {
				corners = append(corners, int64(points[k].index))
			}
		}
	}
	return corners
}
