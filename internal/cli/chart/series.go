package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/numbers"
	"github.com/numjit/numjit/np"
)

// inks are the colours of the series, in order.
var inks = []color.NRGBA{
	{0x1b, 0x6c, 0xb5, 0xff}, {0xe0, 0x7b, 0x10, 0xff}, {0x1f, 0x94, 0x5a, 0xff}, {0xcc, 0x33, 0x40, 0xff},
	{0x82, 0x5b, 0xb8, 0xff}, {0x1a, 0xa8, 0xb8, 0xff}, {0x8a, 0x62, 0x3c, 0xff}, {0x60, 0x60, 0x60, 0xff},
}

const maxSeries = 24

func ink(i int) color.NRGBA { return inks[i%len(inks)] }

// fields returns the fields of records that hold numbers, or else the input itself.
func fields(in Series) (found []Series) {
	dt := in.Values.DType()
	for _, f := range dt.Fields() {
		if numbers.Has(f.Type.Base()) {
			found = append(found, Series{f.Name, numbers.Array{Array: in.Values.Field(f.Name)}})
		}
	}
	if numbers.Has(dt) {
		found = []Series{in}
	}
	if found == nil {
		fault.Raise(fault.Type, "%s holds no numbers to plot: its dtype is %v", in.Name, dt)
	}
	return found
}

// withoutDates drops the columns of dates, which would flatten the rest, unless that is all.
func withoutDates(all []Series) []Series {
	if rest := slices.DeleteFunc(slices.Clone(all), isDate); len(rest) > 0 {
		return rest
	}
	return all
}

func isDate(s Series) bool { return s.Values.DType().Kind() == dtype.KindDatetime }

// qualified returns the name of a part of an input, among all the inputs.
func qualified(part, in Series, inputs []Series) string {
	if len(inputs) == 1 || part.Name == in.Name {
		return part.Name
	}
	return in.Name + ":" + part.Name
}

func checkSeries(n int) {
	if n > maxSeries {
		fault.Raise(fault.Shape, "%d series are too many for one chart, which takes %d: choose one as FILE:KEY, or use --kind heat", n, maxSeries)
	}
}

// An extent is the range of several series.
type extent struct {
	low, high float64
	dtype     dtype.DType // float64 unless they agree
}

func newExtent() extent { return extent{low: math.Inf(1), high: math.Inf(-1)} }

func (e *extent) include(low, high float64, dt dtype.DType) {
	if dt = dt.Native(); !e.dtype.IsZero() && e.dtype != dt {
		if dt.IsTime() && e.dtype.IsTime() {
			fault.Raise(fault.Type, "times of %v and of %v cannot share an axis: cast them to one unit", e.dtype, dt)
		}
		dt = dtype.Float64
	}
	*e = extent{min(e.low, low), max(e.high, high), dt}
}

func (e extent) axis(pad float64) axis { return newAxis(e.low, e.high, pad, e.dtype) }

// frame gives p its ticks, and a grid.
func (c *Chart) frame(p *plot.Plot, x, y axis) {
	across, up := x.ticks(c.Width/100), y.ticks(c.Height/50)
	p.X.Tick.Marker, p.Y.Tick.Marker = across, up
	p.Add(painter(func(area draw.Canvas) {
		style := draw.LineStyle{Color: color.Gray{Y: 0xe4}, Width: pixel}
		for _, t := range across {
			area.StrokeLines(style, []vg.Point{at(area, t.Value, 0), at(area, t.Value, 1)})
		}
		for _, t := range up {
			area.StrokeLines(style, []vg.Point{at(area, 0, t.Value), at(area, 1, t.Value)})
		}
	}))
}

// legend names two or more series to the right of the plot, and returns the rest of the page.
func legend(p *plot.Plot, page draw.Canvas, names []string) draw.Canvas {
	if len(names) < 2 {
		return page
	}
	l := p.Legend
	l.Top, l.Left, l.ThumbnailWidth, l.Padding = true, true, margin, 4*pixel
	if p.Title.Text != "" {
		l.YOffs = -p.Title.TextStyle.Height(p.Title.Text) - p.Title.Padding
	}
	for i, name := range names {
		l.Add(shorten(name, 28), swatch(ink(i)))
	}
	width := min(l.Rectangle(page).Size().X, page.Size().X/3)
	l.Draw(draw.Crop(page, page.Size().X-width, 0, 0, 0))
	return draw.Crop(page, 0, -width-margin, 0, 0)
}

type swatch color.NRGBA

func (s swatch) Thumbnail(c *draw.Canvas) {
	c.StrokeLines(draw.LineStyle{Color: color.NRGBA(s), Width: 4 * pixel}, []vg.Point{at(*c, 0, 0.5), at(*c, 1, 0.5)})
}

// columns returns the vectors in an input: its fields, or the columns of a matrix.
func columns(in Series) (found []Series) {
	for _, s := range fields(in) {
		a := s.Values.Squeezed(1)
		switch {
		case a.Size() == 0:
			found = append(found, Series{s.Name, numbers.Array{Array: a.Reshape(-1)}})
		case a.NDim() == 1:
			found = append(found, Series{s.Name, a})
		case a.NDim() == 2:
			checkSeries(a.Shape()[1])
			for i := range a.Shape()[1] {
				name := strconv.Itoa(i)
				if in.Values.DType().IsRecord() {
					name = s.Name + "[" + name + "]"
				}
				found = append(found, Series{name, a.Select(np.Whole, i)})
			}
		default:
			refuseShape(in, "lines need one or two axes")
		}
	}
	return found
}
