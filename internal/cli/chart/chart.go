// Package chart draws arrays as lines, histograms and heat maps, to PNG or SVG. gonum/plot
// lays out the frame and the text, for about 1 ms of the command's start-up. The data reach it scaled to the unit square, and thinned
// to what the pixels can show. Like array maths, the package fails by panicking with a
// *fault.Error. Its Sheet and its meshes also serve pyplot.
package chart

import (
	"cmp"
	"image/color"
	"io"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/numbers"
)

// Kinds are the kinds of chart.
var Kinds = []string{"line", "hist", "heat"}

const (
	minSide, MaxSide = 200, 8000 // in pixels
	maxBins          = 10_000

	dpi    = 96
	pixel  = vg.Inch / dpi
	margin = 12 * pixel
)

// A Chart says what to draw.
type Chart struct {
	Env                   *core.Env
	Kind                  string // one of Kinds, or empty to go by the shape
	SVG                   bool
	Width, Height         int
	Title, XLabel, YLabel string
	X                     string // the column that holds a line's x, by name or number
	Bins                  int
}

// A Series is an array with its name.
type Series struct {
	Name   string
	Values numbers.Array
}

// Check fails if the settings make no sense, so that nothing is loaded in vain.
func (c *Chart) Check() {
	switch {
	case c.Kind != "" && !slices.Contains(Kinds, c.Kind):
		fault.Raise(fault.Value, "--kind must be line, hist or heat, not %q", c.Kind)
	case min(c.Width, c.Height) < minSide || max(c.Width, c.Height) > MaxSide:
		fault.Raise(fault.Value, "--width and --height must be from %d to %d pixels", minSide, MaxSide)
	case c.Bins < 1 || c.Bins > maxBins:
		fault.Raise(fault.Value, "--bins must be from 1 to %d", maxBins)
	case c.X != "" && cmp.Or(c.Kind, "line") != "line":
		fault.Raise(fault.Value, "--x applies only to lines")
	}
}

// Draw writes the picture of the inputs to w.
func (c *Chart) Draw(w io.Writer, inputs []Series) {
	format := "png"
	if c.SVG {
		format = "svg"
	}
	sheet := NewSheet(format, float64(vg.Length(c.Width)*pixel), float64(vg.Length(c.Height)*pixel), dpi)
	c.paint(sheet.area, inputs)
	sheet.Save(w)
}

func (c *Chart) paint(page draw.Canvas, inputs []Series) {
	page.SetColor(color.White)
	page.Fill(page.Path())
	page = draw.Crop(page, margin, -2*margin, margin, -margin)
	p := newPlot()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = plain(c.Title), plain(c.XLabel), plain(c.YLabel)
	switch cmp.Or(c.Kind, c.kindFor(inputs)) {
	case "line":
		page = c.lines(p, page, inputs)
	case "hist":
		page = c.histograms(p, page, inputs)
	default:
		page = c.heatMap(p, page, inputs)
	}
	c.Env.Poll()
	p.Draw(page)
}

// kindFor takes a matrix of a few long columns for a table, and any other for a picture.
func (c *Chart) kindFor(inputs []Series) string {
	a := inputs[0].Values
	if shape := a.Squeeze().Shape(); c.X == "" && len(inputs) == 1 && len(shape) >= 2 && !a.DType().IsRecord() &&
		(shape[1] > len(inks) || shape[0] < 4*shape[1] || len(shape) > 2) {
		return "heat"
	}
	return "line"
}

func newPlot() *plot.Plot {
	p := plot.New()
	for style, points := range map[*draw.TextStyle]vg.Length{
		&p.Title.TextStyle: 13, &p.X.Label.TextStyle: 11, &p.Y.Label.TextStyle: 11,
		&p.X.Tick.Label: 10, &p.Y.Tick.Label: 10, &p.Legend.TextStyle: 10,
	} {
		style.Font.Variant, style.Font.Size = "Sans", points
	}
	p.BackgroundColor, p.Title.Padding = nil, margin
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Min, a.Max, a.Padding, a.Label.Padding = 0, 1, 0, margin/2
		a.Tick.Length, a.Tick.Marker = 4, plot.ConstantTicks(nil)
	}
	return p
}

// A painter draws in a plot's data area.
type painter func(area draw.Canvas)

func (f painter) Plot(area draw.Canvas, _ *plot.Plot) { f(area) }

// at returns the point of the area for coordinates from 0 to 1.
func at(area draw.Canvas, x, y float64) vg.Point { return vg.Point{X: area.X(x), Y: area.Y(y)} }

func refuseShape(in Series, reason string) {
	fault.Raise(fault.Shape, "%s has shape %s, but %s: use --kind hist, or draw a slice, as in numjit eval 'x[..., 0]' x=FILE -o - | numjit plot - -o slice.png",
		in.Name, layout.Format(in.Values.Shape()), reason)
}

// noteBlank says in the middle of a plot why it is blank.
func noteBlank(p *plot.Plot, inputs []Series) {
	text := "no finite values"
	if inputs[0].Values.Size() == 0 {
		text = "no elements"
	}
	style := p.Title.TextStyle
	style.Color = color.Gray{Y: 0x70}
	p.Add(painter(func(area draw.Canvas) { area.FillText(style, at(area, 0.5, 0.5), text) }))
}

// plain returns users' text on one line, without the characters that XML forbids.
func plain(text string) string { return shorten(text, 120) }

func shorten(text string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text))
	if len(runes) > most {
		return string(runes[:most/2]) + "…" + string(runes[len(runes)-most/2:])
	}
	return string(runes)
}
