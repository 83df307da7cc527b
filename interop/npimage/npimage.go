// Package npimage converts between Go's images and arrays of shape height × width × channel,
// without a copy where the layout allows. Element [0, 0] is the top left pixel of the
// image's bounds.
package npimage

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/np"
)

// deep is the dtype of a 16-bit sample, which package image keeps big-endian.
var deep = dtype.Uint16.NewByteOrder('>')

// FromImage returns the pixels of img. For these types, and their sub-images, it is a
// view, so that a write to either shows in both:
//
//	*image.Gray, *image.Alpha        1 channel of uint8
//	*image.Gray16, *image.Alpha16    1 channel of big-endian uint16
//	*image.NRGBA, *image.RGBA        4 channels of uint8
//	*image.NRGBA64, *image.RGBA64    4 channels of big-endian uint16
//
// The colours of RGBA and RGBA64 are as stored, multiplied by alpha. Any other image is
// copied as uint8: to red, green and blue if it is a YCbCr or CMYK image, as JPEG files
// give, and otherwise to those and alpha, as in NRGBA. It panics with an *np.Error if img
// is nil or has fewer pixels than its bounds need.
func FromImage(img image.Image) *np.Array {
	switch m := img.(type) {
	case nil:
		panic(fault.New(fault.Value, "the image is nil"))
	case *image.Gray:
		return view(m.Pix, m.Stride, m.Rect, 1, dtype.Uint8)
	case *image.Alpha:
		return view(m.Pix, m.Stride, m.Rect, 1, dtype.Uint8)
	case *image.Gray16:
		return view(m.Pix, m.Stride, m.Rect, 1, deep)
	case *image.Alpha16:
		return view(m.Pix, m.Stride, m.Rect, 1, deep)
	case *image.NRGBA:
		return view(m.Pix, m.Stride, m.Rect, 4, dtype.Uint8)
	case *image.RGBA:
		return view(m.Pix, m.Stride, m.Rect, 4, dtype.Uint8)
	case *image.NRGBA64:
		return view(m.Pix, m.Stride, m.Rect, 4, deep)
	case *image.RGBA64:
		return view(m.Pix, m.Stride, m.Rect, 4, deep)
	case *image.YCbCr, *image.CMYK:
		opaque := (*image.RGBA)(canvas(img.Bounds())) // the type that draw has fast paths for
		draw.Draw(opaque, opaque.Rect, img, opaque.Rect.Min, draw.Src)
		return FromImage(opaque).Index(np.Ellipsis, np.To(3))
	}
	copied := canvas(img.Bounds())
	for y := copied.Rect.Min.Y; y < copied.Rect.Max.Y; y++ {
		for x := copied.Rect.Min.X; x < copied.Rect.Max.X; x++ {
			copied.SetNRGBA(x, y, color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA))
		}
	}
	return FromImage(copied)
}

// RGB returns the red, green and blue of any image as uint8, as models expect them. It is
// a view wherever [FromImage] gives one, and read-only for a grey image. Alpha is dropped,
// and a 16-bit sample keeps its high byte.
func RGB(img image.Image) *np.Array {
	a := FromImage(img)
	if a.DType() == deep {
		a = a.View(dtype.Uint8).Index(np.Ellipsis, np.Whole.Step(2))
	}
	if shape := a.Shape(); shape[2] == 1 {
		return np.BroadcastTo(a, []int{shape[0], shape[1], 3})
	}
	return a.Index(np.Ellipsis, np.To(3))
}

// canvas is image.NewNRGBA under the memory limit.
func canvas(bounds image.Rectangle) *image.NRGBA {
	pix, _ := np.Data[uint8](np.Zeros(dtype.Uint8, bounds.Dy(), bounds.Dx(), 4))
	return &image.NRGBA{Pix: pix, Stride: 4 * bounds.Dx(), Rect: bounds}
}

