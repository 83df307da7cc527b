package chunked_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

func Example() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	in, out := zarr.Dir(filepath.Join(folder, "u.zarr")), zarr.Dir(filepath.Join(folder, "out.zarr"))
	if err := zarr.Save(ctx, in, np.Arange(12.0).Reshape(4, 3), zarr.WithChunks(2, 3)); err != nil {
		log.Fatal(err)
	}

	u, err := chunked.Open(ctx, in)
	if err != nil {
		log.Fatal(err)
	}
	anomaly := u.Sub(u.Mean(np.Axis(0)))
	plan, err := chunked.NewPlan(chunked.Save(anomaly, out), chunked.WithMemory(256<<20))
	if err != nil {
		log.Fatal(err) // it cannot fit, and nothing has been read or written
	}
	if err := plan.Run(ctx); err != nil {
		log.Fatal(err)
	}
	fmt.Println(zarr.Load(ctx, out))
	// Output:
	// [[-4.5 -4.5 -4.5]
	//  [-1.5 -1.5 -1.5]
	//  [ 1.5  1.5  1.5]
	//  [ 4.5  4.5  4.5]] <nil>
}

func ExampleApply() {
	x := chunked.FromArray([]float64{3, 4}).Rechunk(1)
	fmt.Println(chunked.Apply(np.OpSqrt, x.Mul(x).Sum()).Eval(context.Background()))
	// Output: 5.0 <nil>
}

func ExampleMapBlocks() {
	smooth := func(blocks ...*np.Array) *np.Array {
		b := blocks[0]
		return np.Roll(b, 1).Add(b).Add(np.Roll(b, -1)).Div(3) // wrong only in the halo, which is cut off
	}
	x := chunked.FromArray([]float64{0, 0, 0, 9, 0, 3}).Rechunk(3)
	fmt.Println(chunked.MapBlocks(smooth, x, chunked.WithHalo(1), np.WithMode("edge")).Eval(context.Background()))
	// Output: [0. 0. 3. 3. 4. 2.] <nil>
}
