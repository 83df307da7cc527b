// Package pyplot is matplotlib for the command's scripts. The modules in the folder py record
// artists and lay them out, and the module _matplotlib draws the result with package chart.
package pyplot

import (
	"bytes"
	"embed"
	"image"
	"image/color"
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/chart"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

//go:embed all:py
var sources embed.FS

// Register lets every script of this process import matplotlib. Call it before any runs.
func Register() { stdlib.Add(sources, "_matplotlib", members) }

func members() value.Members {
	return bind.With(value.Members{},
		value.Def("render(format, width, height, dpi, marks)", func(r *value.Run, a []any) any {
			sheet := chart.NewSheet(value.Str(r, a[0]), value.Float(r, a[1]), value.Float(r, a[2]), bind.IntOr(a[3], 0))
			for _, mark := range value.Collect(r, a[4]) {
				r.Poll()
				paint(r, sheet, value.Collect(r, mark))
			}
			var file bytes.Buffer
			sheet.Save(&file)
			return value.Bytes(file.Bytes())
		}),
		value.Def("check(width, height, dpi)", func(r *value.Run, a []any) any {
			chart.CheckSize(value.Float(r, a[0]), value.Float(r, a[1]), bind.IntOr(a[2], 0))
			return nil
		}),
		value.Def("width(text, size, bold)", func(r *value.Run, a []any) any {
			face := chart.Face(value.Float(r, a[1]), bind.Flag(r, a[2]), false)
			return face.Width(value.Str(r, a[0])).Points()
		}),
		value.Def("ticks(low, high, most, kind)", func(r *value.Run, a []any) any {
			dt := map[string]dtype.DType{"real": dtype.Float64, "whole": dtype.Int64, "date": dtype.Datetime64(dtype.Microsecond)}[value.Str(r, a[3])]
			var ticks []any
			for _, t := range chart.Ticks(value.Float(r, a[0]), value.Float(r, a[1]), bind.IntOr(a[2], 0), dt) {
				ticks = append(ticks, value.NewTuple(r, t.Value, t.Label))
			}
			return value.NewList(ticks)
		}),
		value.Def("sample(xy, z, columns, width, height)", func(r *value.Run, a []any) any {
			width, height := bind.IntOr(a[3], 0), bind.IntOr(a[4], 0)
			r.Reserve(width*height, 8)
			return bind.FromGo(r, np.Wrap(chart.Sample(floats(r, a[0]), floats(r, a[1]), bind.IntOr(a[2], 0), width, height, r.Poll)))
		}),
	)
}

// paint draws a mark, which is a tuple that starts with its kind.
func paint(r *value.Run, sheet *chart.Sheet, mark []any) {
	a := mark[1:]
	switch kind := value.Str(r, mark[0]); kind {
	case "clip": // box
		sheet.Clip(floats(r, a[0]))
	case "line": // points, colour, width, dashes
		sheet.Line(floats(r, a[0]), chart.Pen{Color: ink(floats(r, a[1]), 0), Width: value.Float(r, a[2]), Dashes: floats(r, a[3])}, r.Poll)
	case "polygons": // corners of shape (n, k, 2), faces, edges, width, dashes
		xy, faces, edges := floats(r, a[0]), floats(r, a[1]), floats(r, a[2])
		pen := chart.Pen{Width: value.Float(r, a[3]), Dashes: floats(r, a[4])}
		n := bind.ToArray(r, a[0]).Shape()[0]
		for i := range n {
			r.Poll()
			pen.Color = ink(edges, i)
			sheet.Polygon(xy[len(xy)/n*i:len(xy)/n*(i+1)], ink(faces, i), pen, r.Poll)
		}
	case "image": // bytes of shape (height, width, 4), box
		pixels := bind.ToArray(r, a[0])
		height, width := pixels.Shape()[0], pixels.Shape()[1]
		sheet.Image(&image.NRGBA{Pix: np.Values[uint8](pixels), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}, floats(r, a[1]))
	case "text": // text, size, bold, italic, colour, x, y, angle
		face := chart.Face(value.Float(r, a[1]), bind.Flag(r, a[2]), bind.Flag(r, a[3]))
		sheet.Text(value.Str(r, a[0]), face, ink(floats(r, a[4]), 0), value.Float(r, a[5]), value.Float(r, a[6]), value.Float(r, a[7]))
	default:
		fault.Raise(fault.Value, "there is no mark %q", kind)
	}
}

func floats(r *value.Run, x any) []float64 {
	return np.Values[float64](bind.ToArray(r, x).AsType(dtype.Float64))
}

// ink returns colour i of rgba, whose colours repeat.
func ink(rgba []float64, i int) color.NRGBA {
	if len(rgba) < 4 {
		return color.NRGBA{}
	}
	channel := func(c int) uint8 { return uint8(math.Round(255 * min(max(rgba[(4*i+c)%len(rgba)], 0), 1))) }
	return color.NRGBA{R: channel(0), G: channel(1), B: channel(2), A: channel(3)}
}
