// Detect does the work on both sides of an object detector. It fits a picture into the
// model's input buffer, and thins the model's predictions by non-maximum suppression.
//
//	go run ./examples/detect examples/detect/scene.png examples/detect/predictions.npy
//
// The predictions stand in for the model: a row of centre x, centre y, width, height and
// score for each candidate, in the input's pixels.
package main

import (
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"log"
	"os"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/interop/npimage"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

const (
	side       = 224 // of the model's input
	minScore   = 0.25
	maxOverlap = 0.45
)

var (
	mean = np.FromSlice([]float32{.485, .456, .406})
	std  = np.FromSlice([]float32{.229, .224, .225})
)

// preprocess scales img into the top left of dst, a 3 × side × side buffer of zeros, and
// returns the scale.
func preprocess(dst []float32, img image.Image) float64 {
	size := img.Bounds().Size()
	longest := max(size.X, size.Y)
	height, width := size.Y*side/longest, size.X*side/longest
	nearest := func(n int) *np.Array { return np.Arange(n).Mul(longest).FloorDiv(side) }
	pixels := npimage.RGB(img).Index(np.Ix(nearest(height), nearest(width)))

	// One pass converts, normalises and reorders, straight into dst.
	x := pixels.Lazy().AsType(dtype.Float32).Div(255).Sub(mean).Div(std)
	x.Transpose(2, 0, 1).Eval(np.Out(np.Wrap(dst, 3, side, side).Index(np.Whole, np.To(height), np.To(width))))
	return side / float64(longest)
}

// suppress returns the corners and the score of each prediction that no better one overlaps.
func suppress(predictions *np.Array) *np.Array {
	p := predictions.Index(predictions.Index(np.Whole, 4).Greater(minScore))
	centre, extent, score := p.Index(np.Whole, np.To(2)), p.Index(np.Whole, np.Span(2, 4)), p.Index(np.Whole, 4)
	low, high, area := centre.Sub(extent.Div(2)), centre.Add(extent.Div(2)), extent.Prod(np.Axis(1))

	var kept []int
	for order := score.Neg().ArgSort(np.WithStable()); order.Len() > 0; {
		best, rest := np.Item[int](order, 0), order.Index(np.From(1))
		kept = append(kept, best)
		sides := np.Minimum(high.Index(rest).Lazy(), high.Index(best)).Sub(np.Maximum(low.Index(rest), low.Index(best)))
		shared := np.Maximum(sides, 0).Prod(np.Axis(1))
		overlap := shared.Div(area.Index(rest).Add(area.Index(best)).Sub(shared))
		order = rest.Index(overlap.LessEqual(maxOverlap))
	}
	return np.ColumnStack([]*np.Array{low, high, score}).Index(kept)
}

func run(out io.Writer, picture, predicted string) (err error) {
	defer np.Catch(&err) // predictions of the wrong shape become an error
	f, err := os.Open(picture)
	if err != nil {
		return err
	}
	defer f.Close()
	img, _, err := image.Decode(f)
	if err != nil {
		return err
	}
	input := make([]float32, 3*side*side)
	scale := preprocess(input, img)
	fmt.Fprintf(out, "channel means %.4f\n", np.Wrap(input, 3, -1).Mean(np.Axis(1)))

	predictions, err := npio.Load(predicted)
	if err != nil {
		return err
	}
	for _, box := range suppress(predictions).Rows() {
		fmt.Fprintf(out, "score %.2f at %3.0f\n", box.Index(4), box.Index(np.To(4)).Div(scale))
	}
	return nil
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: detect PICTURE PREDICTIONS.npy")
	}
	if err := run(os.Stdout, os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
