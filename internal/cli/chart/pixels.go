package chart

import (
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/numjit/numjit/internal/base/fault"
)

const rasterFormats = "png, jpg, gif, tiff or bmp"

// Encode writes pixels in a format. A GIF lasts for delay hundredths of a second, and has no global palette.
func Encode(w io.Writer, format string, img image.Image, delay int) {
	switch format {
	case "png":
		fault.Check(png.Encode(w, img))
	case "jpg", "jpeg":
		fault.Check(jpeg.Encode(w, onWhite(img), &jpeg.Options{Quality: 95}))
	case "gif":
		fault.Check(gif.EncodeAll(w, &gif.GIF{Image: []*image.Paletted{paletted(onWhite(img))}, Delay: []int{delay}}))
	case "tif", "tiff":
		fault.Check(tiff.Encode(w, img, &tiff.Options{Compression: tiff.Deflate}))
	case "bmp":
		fault.Check(bmp.Encode(w, onWhite(img)))
	default:
		fault.Raise(fault.Value, "the format of an image must be %s, not %q", rasterFormats, format)
	}
}

func onWhite(img image.Image) *image.RGBA {
	flat := image.NewRGBA(img.Bounds())
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, img, flat.Rect.Min, draw.Over)
	return flat
}

// paletted sorts the pixels into bins of like colours, and keeps the means of the fullest.
func paletted(img *image.RGBA) *image.Paletted {
	type bin struct {
		count int
		sums  [3]int
		index uint8
	}
	bins := make([]bin, 1<<15)
	binOf := func(p []uint8) *bin { return &bins[int(p[0]>>3)<<10|int(p[1]>>3)<<5|int(p[2]>>3)] }
	var used []*bin
	for p := range slices.Chunk(img.Pix, 4) {
		b := binOf(p)
		if b.count++; b.count == 1 {
			used = append(used, b)
		}
		b.sums = [3]int{b.sums[0] + int(p[0]), b.sums[1] + int(p[1]), b.sums[2] + int(p[2])}
	}
	slices.SortStableFunc(used, func(a, b *bin) int { return b.count - a.count })
	out := image.NewPaletted(img.Rect, nil)
	for _, b := range used {
		mean := func(c int) uint8 { return uint8((b.sums[c] + b.count/2) / b.count) }
		ink := color.RGBA{mean(0), mean(1), mean(2), 0xff}
		if len(out.Palette) < 256 {
			out.Palette = append(out.Palette, ink)
		}
		b.index = uint8(out.Palette.Index(ink))
	}
	for i := range out.Pix {
		out.Pix[i] = binOf(img.Pix[4*i:]).index
	}
	return out
}
