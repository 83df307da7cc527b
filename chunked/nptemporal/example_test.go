package nptemporal_test

import (
	"context"
	"log"

	"go.temporal.io/sdk/client"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/chunked/nptemporal"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

func Example() {
	ctx := context.Background()
	c, err := client.Dial(client.Options{HostPort: "127.0.0.1:7233"})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()

	u, err := chunked.Open(ctx, zarr.Dir("/shared/u.zarr"))
	if err != nil {
		log.Fatal(err)
	}
	plan, err := chunked.NewPlan(chunked.Save(u.Sub(u.Mean(np.Axis(0))), zarr.Dir("/shared/anomaly.zarr")), chunked.WithMemory(4<<30))
	if err != nil {
		log.Fatal(err)
	}
	if err := plan.Run(ctx, chunked.WithExecutor(nptemporal.New(c, "numjit"))); err != nil {
		log.Fatal(err)
	}
}

// A worker of one's own can run functions that numjit-cluster's does not have.
func ExampleServe() {
	c, err := client.Dial(client.Options{HostPort: "127.0.0.1:7233"})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()

	sorted := chunked.WithFunc("sorted", func(blocks ...*np.Array) *np.Array { return np.Sort(blocks[0]) })
	if err := nptemporal.Serve(context.Background(), c, "numjit", []zarr.Store{zarr.Dir("/shared")}, sorted); err != nil {
		log.Fatal(err)
	}
}
