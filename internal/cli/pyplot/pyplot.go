// Package pyplot is matplotlib for the command's scripts. The modules in the folder py record
// artists and lay them out, and the module _matplotlib draws the result with package chart.
package pyplot

import (
	"bytes"
	"embed"
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/font"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/chart"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/interop/npimage"
	"github.com/numjit/numjit/np"
)

//go:embed all:py
var sources embed.FS

// Register lets every script of this process import matplotlib. Call it before any runs.
func Register() { stdlib.Add(sources, "_matplotlib", members) }

func members() value.Members {
	return bind.With(meshMembers(),
		value.Def("render(format, pages)", func(r *value.Run, a []any) any {
			var file bytes.Buffer
			render(r, value.Str(r, a[0]), value.Collect(r, a[1])).Save(&file)
			return value.Bytes(file.Bytes())
		}),
		value.Def("pixels(page)", func(r *value.Run, a []any) any {
			return bind.FromGo(r, np.AsContiguousArray(npimage.FromImage(render(r, "png", a[:1]).Pixels())))
		}),
		value.Def("encode(format, pixels, delay=0)", func(r *value.Run, a []any) any {
			var file bytes.Buffer
			chart.Encode(&file, value.Str(r, a[0]), datafile.Translucent{Image: picture(r, a[1])}, bind.IntOr(a[2], 0))
			return value.Bytes(file.Bytes())
		}),
		value.Def("decode(content)", func(r *value.Run, a []any) any {
			return bind.FromGo(r, datafile.Pixels(r.Env, datafile.DecodeImage(r.Env, value.BytesLike(r, a[0]))))
		}),
		value.Def("check(width, height, dpi)", func(r *value.Run, a []any) any {
			chart.CheckSize(value.Float(r, a[0]), value.Float(r, a[1]), bind.IntOr(a[2], 0))
			return nil
		}),
		value.Def("max_side()", func(*value.Run, []any) any { return chart.MaxSide }),
		value.Def("width(text, size, font)", func(r *value.Run, a []any) any {
			face := face(r, a[1], a[2])
			return face.Width(value.Str(r, a[0])).Points()
		}),
	)
}

func meshMembers() value.Members {
	mesh := func(r *value.Run, a []any) chart.Mesh {
		m := chart.Mesh{XY: floats(r, a[0]), Z: floats(r, a[1])}
		if value.IsInt(a[2]) {
			m.Columns = value.Int(a[2])
			return m
		}
		for _, node := range floats(r, a[2]) {
			m.Triangles = append(m.Triangles, int(node))
		}
		return m
	}
	return value.Functions(
		value.Def("sample(xy, z, cells, width, height)", func(r *value.Run, a []any) any {
			width, height := value.Int(a[3]), value.Int(a[4])
			r.Reserve(width*height, 8)
			return bind.FromGo(r, np.Wrap(mesh(r, a).Sample(width, height, r.Poll)))
		}),
		value.Def("isolines(xy, z, cells, levels)", func(r *value.Run, a []any) any {
			levels := value.NewList(nil)
			for _, lines := range mesh(r, a).Isolines(floats(r, a[3]), r.Poll) {
				level := value.NewList(nil)
				for _, line := range lines {
					level.Append(r, bind.FromGo(r, np.Wrap(line).Reshape(-1, 2)))
				}
				levels.Append(r, level)
			}
			return levels
		}),
		value.Def("delaunay(xy)", func(r *value.Run, a []any) any {
			return bind.FromGo(r, np.Wrap(chart.Delaunay(floats(r, a[0]), r.Poll)))
		}),
	)
}

// render draws pages, each a box, a resolution and marks, on a sheet that holds the largest.
func render(r *value.Run, format string, pages []any) *chart.Sheet {
	width, height, dpi := 0.0, 0.0, 0
	for _, page := range pages {
		parts := value.Unpack(r, page, 3)
		box := floats(r, parts[0])
		width, height, dpi = max(width, box[2]-box[0]), max(height, box[3]-box[1]), value.Int(parts[1])
	}
	sheet := chart.NewSheet(format, width, height, dpi)
	for _, page := range pages {
		parts := value.Unpack(r, page, 3)
		sheet.Page(floats(r, parts[0]), func() {
			for mark := range value.Each(r, parts[2]) {
				paint(r, sheet, value.Collect(r, mark))
			}
		})
	}
	return sheet
}

// paint draws a mark, which is a tuple that starts with its kind.
func paint(r *value.Run, sheet *chart.Sheet, mark []any) {
	r.Poll()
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
	case "stamps": // points, the corners of a shape, its sizes, faces, edges, width
		xy, sizes, faces, edges := floats(r, a[0]), floats(r, a[2]), floats(r, a[3]), floats(r, a[4])
		stamp := sheet.Stamp(floats(r, a[1]), value.Float(r, a[5]), r.Poll)
		for i := 0; i < len(xy)/2 && len(sizes) > 0; i++ {
			stamp(xy[2*i], xy[2*i+1], sizes[i%len(sizes)], ink(faces, i), ink(edges, i))
		}
	case "image": // pixels, box
		sheet.Image(picture(r, a[0]), floats(r, a[1]))
	case "text": // text, size, font, colour, x, y, angle
		sheet.Text(value.Str(r, a[0]), face(r, a[1], a[2]), ink(floats(r, a[3]), 0), value.Float(r, a[4]), value.Float(r, a[5]), value.Float(r, a[6]))
	default:
		fault.Raise(fault.Value, "there is no mark %q", kind)
	}
}

// face takes a font, which is a variant, whether it is bold and whether it is italic.
func face(r *value.Run, size, style any) font.Face {
	f := value.Unpack(r, style, 3)
	return chart.Face(value.Str(r, f[0]), value.Float(r, size), value.Truth(r, f[1]), value.Truth(r, f[2]))
}

// picture takes bytes of shape (height, width, 4).
func picture(r *value.Run, x any) *image.NRGBA {
	pixels := bind.ToArray(r, x)
	height, width := pixels.Shape()[0], pixels.Shape()[1]
	return &image.NRGBA{Pix: np.Values[uint8](pixels), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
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
