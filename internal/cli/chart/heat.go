package chart

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/numbers"
	"github.com/numjit/numjit/np"
)

// ramp runs from dark blue through green to yellow, and grows lighter all the way, so
// that it reads in grey too.
var ramp = [][3]float64{{0x24, 0x12, 0x52}, {0x30, 0x4c, 0x94}, {0x1e, 0x8c, 0x90}, {0x62, 0xc4, 0x62}, {0xfa, 0xea, 0x38}}

// missing is the colour of what is not finite.
var missing = color.NRGBA{0xc8, 0xc8, 0xc8, 0xff}

func shade(level float64) color.NRGBA {
	if math.IsNaN(level) {
		return missing
	}
	position := min(max(level, 0), 1) * float64(len(ramp)-1)
	i := min(int(position), len(ramp)-2)
	mix := func(channel int) uint8 {
		return uint8(math.Round(ramp[i][channel] + (ramp[i+1][channel]-ramp[i][channel])*(position-float64(i))))
	}
	return color.NRGBA{mix(0), mix(1), mix(2), 0xff}
}

// heatMap draws a matrix as it is printed, with row 0 at the top.
func (c *Chart) heatMap(p *plot.Plot, page draw.Canvas, inputs []Series) draw.Canvas {
	a := matrixOf(inputs)
	s := numbers.Survey(c.Env, a)
	if s.Finite == 0 {
		noteBlank(p, inputs)
		return page
	}
	rows, cols := a.Shape()[0], a.Shape()[1]
	down := newAxis(-0.5, float64(rows)-0.5, 0, dtype.Int64).ticks(c.Height / 50)
	for i := range down {
		down[i].Value = 1 - down[i].Value
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = newAxis(-0.5, float64(cols)-0.5, 0, dtype.Int64).ticks(c.Width/100), down
	levels := newAxis(s.Low, s.High, 0, a.DType())
	ticks, style := levels.ticks(c.Height/50), p.Y.Tick.Label
	style.XAlign = draw.XLeft
	var widest vg.Length
	for _, t := range ticks {
		widest = max(widest, style.Width(t.Label))
	}
	p.Add(painter(func(area draw.Canvas) {
		area.Rectangle = snapped(area.Rectangle)
		width, height := pixels(area.Size().X), pixels(area.Size().Y)
		down, across := min(rows, height), min(cols, width)
		cells := c.average(a, levels, down, across)
		paintPixels(area, func(x, y int) float64 { return cells[y*down/height*across+x*across/width] })

		area.Min.X, area.Max.X = area.Max.X+margin, area.Max.X+2.5*margin
		paintPixels(area, func(_, y int) float64 { return 1 - (float64(y)+0.5)/float64(height) })
		for _, t := range ticks {
			area.StrokeLines(p.Y.Tick.LineStyle, []vg.Point{at(area, 1, t.Value), at(area, 1.25, t.Value)})
			area.FillText(style, at(area, 1.5, t.Value), t.Label)
		}
	}))
	return draw.Crop(page, 0, -min(2.5*margin+widest, page.Size().X/2), 0, 0)
}

func matrixOf(inputs []Series) numbers.Array {
	if len(inputs) > 1 {
		fault.Raise(fault.Value, "a heat map shows one file, not %d", len(inputs))
	}
	in := inputs[0]
	a := in.Values
	if parts := fields(in); a.DType().IsRecord() {
		if a.NDim() > 1 {
			refuseShape(in, "a heat map of records needs one axis")
		}
		var vectors []*np.Array
		for _, part := range withoutDates(parts) {
			vectors = append(vectors, np.AtLeast1D(numbers.Real(part.Values.Array)))
		}
		a.Array = np.ColumnStack(vectors)
	}
	if a.NDim() != 2 {
		a = a.Squeezed(2)
	}
	if a.NDim() > 2 {
		refuseShape(in, "a heat map needs two axes")
	}
	return a
}

// average returns the mean level of the finite elements in each of down × across cells,
// and NaN for a cell that has none.
func (c *Chart) average(a numbers.Array, levels axis, down, across int) []float64 {
	rows, cols := a.Shape()[0], a.Shape()[1]
	sums, counts := make([]float64, down*across), make([]float64, down*across)
	for box, piece := range a.Pieces(c.Env) {
		flat, width := piece.Reshape(-1), box[1].Count
		for start, block := range numbers.Blocks(c.Env, flat.Len()) {
			for i, v := range np.Values[float64](numbers.Real(flat.Index(block))) {
				if k := start + i; arith.IsFinite(v) {
					cell := (box[0].Start+k/width)*down/rows*across + (box[1].Start+k%width)*across/cols
					sums[cell] += levels.place(v)
					counts[cell]++
				}
			}
		}
	}
	for i := range sums {
		sums[i] /= counts[i]
	}
	return sums
}

func pixels(length vg.Length) int { return max(int(math.Round(float64(length/pixel))), 1) }

// snapped moves r onto whole pixels, where an image is drawn without blur.
func snapped(r vg.Rectangle) vg.Rectangle {
	for _, v := range []*vg.Length{&r.Min.X, &r.Min.Y, &r.Max.X, &r.Max.Y} {
		*v = vg.Length(pixels(*v)) * pixel
	}
	return r
}

// paintPixels fills the area with the shade of each pixel's level. y counts from the top.
func paintPixels(area draw.Canvas, level func(x, y int) float64) {
	img := image.NewNRGBA(image.Rect(0, 0, pixels(area.Size().X), pixels(area.Size().Y)))
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			img.SetNRGBA(x, y, shade(level(x, y)))
		}
	}
	area.DrawImage(area.Rectangle, img)
}
