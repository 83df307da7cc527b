package chart

import (
	"iter"
	"math"
	"slices"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Mesh is nodes that are joined into a grid, or else into triangles.
type Mesh struct {
	XY        []float64 // the nodes, row by row
	Z         []float64 // a value for each node, or else for each cell
	Columns   int       // of a grid
	Triangles []int     // three nodes each
}

// cells yields the nodes about each cell, in a slice that it then reuses.
func (m Mesh) cells(poll func()) iter.Seq2[int, []int] {
	nodes := len(m.XY) / 2
	count := len(m.Triangles) / 3
	if m.Columns > 0 {
		count = (nodes/m.Columns - 1) * (m.Columns - 1)
	}
	if len(m.Z) != nodes && len(m.Z) != count {
		fault.Raise(fault.Value, "%d values do not fit a mesh of %d nodes and %d cells", len(m.Z), nodes, count)
	} else if slices.ContainsFunc(m.Triangles, func(k int) bool { return k < 0 || k >= nodes }) {
		fault.Raise(fault.Value, "a triangle has a corner that is not among the %d nodes", nodes)
	}
	return func(yield func(int, []int) bool) {
		corners := make([]int, 4)
		for i := range count {
			if i%1024 == 0 {
				poll()
			}
			if m.Columns > 0 {
				k := i + i/(m.Columns-1)
				corners[0], corners[1], corners[2], corners[3] = k, k+1, k+m.Columns+1, k+m.Columns
			} else {
				corners = m.Triangles[3*i:][:3]
			}
			if !yield(i, corners) {
				return
			}
		}
	}
}

// Sample returns the value at each of width × height pixels, and NaN outside the mesh, whose
// nodes are measured in pixels.
func (m Mesh) Sample(width, height int, poll func()) []float64 {
	out := slices.Repeat([]float64{math.NaN()}, width*height)
	for cell, nodes := range m.cells(poll) {
		var corners [4][3]float64
		var middle [3]float64
		for n, node := range nodes {
			at := cell
			if 2*len(m.Z) == len(m.XY) {
				at = node
			}
			corners[n] = [3]float64{m.XY[2*node], m.XY[2*node+1], m.Z[at]}
			for d, v := range corners[n] {
				middle[d] += v / 4
			}
		}
		if len(nodes) == 3 {
			sampleTriangle(out, width, height, corners[0], corners[1], corners[2])
			continue
		}
		for n := range corners {
			sampleTriangle(out, width, height, corners[n], corners[(n+1)%4], middle)
		}
	}
	return out
}

func sampleTriangle(out []float64, width, height int, a, b, c [3]float64) {
	const slack = 1e-9 // so that no pixel falls between two triangles
	area := (b[0]-a[0])*(c[1]-a[1]) - (c[0]-a[0])*(b[1]-a[1])
	if area == 0 || !arith.IsFinite(area) || math.IsNaN(c[2]) {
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

// A side joins two nodes, the lower first.
type side [2]int

func sideOf(a, b int) side { return side{min(a, b), max(a, b)} }

// A contour is the sides that one level crosses, each with the next ones along its line.
type contour struct {
	order []side
	next  map[side][]side
}

func (c *contour) join(a, b side) {
	for _, pair := range [][2]side{{a, b}, {b, a}} {
		if c.next[pair[0]] == nil {
			c.order = append(c.order, pair[0])
		}
		c.next[pair[0]] = append(c.next[pair[0]], pair[1])
	}
}

// Isolines returns for each of the rising levels the lines on which Z has it, as pairs of x and y.
func (m Mesh) Isolines(levels []float64, poll func()) [][][]float64 {
	if 2*len(m.Z) != len(m.XY) {
		fault.Raise(fault.Value, "contours need a value for each of the %d nodes, not %d", len(m.XY)/2, len(m.Z))
	}
	contours := make([]contour, len(levels))
	for i := range contours {
		contours[i].next = map[side][]side{}
	}
	for _, nodes := range m.cells(poll) {
		low, high, mean := math.Inf(1), math.Inf(-1), 0.0
		for _, k := range nodes {
			low, high, mean = min(low, m.Z[k]), max(high, m.Z[k]), mean+m.Z[k]/4
		}
		for i, _ := slices.BinarySearch(levels, low); i < len(levels) && levels[i] < high; i++ {
			crossed := make([]side, 0, 5)
			for n, a := range nodes {
				if b := nodes[(n+1)%len(nodes)]; m.Z[a] > levels[i] != (m.Z[b] > levels[i]) {
					crossed = append(crossed, sideOf(a, b))
				}
			}
			if len(crossed) == 4 && mean > levels[i] != (m.Z[nodes[0]] > levels[i]) { // the middle decides a saddle
				crossed = append(crossed[1:], crossed[0])
			}
			for pair := range slices.Chunk(crossed, 2) {
				contours[i].join(pair[0], pair[1])
			}
		}
	}
	lines := make([][][]float64, len(levels))
	for i, c := range contours {
		poll()
		lines[i] = m.follow(c, levels[i])
	}
	return lines
}

// follow starts the open lines at an end, and then the closed ones anywhere.
func (m Mesh) follow(c contour, level float64) (lines [][]float64) {
	slices.SortStableFunc(c.order, func(a, b side) int { return len(c.next[a]) - len(c.next[b]) })
	for _, at := range c.order {
		var line []float64
		for {
			a, b := at[0], at[1]
			t := (level - m.Z[a]) / (m.Z[b] - m.Z[a])
			line = append(line, m.XY[2*a]+t*(m.XY[2*b]-m.XY[2*a]), m.XY[2*a+1]+t*(m.XY[2*b+1]-m.XY[2*a+1]))
			if len(c.next[at]) == 0 {
				break
			}
			next := c.next[at][0]
			back := slices.Index(c.next[next], at)
			c.next[at], c.next[next], at = c.next[at][1:], slices.Delete(c.next[next], back, back+1), next
		}
		if len(line) > 2 {
			lines = append(lines, line)
		}
	}
	return lines
}
