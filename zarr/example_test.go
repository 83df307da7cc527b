package zarr_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

func Example() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)

	a, err := zarr.Create(ctx, zarr.Dir(folder), dtype.Float32, []int{1e6, 1e6}, zarr.WithChunks(100, 100), zarr.WithFillValue(-1))
	if err != nil {
		log.Fatal(err)
	}
	if err := a.Write(ctx, np.Arange(3), 5000, np.Span(99, 102)); err != nil { // stores two chunks
		log.Fatal(err)
	}
	fmt.Println(a.Read(ctx, 5000, np.Span(98, 103)))
	// Output: [-1.  0.  1.  2. -1.] <nil>
}

// A group of arrays with named axes is a dataset to xarray.
func ExampleGroup() {
	ctx := context.Background()
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)

	g, err := zarr.CreateGroup(ctx, zarr.Dir(folder))
	if err != nil {
		log.Fatal(err)
	}
	err = g.Save(ctx, "heat", np.Ones(dtype.Float32, 365, 4), zarr.WithDimensionNames("day", "city"), zarr.WithAttrs(map[string]any{"units": "K"}))
	if err != nil {
		log.Fatal(err)
	}
	if err := g.Consolidate(ctx); err != nil {
		log.Fatal(err)
	}
	heat, err := g.Open(ctx, "heat")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(heat.Shape(), heat.DimensionNames(), heat.Attrs())
	// Output: [365 4] [day city] map[units:K]
}
