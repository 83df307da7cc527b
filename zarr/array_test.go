package zarr_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func randomOptions(r *rand.Rand, ndim int) []np.Option {
	chunks, shards := make([]int, ndim), make([]int, ndim)
	for i := range chunks {
		chunks[i] = 1 + r.IntN(9)
		shards[i] = chunks[i] * (1 + r.IntN(3))
	}
	opts := []np.Option{
		zarr.WithChunks(chunks...), zarr.WithFillValue(7), np.WithOrder(pick(r, "C", "F")),
		zarr.WithCompressor(pick(r, "none", "none", "zstd", "gzip", "zlib", "blosc", "blosc:blosclz"), 1),
	}
	return append(opts, pick(r, nil, []np.Option{zarr.WithFormat(2)}, []np.Option{zarr.WithChecksum()},
		[]np.Option{zarr.WithShards(shards...)}, []np.Option{zarr.WithShards(shards...), zarr.WithChecksum()})...)
}

func randomIndices(r *rand.Rand, shape []int) (indices []any) {
	for _, n := range shape[:r.IntN(len(shape)+1)] {
		at := func() int { return r.IntN(2*n+3) - n - 1 }
		index := pick[any](r, np.Whole, np.Span(at(), at()), np.From(at()).Step(pick(r, -7, -1, 2, 3, 11)), np.To(at()))
		if n > 0 && r.IntN(5) == 0 {
			index = r.IntN(2*n) - n
		}
		if indices = append(indices, index); r.IntN(10) == 0 {
			indices = append(indices, np.NewAxis)
		}
	}
	return indices
}

func TestRegionsAgreeWithAnArrayInMemory(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		shape := make([]int, r.IntN(4))
		for i := range shape {
			shape[i] = r.IntN(20)
		}
		dt, store := pick(r, dtype.Int16, dtype.Float64, dtype.Uint8), newMemory()
		a := must(zarr.Create(t.Context(), store, dt, shape, randomOptions(r, len(shape))...))
		want := np.Full(shape, 7, np.WithDType(dt))
		for range 6 {
			at := randomIndices(r, shape)
			part := want.Index(at...)
			value := pick[any](r, 7, 1, np.Arange(0, part.Size(), 1).Reshape(part.Shape()...), np.Arange(0, part.Size(), 1).AsType(dt).Reshape(part.Shape()...))
			want.Set(value, at...)
			check(t, a.Write(t.Context(), value, at...))
			at = randomIndices(r, shape)
			same(t, fmt.Sprint("seed ", seed, at), must(a.Read(t.Context(), at...)), want.Index(at...))
		}
		same(t, fmt.Sprint("seed ", seed), must(zarr.Load(t.Context(), store)), want)
	}
}
