package chart

import (
	"bytes"
	"cmp"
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
	"gonum.org/v1/plot/vg/vgeps"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Sheet is a picture being drawn. Lengths are in points, from the bottom left corner.
type Sheet struct {
	canvas vg.CanvasWriterTo
	raster *vgimg.Canvas // unless it is a drawing of lines
	pages  int
	shift  vg.Point    // of the page, on the sheet
	area   draw.Canvas // what lines and polygons are clipped to
	format string
	dot    float64 // the side of a pixel
}

// CheckSize fails if a picture is empty or too large.
func CheckSize(width, height float64, dpi int) {
	across, down := math.Round(width*float64(dpi)/72), math.Round(height*float64(dpi)/72)
	if fits := dpi > 0 && min(across, down) >= 1 && max(across, down) <= MaxSide; !fits {
		fault.Raise(fault.Value, "a picture's sides must be from 1 to %d pixels, not %.0f and %.0f", MaxSide, across, down)
	}
}

// NewSheet starts a transparent picture in the format svg, pdf or eps, or in one that Encode writes.
func NewSheet(format string, width, height float64, dpi int) *Sheet {
	s := &Sheet{format: format, dot: float64(vg.Inch) / float64(dpi)}
	CheckSize(width, height, dpi)
	switch w, h := vg.Length(width), vg.Length(height); format {
	case "png", "jpg", "jpeg", "gif", "tif", "tiff", "bmp":
		s.raster = vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(dpi), vgimg.UseBackgroundColor(color.Transparent))
		s.canvas = vgimg.PngCanvas{Canvas: s.raster}
	case "svg":
		s.canvas = vgsvg.New(w, h)
	case "pdf":
		s.canvas = vgpdf.New(w, h)
	case "eps", "ps":
		s.canvas, s.format = vgeps.New(w, h), "eps"
	default:
		fault.Raise(fault.Value, "the format of a picture must be svg, pdf, eps, %s, not %q", rasterFormats, format)
	}
	s.area = draw.New(s.canvas)
	return s
}

// Page lets marks draw, with a box of theirs in the middle of the sheet. A PDF may have several pages.
func (s *Sheet) Page(box []float64, marks func()) {
	if pdf, ok := s.canvas.(*vgpdf.Canvas); ok && s.pages > 0 {
		pdf.NextPage()
	}
	s.pages++
	width, height := s.canvas.Size()
	s.area.Push()
	defer s.area.Pop()
	s.shift = pointAt(float64(width)-box[0]-box[2], float64(height)-box[1]-box[3]).Scale(0.5)
	s.area.Translate(s.shift)
	marks()
}

// Pixels returns what a sheet of pixels shows.
func (s *Sheet) Pixels() image.Image { return s.raster.Image() }

// Save writes the picture to w.
func (s *Sheet) Save(w io.Writer) {
	if s.raster != nil {
		Encode(w, s.format, s.Pixels(), 0)
		return
	}
	var file bytes.Buffer
	fault.Must(s.canvas.WriteTo(&file))
	data := file.Bytes()
	switch s.format {
	case "svg": // vgsvg embeds PNG under the wrong media type. Users' text has its quotes escaped.
		data = bytes.ReplaceAll(data, []byte(`"data:image/jpg;`), []byte(`"data:image/png;`))
	case "eps": // vgeps starts with one % too many
		data = bytes.Replace(data, []byte("%%!PS"), []byte("%!PS"), 1)
	}
	fault.Must(w.Write(data))
}

// tint makes up for vgpdf, which takes premultiplied channels for plain ones, and for EPS, which has no alpha.
func (s *Sheet) tint(c color.NRGBA) color.Color {
	switch s.format {
	case "pdf":
		return color.RGBA(c)
	case "eps":
		flat := color.RGBAModel.Convert(c).(color.RGBA)
		return color.RGBA{flat.R + ^c.A, flat.G + ^c.A, flat.B + ^c.A, 0xff}
	}
	return c
}

