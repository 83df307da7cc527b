package npimage_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/interop/npimage"
	"github.com/numjit/numjit/np"
)

func Example() {
	img := image.NewGray(image.Rect(0, 0, 3, 2))
	pixels := npimage.FromImage(img)
	pixels.Set(200, 1, np.From(1)) // writes to img
	fmt.Println(pixels.Shape(), img.GrayAt(2, 1))

	turned, err := npimage.ToImage(np.Rot90(pixels))
	fmt.Println(turned.Bounds(), err)
	// Output:
	// [2 3 1] {200}
	// (0,0)-(2,3) <nil>
}

func TestViewsShareMemoryBothWays(t *testing.T) {
	bounds, part := image.Rect(-2, 3, 5, 9), image.Rect(1, 4, 5, 9)
	for _, whole := range []draw.Image{
		image.NewGray(bounds), image.NewGray16(bounds), image.NewNRGBA(bounds),
		image.NewRGBA(bounds), image.NewNRGBA64(bounds), image.NewRGBA64(bounds),
	} {
		sub := whole.(interface {
			SubImage(image.Rectangle) image.Image
		}).SubImage(part)
		a := npimage.FromImage(sub)
		back, err := npimage.ToImage(a)
		if err != nil {
			t.Fatal(err)
		}
		whole.Set(4, 8, color.RGBA64{0x1234, 0x5678, 0x9abc, 0xffff})
		want := color.RGBA64Model.Convert(whole.At(4, 8)).(color.RGBA64)
		if got := color.RGBA64Model.Convert(back.At(3, 4)); got != want || back.Bounds().Size() != part.Size() {
			t.Errorf("%T: got %v in %v, want %v", whole, got, back.Bounds(), want)
		}
		rgb := np.Values[uint8](npimage.RGB(sub).Index(4, 3))
		if !slices.Equal(rgb, []uint8{uint8(want.R >> 8), uint8(want.G >> 8), uint8(want.B >> 8)}) {
			t.Errorf("%T: RGB gives %v for %v", whole, rgb, want)
		}
	}
}

func TestOtherImagesAreCopied(t *testing.T) {
	bounds := image.Rect(1, 1, 3, 2)
	jpeg := image.NewYCbCr(bounds, image.YCbCrSubsampleRatio444)
	jpeg.Y[1], jpeg.Cb[1], jpeg.Cr[1] = color.RGBToYCbCr(90, 90, 90)
	for want, img := range map[string]image.Image{
		"[90 90 90]": jpeg,
		"[9 8 7 1]":  image.NewPaletted(bounds, color.Palette{color.NRGBA{9, 8, 7, 1}}),
	} {
		if got := npimage.FromImage(img).Index(0, 1).String(); got != want {
			t.Errorf("%T: got %s, want %s", img, got, want)
		}
	}
}

func TestToImageRepacks(t *testing.T) {
	readOnly := np.Ones(dtype.Uint8, 1, 1, 4)
	readOnly.SetWriteable(false)
	for want, a := range map[color.Color]*np.Array{
		color.NRGBA{1, 2, 3, 255}:       np.FromSlice([]uint8{1, 2, 3}, 1, 1, 3),
		color.NRGBA{7, 7, 7, 9}:         np.FromSlice([]uint8{7, 9}, 1, 1, 2),
		color.NRGBA{1, 1, 1, 1}:         readOnly,
		color.NRGBA64{1, 2, 300, 65535}: np.FromSlice([]uint16{1, 2, 300}, 1, 1, 3),
		color.Gray16{258}:               np.FromSlice([]uint16{258}, 1, 1),
		color.Gray{4}:                   np.Flip(np.FromSlice([]uint8{1, 2, 3, 4}, 2, 2)),
		color.Gray{5}:                   np.FromSlice([]uint8{4}, 1, 1).Lazy().Add(1),
		color.Gray{}:                    np.Zeros(dtype.Uint8, 0, 3),
	} {
		if img, err := npimage.ToImage(a); err != nil || img.At(0, 0) != want {
			t.Errorf("%#v: got %v, %v", a, img, err)
		}
	}
}

func TestFailures(t *testing.T) {
	if _, err := npimage.ToImage(np.Zeros(dtype.Uint8, 3, 8, 8)); !errors.Is(err, np.ErrShape) {
		t.Errorf("channels first: %v", err)
	}
	for _, a := range []*np.Array{nil, np.Zeros(dtype.Float32, 8, 8)} {
		if _, err := npimage.ToImage(a); err == nil {
			t.Errorf("%v was taken for an image", a)
		}
	}
	short := &image.Gray{Pix: make([]uint8, 3), Stride: 2, Rect: image.Rect(0, 0, 2, 2)}
	for _, img := range []image.Image{nil, short, image.NewUniform(color.Black)} {
		if np.Try(func() { npimage.FromImage(img) }) == nil {
			t.Errorf("%T was taken for an array", img)
		}
	}
}
