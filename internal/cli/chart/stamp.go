package chart

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/numjit/numjit/internal/base/arith"
)

// Stamp returns a function that draws a shape about a point, at a size. On pixels, a small
// shape is drawn once for each size and each quarter of a pixel, and then copied.
func (s *Sheet) Stamp(shape []float64, width float64, poll func()) func(x, y, size float64, face, edge color.NRGBA) {
	const fine, largest = 4, 32 // steps in a pixel, and pixels from the middle
	corners, extent := make([]float64, len(shape)), 0.0
	for _, v := range shape {
		extent = max(extent, math.Abs(v))
	}
	outline := func(on *Sheet, x, y, size float64, face, edge color.NRGBA) {
		for i := 0; i < len(shape); i += 2 {
			corners[i], corners[i+1] = x+size*shape[i], y+size*shape[i+1]
		}
		on.Polygon(corners, face, Pen{Color: edge, Width: width}, poll)
	}
	masks := map[[4]int]image.Image{}
	return func(x, y, size float64, face, edge color.NRGBA) {
		poll()
		reach := (size*extent+width)/s.dot + 2
		if !arith.IsFinite(x+y+size) || math.Abs(x)+math.Abs(y) > 1e6 {
			return
		} else if s.raster == nil || reach > largest {
			outline(s, x, y, size, face, edge)
			return
		}
		steps := func(v float64) int { return int(math.Round(v / s.dot * fine)) }
		across, up, rounded := steps(x), steps(y), steps(size)
		half := int((float64(rounded)/fine*extent+width/s.dot)+2) + 1
		corner := s.pixelAt(float64(across>>2-half)*s.dot, float64(up>>2+half)*s.dot)
		clip := image.Rectangle{s.pixelAt(float64(s.area.Min.X), float64(s.area.Max.Y)), s.pixelAt(float64(s.area.Max.X), float64(s.area.Min.Y))}
		place := image.Rectangle{corner, corner.Add(image.Pt(2*half, 2*half))}.Intersect(clip)
		for part, ink := range [2]color.NRGBA{face, edge} {
			key := [4]int{across & 3, up & 3, rounded, part}
			if ink.A == 0 || place.Empty() {
				continue
			} else if masks[key] == nil {
				side, inks := float64(2*half)*s.dot, [2]color.NRGBA{}
				small, middle := NewSheet("png", side, side, int(s.raster.DPI())), func(step int) float64 { return side/2 + float64(step)/fine*s.dot }
				inks[part].A = 0xff
				outline(small, middle(key[0]), middle(key[1]), max(float64(rounded), 1)/fine*s.dot, inks[0], inks[1])
				mask := image.NewAlpha(small.Pixels().Bounds())
				draw.Draw(mask, mask.Rect, small.Pixels(), image.Point{}, draw.Src)
				masks[key] = mask
			}
			draw.DrawMask(s.raster.Image(), place, image.NewUniform(ink), image.Point{}, masks[key], place.Min.Sub(corner), draw.Over)
		}
	}
}

// pixelAt returns the corner between pixels that is nearest to a point of the page.
func (s *Sheet) pixelAt(x, y float64) image.Point {
	return image.Pt(int(math.Round((x+float64(s.shift.X))/s.dot)), s.raster.Image().Bounds().Dy()-int(math.Round((y+float64(s.shift.Y))/s.dot)))
}
