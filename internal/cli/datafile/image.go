package datafile

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/interop/npimage"
	"github.com/numjit/numjit/np"
)

const jpegQuality = 95

func readImage(f *File, in input) *np.Array {
	l := f.loader
	img := DecodeImage(l.Env, l.readAll(in))
	paletted, hasPalette := img.(*image.Paletted)
	if l.Indices && hasPalette {
		img = &image.Gray{Pix: paletted.Pix, Stride: paletted.Stride, Rect: paletted.Rect}
	} else if hasPalette {
		f.note("read the colours of its palette; for the indices, as of a mask, give --indices")
	}
	return Pixels(l.Env, img)
}

// DecodeImage reads the content of an image file, within the memory limit.
func DecodeImage(env *core.Env, encoded []byte) image.Image {
	config, _, err := image.DecodeConfig(bytes.NewReader(encoded))
	if err != nil {
		fault.Raise(fault.Format, "not a PNG or JPEG image that can be read: %w", err)
	}
	const widestPixel = 8
	env.Reserve(layout.Bytes([]int{config.Height, config.Width}, widestPixel))
	img, _, err := image.Decode(bytes.NewReader(encoded))
	if err != nil {
		fault.Raise(fault.Format, "the image is damaged: %w", err)
	}
	return img
}

// Pixels gives the shapes that Python's image libraries do: no channel axis for grey,
// and alpha only if the file has it.
func Pixels(env *core.Env, img image.Image) *np.Array {
	pixels := npimage.FromImage(img)
	if pixels.Shape()[2] == 1 {
		pixels = pixels.Index(np.Ellipsis, 0)
	} else if !hasAlpha(img) {
		pixels = pixels.Index(np.Ellipsis, np.To(3))
	}
	return np.AsContiguousArray(pixels, np.WithDType(pixels.DType().Native()), option(env))
}

// hasAlpha relies on package png, which decodes to RGBA only the files that have none.
func hasAlpha(img image.Image) bool {
	if paletted, ok := img.(*image.Paletted); ok {
		return !paletted.Opaque()
	}
	return img.ColorModel() == color.NRGBAModel || img.ColorModel() == color.NRGBA64Model
}

// picture takes a bool as black or white, and any integers that fit a byte. It does not
// guess at the scale of anything else.
func picture(t *Target, a *np.Array) image.Image {
	env := option(t.Env)
	switch dt := a.DType().Native(); {
	case a.Size() == 0:
		fault.Raise(fault.Value, "an image cannot be empty")
	case dt == dtype.Bool:
		a = np.Where(a, uint8(255), uint8(0), env)
	case dt == dtype.Uint8, dt == dtype.Uint16:
	case dt.IsInteger() && np.Item[bool](a.Lazy().GreaterEqual(0).And(a.Lazy().LessEqual(255)).All().Eval(env)):
		a = a.AsType(dtype.Uint8, env)
	default:
		fault.Raise(fault.Type, "an image holds whole numbers from 0 to 255, or uint16, and this is %v: "+
			"scale and cast it, as in (255 * x).clip(0, 255).astype(np.uint8), or draw it with numjit plot", dt)
	}
	return fault.Must(npimage.ToImage(a))
}

// Translucent keeps png.Encode from dropping an alpha channel that is all opaque.
type Translucent struct{ image.Image }

// Opaque is always false.
func (Translucent) Opaque() bool { return false }

func writePNG(t *Target, w io.Writer, a *np.Array) {
	img := picture(t, a)
	if o, ok := img.(interface{ Opaque() bool }); ok && hasAlphaChannel(a) && o.Opaque() {
		img = Translucent{img}
	}
	fault.Check(png.Encode(w, img))
}

func writeJPEG(t *Target, w io.Writer, a *np.Array) {
	img := picture(t, a)
	if hasAlphaChannel(a) || a.DType().Native() == dtype.Uint16 {
		fault.Raise(fault.Value, "a JPEG file holds neither alpha nor 16 bits: save as .png")
	}
	fault.Check(jpeg.Encode(w, img, &jpeg.Options{Quality: jpegQuality}))
}

func hasAlphaChannel(a *np.Array) bool { return a.NDim() == 3 && a.Shape()[2]%2 == 0 }