// snap moves a short path whose sides are all level or upright onto the pixels, where it is sharp.
func (s *Sheet) snap(path []vg.Point, width float64) {
	if s.raster == nil || len(path) > 5 {
		return
	}
	for i := 1; i < len(path); i++ {
		if d := path[i].Sub(path[i-1]); min(max(d.X, -d.X), max(d.Y, -d.Y)) > 1e-6 || width == 0 && i < 3 && math.Abs(float64(d.X+d.Y)) < 2*s.dot {
			return
		}
	}
	odd := math.Mod(math.Round(width/s.dot), 2) / 2
	onto := func(v vg.Length) vg.Length { return vg.Length((math.Floor(float64(v)/s.dot-odd+0.5001) + odd) * s.dot) }
	for i, p := range path {
		path[i] = vg.Point{X: onto(p.X), Y: onto(p.Y)}
	}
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
			s.snap(visible, pen.Width)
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
	corners := make([]vg.Point, len(xy)/2, len(xy)/2+1)
	for i := range corners {
		corners[i] = pointAt(xy[2*i], xy[2*i+1])
	}
	if face.A > 0 {
		s.snap(append(corners, corners[0]), 0)
		s.area.FillPolygon(s.tint(face), s.area.ClipPolygonXY(corners))
	}
	s.Line(slices.Concat(xy, xy[:2]), edge, poll)
}

// Image stretches img over a box.
func (s *Sheet) Image(img *image.NRGBA, box []float64) {
	if s.format == "eps" {
		s.mosaic(img, box)
		return
	}
	s.area.SetColor(color.Black) // PDF draws images with the opacity of the colour
	s.area.DrawImage(vg.Rectangle{Min: pointAt(box[0], box[1]), Max: pointAt(box[2], box[3])}, img)
}

// mosaic fills a rectangle for each run of like pixels, since vgeps has no images.
func (s *Sheet) mosaic(img *image.NRGBA, box []float64) {
	size := img.Rect.Size()
	corner := func(x, y int) vg.Point {
		return pointAt(box[0]+(box[2]-box[0])*float64(x)/float64(size.X), box[3]+(box[1]-box[3])*float64(y)/float64(size.Y))
	}
	for y := range size.Y {
		for start, x := 0, 1; x <= size.X; x++ {
			if ink := img.NRGBAAt(start, y); x == size.X || img.NRGBAAt(x, y) != ink {
				if ink.A > 0 {
					s.area.SetColor(s.tint(ink))
					s.area.Fill(vg.Rectangle{Min: corner(start, y+1), Max: corner(x, y)}.Path())
				}
				start = x
			}
		}
	}
}

// Face returns the font of charts, whose variant is Sans, Serif or Mono.
func Face(variant string, size float64, bold, italic bool) font.Face {
	f := plot.DefaultFont
	f.Variant = font.Variant(variant)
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

// standIns are what is drawn for signs that the font lacks. A negative one is turned upside down.
var standIns = map[rune]rune{
	'∇': -'Δ', '⊥': -'T', '∓': -'±', '∀': -'A', '∪': -'∩', '∈': 'є', '∝': 'α', '⟨': '‹', '⟩': '›', '≪': '«', '≫': '»', '⇒': '→', '⊙': 'ʘ', '∮': '∫', '≃': '≈',
}

// outline returns the shapes of the letters, since vgpdf has no Greek and vgimg blurs what it turns.
func outline(text string, face font.Face) (path vg.Path) {
	const em = 1024
	var buffer sfnt.Buffer
	var left vg.Length
	var last vg.Point
	var turned bool
	scale := face.Font.Size / em / 64
	place := func(p fixed.Point26_6) vg.Point {
		if turned {
			p.Y = -p.Y - em*64*2/3
		}
		return vg.Point{X: left + vg.Length(p.X)*scale, Y: -vg.Length(p.Y) * scale}
	}
	for _, r := range text {
		shape := cmp.Or(standIns[r], r)
		turned = shape < 0
		glyph := fault.Must(face.Face.GlyphIndex(&buffer, max(shape, -shape)))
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
