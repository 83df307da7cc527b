package chart

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/cli/numbers"
)

// histograms overlays one for each input, or for each field of records, over the same bins.
func (c *Chart) histograms(p *plot.Plot, page draw.Canvas, inputs []Series) draw.Canvas {
	var names []string
	var samples []numbers.Sample
	across := newExtent()
	for _, in := range inputs {
		for _, field := range withoutDates(fields(in)) {
			if s := numbers.Survey(c.Env, field.Values); s.Finite > 0 {
				across.include(s.Low, s.High, field.Values.DType())
				names, samples = append(names, qualified(field, in, inputs)), append(samples, s)
			}
			checkSeries(len(names))
		}
	}
	if len(samples) == 0 {
		noteBlank(p, inputs)
		return page
	}
	histograms, most := make([]numbers.Histogram, len(samples)), 0
	for i, s := range samples {
		s.Low, s.High, s.Whole = across.low, across.high, !across.dtype.IsInexact()
		histograms[i] = s.Histogram(c.Bins)
		most = max(most, slices.Max(histograms[i].Counts))
	}
	edges := histograms[0].Edges
	x, y := newAxis(edges[0], edges[len(edges)-1], 0.02, across.dtype), newAxis(0, 1.05*float64(most), 0, dtype.Int64)
	p.Y.Label.Text = cmp.Or(p.Y.Label.Text, "count")
	c.frame(p, x, y)
	p.Add(painter(func(area draw.Canvas) {
		for i, h := range histograms {
			outline, fill := steps(area, x, y, h), ink(i)
			fill.A = uint8(max(0xb0/len(histograms), 0x30))
			area.FillPolygon(fill, outline)
			area.StrokeLines(draw.LineStyle{Color: ink(i), Width: pixel}, outline)
		}
	}))
	return legend(p, page, names)
}

// steps returns the outline of a histogram, in which every bar is large enough to see.
func steps(area draw.Canvas, x, y axis, h numbers.Histogram) []vg.Point {
	var outline []vg.Point
	for i, count := range h.Counts {
		left, right := x.place(h.Edges[i]), x.place(h.Edges[i+1])
		if len(h.Counts) == 1 && right-left < 0.04 {
			left, right = left-0.02, right+0.02
		}
		height := y.place(float64(count))
		if count > 0 {
			height = max(height, float64(2*pixel/area.Size().Y))
		}
		outline = append(outline, at(area, left, height), at(area, right, height))
	}
	first, last := outline[0], outline[len(outline)-1]
	first.Y, last.Y = area.Min.Y, area.Min.Y
	return slices.Concat([]vg.Point{first}, outline, []vg.Point{last})
}