func view(pix []uint8, stride int, bounds image.Rectangle, channels int, dt dtype.DType) *np.Array {
	if bounds.Empty() {
		return np.Zeros(dt, max(bounds.Dy(), 0), max(bounds.Dx(), 0), channels)
	}
	samples := np.FromBuffer(pix[:len(pix)-len(pix)%dt.ItemSize()], np.WithDType(dt))
	return np.AsStrided(samples, np.WithShape(bounds.Dy(), bounds.Dx(), channels),
		np.WithStrides(stride, channels*dt.ItemSize(), dt.ItemSize()))
}

// ToImage returns an array of uint8 or uint16 as an image: an *image.Gray or Gray16 for
// one channel or no third axis, and an *image.NRGBA or NRGBA64 for two (grey and alpha),
// three (opaque) or four. Other shapes and dtypes are an error, as only the caller knows
// how they scale.
//
// The image shares a's memory if that is writable, not mapped from a file, and laid out as
// [FromImage] would give it. Otherwise it is a copy.
func ToImage(a *np.Array) (img image.Image, err error) {
	defer np.Catch(&err)
	a = samplesOf(np.AsArray(a))
	if !isPixelMemory(a) {
		a = repack(a)
	}
	shape := a.Shape()
	bounds := image.Rect(0, 0, shape[1], shape[0])
	stride := shape[1] * shape[2] * a.ItemSize()
	var pix []uint8
	if a.Size() > 0 {
		rowBytes := stride
		if shape[0] > 1 {
			stride = a.Strides()[0]
		}
		h := (*core.Array)(a)
		pix = core.Elements[uint8](h.Escape().View(dtype.Uint8, 0, []int{(shape[0]-1)*stride + rowBytes}, nil))
	}
	switch grey := shape[2] == 1; {
	case grey && a.DType() == deep:
		return &image.Gray16{Pix: pix, Stride: stride, Rect: bounds}, nil
	case grey:
		return &image.Gray{Pix: pix, Stride: stride, Rect: bounds}, nil
	case a.DType() == deep:
		return &image.NRGBA64{Pix: pix, Stride: stride, Rect: bounds}, nil
	}
	return &image.NRGBA{Pix: pix, Stride: stride, Rect: bounds}, nil
}

// samplesOf checks that a can be an image, and gives it three axes.
func samplesOf(a *np.Array) *np.Array {
	if a.NDim() == 2 {
		a = a.Index(np.Ellipsis, np.NewAxis)
	}
	if shape := a.Shape(); len(shape) != 3 || shape[2] < 1 || shape[2] > 4 {
		fault.Raise(fault.Shape, "an image has shape (height, width) or (height, width, 1 to 4 channels), not %s", layout.Format(shape))
	}
	if dt := a.DType().Native(); dt != dtype.Uint8 && dt != dtype.Uint16 {
		fault.Raise(fault.Type, "an image holds uint8 or uint16, not %v: scale the values and cast them", dt)
	}
	return a
}

func isPixelMemory(a *np.Array) bool {
	shape := a.Shape()
	switch {
	case !a.Flags().Writeable, (*core.Array)(a).Is(core.Mapped), a.Size() == 0:
		return false
	case a.DType() != dtype.Uint8 && a.DType() != deep, shape[2] != 1 && shape[2] != 4:
		return false
	}
	row := a.Index(0)
	return row.Flags().CContiguous && (shape[0] == 1 || a.Strides()[0] >= row.NBytes())
}

// repack copies a into one channel or four.
func repack(a *np.Array) *np.Array {
	dt, shape := dtype.Uint8, a.Shape()
	if a.ItemSize() == 2 {
		dt = deep
	}
	if shape[2] == 1 {
		return np.NewArray(a, np.WithDType(dt), np.WithOrder("C")).Eval()
	}
	colour, alpha := any(a), any(int(dtype.IInfo(dt).Max))
	if last := shape[2] - 1; last != 2 {
		colour, alpha = a.Index(np.Ellipsis, np.To(last)), a.Index(np.Ellipsis, last)
	}
	packed := np.Zeros(dt, shape[0], shape[1], 4)
	packed.Set(colour, np.Ellipsis, np.To(3))
	packed.Set(alpha, np.Ellipsis, 3)
	return packed
}
