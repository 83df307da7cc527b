package chart

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"math"
	"slices"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Sheet is a picture being drawn. Lengths are in points, from the bottom left corner.
type Sheet struct {
	canvas vg.CanvasWriterTo
	area   draw.Canvas // what lines and polygons are clipped to
	format string
	dot    float64 // the side of a pixel
}

// CheckSize fails if a picture is empty or too large.
func CheckSize(width, height float64, dpi int) {
	across, down := math.Round(width*float64(dpi)/72), math.Round(height*float64(dpi)/72)
	if fits := dpi > 0 && min(across, down) >= 1 && max(across, down) <= maxSide; !fits {
		fault.Raise(fault.Value, "a picture's sides must be from 1 to %d pixels, not %.0f and %.0f", maxSide, across, down)
	}
}

// NewSheet starts a transparent picture in the format png, jpg, svg or pdf.
func NewSheet(format string, width, height float64, dpi int) *Sheet {
	s := &Sheet{format: format, dot: float64(vg.Inch) / float64(dpi)}
	CheckSize(width, height, dpi)
	w, h := vg.Length(width), vg.Length(height)
	raster := func(background color.Color) *vgimg.Canvas {
		return vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(dpi), vgimg.UseBackgroundColor(background))
	}
	switch format {
	case "png":
		s.canvas = vgimg.PngCanvas{Canvas: raster(color.Transparent)}
	case "jpg", "jpeg":
		s.canvas = vgimg.JpegCanvas{Canvas: raster(color.White)}
	case "svg":
		s.canvas = vgsvg.New(w, h)
	case "pdf":
		s.canvas = vgpdf.New(w, h)
	default:
		fault.Raise(fault.Value, "the format of a picture must be png, jpg, svg or pdf, not %q", format)
	}
	s.area = draw.New(s.canvas)
	return s
}

// Save writes the picture to w.
func (s *Sheet) Save(w io.Writer) {
	var file bytes.Buffer
	fault.Must(s.canvas.WriteTo(&file))
	data := file.Bytes()
	if s.format == "svg" { // vgsvg embeds PNG under the wrong media type. Users' text has its quotes escaped.
		data = bytes.ReplaceAll(data, []byte(`"data:image/jpg;`), []byte(`"data:image/png;`))
	}
	fault.Must(w.Write(data))
}

// tint makes up for vgpdf, which takes premultiplied channels for plain ones.
func (s *Sheet) tint(c color.NRGBA) color.Color {
	if s.format == "pdf" {
		return color.RGBA(c)
	}
	return c
}

func pointAt(x, y float64) vg.Point { return vg.Point{X: vg.Length(x), Y: vg.Length(y)} }

// Clip keeps later lines and polygons inside a box: left, bottom, right and top.
func (s *Sheet) Clip(box []float64) {
	s.area.Rectangle = vg.Rectangle{Min: pointAt(box[0], box[1]), Max: pointAt(box[2], box[3])}
}

// A Pen says how a line is drawn.
type Pen struct {
	Color  color.NRGBA
	Width  float64
	Dashes []float64
}

// Line joins pairs of x and y, and breaks where one is not finite. Points that follow each
// other in a narrow column are thinned to their ends and extremes.
func (s *Sheet) Line(xy []float64, pen Pen, poll func()) {
	if pen.Color.A == 0 || !(pen.Width > 0) {
		return
	}
	style := draw.LineStyle{Color: s.tint(pen.Color), Width: vg.Length(pen.Width)}
	for _, d := range pen.Dashes {
		style.Dashes = append(style.Dashes, vg.Length(d))
	}
	var path []vg.Point
	var column run
	for i := 0; i <= len(xy); i += 2 {
		ends := i == len(xy) || !arith.IsFinite(xy[i]) || !arith.IsFinite(xy[i+1])
		if ends || math.Abs(xy[i]-column.first.x) > s.dot/4 {
			for _, p := range column.points() {
				path = append(path, pointAt(p.x, p.y))
			}
			column = run{}
		}
		if !ends {
			column.add(point{i, xy[i], xy[i+1]})
			continue
		}
		for _, visible := range s.area.ClipLinesXY(path) {
			poll()
			stroke(s.area, style, visible)
		}
		path = nil
	}
}

func stroke(area draw.Canvas, style draw.LineStyle, path []vg.Point) {
	const longest = 200 // points in a stroke: the rasteriser's time grows with their square
	for i := 0; i < len(path)-1; i += longest {
		area.StrokeLines(style, path[i:min(i+longest+1, len(path))])
	}
}

// Polygon fills and outlines pairs of x and y. It draws nothing if one is not finite.
func (s *Sheet) Polygon(xy []float64, face color.NRGBA, edge Pen, poll func()) {
	if len(xy) < 4 || slices.ContainsFunc(xy, func(v float64) bool { return !arith.IsFinite(v) }) {
		return
	}
	corners := make([]vg.Point, len(xy)/2)
	for i := range corners {
		corners[i] = pointAt(xy[2*i], xy[2*i+1])
	}
	if face.A > 0 {
		s.area.FillPolygon(s.tint(face), s.area.ClipPolygonXY(corners))
	}
	s.Line(slices.Concat(xy, xy[:2]), edge, poll)
}

// Image stretches img over a box.
func (s *Sheet) Image(img image.Image, box []float64) {
	s.area.SetColor(color.Black) // PDF draws images with the opacity of the colour
	s.area.DrawImage(vg.Rectangle{Min: pointAt(box[0], box[1]), Max: pointAt(box[2], box[3])}, img)
}

// Face returns the font of charts.
func Face(size float64, bold, italic bool) font.Face {
	f := plot.DefaultFont
	f.Variant = "Sans"
	if bold {
		f.Weight = xfont.WeightBold
	}
	if italic {
		f.Style = xfont.StyleItalic
	}
	return font.DefaultCache.Lookup(f, vg.Length(size))
}

// Text writes one line, whose baseline starts at x, y and is turned by angle radians.
func (s *Sheet) Text(text string, face font.Face, ink color.NRGBA, x, y, angle float64) {
	s.area.Push()
	defer s.area.Pop()
	s.area.Translate(pointAt(x, y))
	s.area.Rotate(angle)
	s.area.SetColor(s.tint(ink))
	if text = shorten(text, math.MaxInt); s.format == "svg" {
		s.area.FillString(face, vg.Point{}, text)
	} else if path := outline(text, face); len(path) > 0 {
		s.area.Fill(path)
	}
}

// outline returns the shapes of the letters, since vgpdf has no Greek and vgimg blurs what it turns.
func outline(text string, face font.Face) (path vg.Path) {
	const em = 1024
	var buffer sfnt.Buffer
	var left vg.Length
	var last vg.Point
	scale := face.Font.Size / em / 64
	place := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: left + vg.Length(p.X)*scale, Y: -vg.Length(p.Y) * scale}
	}
	for _, r := range text {
		glyph := fault.Must(face.Face.GlyphIndex(&buffer, r))
		for _, segment := range fault.Must(face.Face.LoadGlyph(&buffer, glyph, fixed.I(em), nil)) {
			to := place(segment.Args[0])
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(to)
			case sfnt.SegmentOpLineTo:
				path.Line(to)
			default: // TrueType's curves are all quadratic, and PDF's cubic
				control := to.Scale(2.0 / 3)
				to = place(segment.Args[1])
				path.CubeTo(last.Scale(1.0/3).Add(control), to.Scale(1.0/3).Add(control), to)
			}
			last = to
		}
		left += face.Width(string(r))
	}
	return path
}
