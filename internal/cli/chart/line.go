package chart

import (
	"cmp"
	"iter"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/cli/numbers"
	"github.com/numjit/numjit/np"
)

type point struct {
	index int
	x, y  float64
}

// A trace is the unbroken pieces of a line.
type trace [][]point

func (c *Chart) lines(p *plot.Plot, page draw.Canvas, inputs []Series) draw.Canvas {
	var names []string
	var traces []trace
	across, up := newExtent(), newExtent()
	for _, in := range inputs {
		x, ys := c.splitX(in)
		checkSeries(len(names) + len(ys))
		if x.Values.Array == nil {
			across.include(0, float64(ys[0].Values.Len()-1), dtype.Int64)
		} else {
			s := numbers.Survey(c.Env, x.Values)
			across.include(s.Low, s.High, x.Values.DType())
			p.X.Label.Text = cmp.Or(p.X.Label.Text, plain(x.Name))
		}
		for _, y := range ys {
			s := numbers.Survey(c.Env, y.Values)
			up.include(s.Low, s.High, y.Values.DType())
			names, traces = append(names, qualified(y, in, inputs)), append(traces, c.thin(x.Values, y.Values))
		}
	}
	if len(names) == 1 && inputs[0].Values.DType().IsRecord() {
		p.Y.Label.Text = cmp.Or(p.Y.Label.Text, plain(names[0]))
	}
	if !slices.ContainsFunc(traces, func(t trace) bool { return len(t) > 0 }) {
		noteBlank(p, inputs)
		return page
	}
	x, y := across.axis(0.01), up.axis(0.04)
	c.frame(p, x, y)
	p.Add(painter(func(area draw.Canvas) {
		for i, t := range traces {
			t.draw(area, x, y, i)
		}
	}))
	return legend(p, page, names)
}

// splitX returns the column that X names, or else a table's first column of dates, or none.
func (c *Chart) splitX(in Series) (x Series, ys []Series) {
	ys = columns(in)
	var names []string
	for _, column := range ys {
		names = append(names, column.Name)
	}
	i := slices.IndexFunc(ys, isDate)
	if c.X != "" {
		if i = slices.Index(names, c.X); i < 0 || len(ys) == 1 {
			fault.Raise(fault.Key, "--x %s needs that column of numbers and another, but %s has %q%s", c.X, in.Name, names, spelling.Suggest(c.X, names))
		}
	}
	if i >= 0 && len(ys) > 1 {
		x = ys[i]
		ys = slices.Delete(ys, i, i+1)
	}
	return x, withoutDates(ys)
}

// thin keeps, of each run of points that share about a pixel, the first, the last and the
// extremes, so that no spike is lost. A run with nothing finite breaks the line. If x is
// nil, it counts from 0.
func (c *Chart) thin(x, y numbers.Array) (t trace) {
	n := y.Len()
	length := max(n/(2*c.Width), 1)
	var piece []point
	var r run
	for p := range c.points(x, y) {
		r.add(p)
		if r.seen < length && p.index < n-1 {
			continue
		}
		if piece = append(piece, r.points()...); len(piece) > 0 && (!r.started || p.index == n-1) {
			t, piece = append(t, piece), nil
		}
		r = run{}
	}
	return t
}

func (c *Chart) points(x, y numbers.Array) iter.Seq[point] {
	return func(yield func(point) bool) {
		for box, up := range y.Pieces(c.Env) {
			var across *np.Array
			if x.Array != nil {
				across = x.Within(box).Load(c.Env)
			}
			for start, block := range numbers.Blocks(c.Env, up.Len()) {
				var xs []float64
				if start += box[0].Start; across != nil {
					xs = np.Values[float64](numbers.Real(across.Index(block)))
				}
				for i, v := range np.Values[float64](numbers.Real(up.Index(block))) {
					p := point{start + i, float64(start + i), v}
					if xs != nil {
						p.x = xs[i]
					}
					if !yield(p) {
						return
					}
				}
			}
		}
	}
}

type run struct {
	seen                                  int
	started                               bool
	first, last, left, right, bottom, top point
}

func (r *run) add(p point) {
	r.seen++
	if !arith.IsFinite(p.x) || !arith.IsFinite(p.y) {
		return
	}
	if !r.started {
		*r = run{r.seen, true, p, p, p, p, p, p}
	}
	r.last = p
	if p.x < r.left.x {
		r.left = p
	} else if p.x > r.right.x {
		r.right = p
	}
	if p.y < r.bottom.y {
		r.bottom = p
	} else if p.y > r.top.y {
		r.top = p
	}
}

func (r *run) points() []point {
	if !r.started {
		return nil
	}
	kept := []point{r.first, r.last, r.left, r.right, r.bottom, r.top}
	slices.SortFunc(kept, func(a, b point) int { return a.index - b.index })
	return slices.Compact(kept)
}

func (t trace) draw(area draw.Canvas, x, y axis, series int) {
	for _, piece := range t {
		path := make([]vg.Point, len(piece))
		for i, p := range piece {
			path[i] = at(area, x.place(p.x), y.place(p.y))
		}
		if !slices.ContainsFunc(path, func(p vg.Point) bool {
			return (p.X-path[0].X)*(p.X-path[0].X)+(p.Y-path[0].Y)*(p.Y-path[0].Y) > pixel*pixel
		}) {
			area.DrawGlyphNoClip(draw.GlyphStyle{Color: ink(series), Radius: 2.5 * pixel, Shape: draw.CircleGlyph{}}, path[0])
		}
		stroke(area, draw.LineStyle{Color: ink(series), Width: 1.5 * pixel}, path)
	}
}
