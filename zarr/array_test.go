package zarr_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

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
		dt, store := pick(r, dtype.Int16, dtype.Float64, dtype.Uint8, dtype.String), newMemory()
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

func TestARegionTouchesOnlyItsChunks(t *testing.T) {
	x := np.Arange(100*100).Reshape(100, 100)
	raw := zarr.WithCompressor("none", 0)
	const index = 25*16 + 4
	for _, c := range []struct {
		opts  []np.Option
		at    []any
		keys  string
		bytes int // or 0, where that depends on the compressor
	}{
		{nil, []any{np.Span(15, 25), 99}, "c/1/9 c/2/9", 0},
		{nil, []any{np.Whole.Step(-45), 3}, "c/0/0 c/5/0 c/9/0", 0},
		{nil, []any{np.Span(5, 5)}, "", 0},
		{[]np.Option{zarr.WithFormat(2)}, []any{42, 17}, "4.1", 0},
		{[]np.Option{raw}, []any{42, np.Span(11, 14)}, "c/4/1", 3 * 8},
		{[]np.Option{raw, zarr.WithShards(50, 50)}, []any{62, 17}, "c/1/0 c/1/0", index + 800},
		{[]np.Option{raw, zarr.WithShards(50, 50)}, []any{0, np.Span(45, 55)}, "c/0/0 c/0/0 c/0/1 c/0/1", 2 * (index + 800)},
	} {
		store := newMemory()
		check(t, zarr.Save(t.Context(), store, x, append(c.opts, zarr.WithChunks(10, 10))...))
		a := must(zarr.Open(t.Context(), store))
		store.gets, store.bytes = nil, 0
		same(t, c.keys, must(a.Read(t.Context(), c.at...)), x.Index(c.at...))
		if slices.Sort(store.gets); strings.Join(store.gets, " ") != c.keys || c.bytes > 0 && store.bytes != c.bytes {
			t.Errorf("%v read %d bytes of %v, want %d of %s", c.at, store.bytes, store.gets, c.bytes, c.keys)
		}
	}
}

func TestAWriteReadsOnlyTheChunksThatItCuts(t *testing.T) {
	store := newMemory()
	a := must(zarr.Create(t.Context(), store, dtype.Float32, []int{25}, zarr.WithChunks(10), zarr.WithFillValue(math.NaN())))
	store.gets = nil
	check(t, a.Write(t.Context(), 1, np.From(5)))
	check(t, a.Write(t.Context(), math.NaN(), np.Span(10, 20)))
	if got := fmt.Sprint(store.gets, store.keys()); got != "[c/0] [c/0 c/2 zarr.json]" {
		t.Error(got)
	}
}

func TestReadInto(t *testing.T) {
	store, x := newMemory(), np.Arange(12).Reshape(3, 4)
	check(t, zarr.Save(t.Context(), store, x, zarr.WithChunks(2, 2)))
	a, dst := must(zarr.Open(t.Context(), store)), np.Zeros(dtype.Float32, 4, 2)
	check(t, a.ReadInto(t.Context(), dst.T(), np.From(1)))
	same(t, "cast", dst.T(), x.Index(np.From(1)).AsType(dtype.Float32))
	fails(t, a.ReadInto(t.Context(), dst), np.ErrShape, "(3, 4)", "(4, 2)")
	fails(t, a.ReadInto(t.Context(), np.Zeros(dtype.Bool, 3, 4)), nil, "same_kind")
	fails(t, a.ReadInto(t.Context(), nil), nil, "nil")
}

func TestMistakesAreErrors(t *testing.T) {
	ctx := t.Context()
	for want, opts := range map[string][]np.Option{
		"each of 2 axes": {zarr.WithChunks(2)}, "positive": {zarr.WithChunks(0, 1)},
		"do not divide": {zarr.WithChunks(2, 2), zarr.WithShards(3, 2)}, "need version 3": {zarr.WithFormat(2), zarr.WithChecksum()},
		"2 or 3": {zarr.WithFormat(4)}, `"lzma"`: {zarr.WithCompressor("lzma", 1)}, "from 0 to 9": {zarr.WithCompressor("gzip", 10)},
		"only blosc": {zarr.WithShuffle("shuffle")}, "1 dimension names": {zarr.WithDimensionNames("x")},
		"300": {zarr.WithFillValue(300)}, "chan": {zarr.WithAttrs(map[string]any{"a": make(chan int)})}, "axis": {np.Axis(0)},
	} {
		store := newMemory()
		_, err := zarr.Create(ctx, store, dtype.Uint8, []int{4, 4}, opts...)
		if fails(t, err, nil, want); len(store.values) > 0 {
			t.Errorf("%s: it left %v", want, store.keys())
		}
	}
	a := must(zarr.Create(ctx, newMemory(), dtype.Uint8, []int{4, 4}))
	for want, at := range map[string][]any{
		"out of bounds": {4}, "too many": {0, 0, 0}, "single ellipsis": {np.Ellipsis, np.Ellipsis}, "takes integers": {[]int{1}},
	} {
		_, err := a.Read(ctx, at...)
		fails(t, err, np.ErrIndex, want)
	}
	fails(t, a.Write(ctx, []int{1, 2, 3}), np.ErrShape, "(3,)")
	stopped, stop := context.WithCancel(ctx)
	stop()
	fails(t, a.Write(stopped, 1), context.Canceled)
}

// Chunks leave and join the shard, which moves the others within it.
func TestReadersAndWritersShareAShard(t *testing.T) {
	a := must(zarr.Create(t.Context(), yielding{newMemory()}, dtype.Int64, []int{8}, zarr.WithChunks(1), zarr.WithShards(8), zarr.WithCompressor("none", 0)))
	var running sync.WaitGroup
	for i := range 8 {
		running.Go(func() {
			for round := range 50 {
				want := round % 2 * (i + 1)
				err := a.Write(t.Context(), want, i)
				got, readErr := a.Read(t.Context(), i)
				if err := errors.Join(err, readErr); err != nil || np.Item[int](got) != want {
					t.Errorf("element %d is %v (%v), want %d", i, got, err, want)
					return
				}
			}
		})
	}
	running.Wait()
}

func TestAWriteOfPartOfAChunkUndoesNoOther(t *testing.T) {
	a := must(zarr.Create(t.Context(), yielding{newMemory()}, dtype.Int64, []int{2}))
	for round := 1; round < 100; round++ {
		var running sync.WaitGroup
		var errs [2]error
		running.Go(func() { errs[0] = a.Write(t.Context(), round) })
		running.Go(func() { errs[1] = a.Write(t.Context(), -1, 0) })
		running.Wait()
		check(t, errors.Join(errs[:]...))
		if got := np.Item[int](must(a.Read(t.Context(), 1))); got != round {
			t.Fatalf("the element that only one wrote is %d, want %d", got, round)
		}
	}
}

// A yielding store lets other goroutines in before and after each read.
type yielding struct{ *memory }

func (y yielding) Get(ctx context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	runtime.Gosched()
	defer runtime.Gosched()
	return y.memory.Get(ctx, key, offset, length)
}

func BenchmarkLoad(b *testing.B) {
	x := np.Sin(np.Arange(1 << 22).Div(1e4)).Mul(1e3).Round().AsType(dtype.Float32)
	for _, name := range []string{"none", "zstd", "gzip", "blosc:lz4", "blosc:zstd"} {
		b.Run(name, func(b *testing.B) {
			store := zarr.Dir(b.TempDir())
			check(b, zarr.Save(b.Context(), store, x, zarr.WithCompressor(name, 1)))
			b.SetBytes(int64(x.NBytes()))
			for b.Loop() {
				must(zarr.Load(b.Context(), store))
			}
		})
	}
}

func TestAttributesKeepTheirOwnText(t *testing.T) {
	g, err := zarr.CreateGroup(t.Context(), zarr.Dir(t.TempDir()), zarr.WithAttrs(map[string]any{"a": weekday(1)}))
	if err != nil || g.Attrs()["a"] != "Monday" {
		t.Fatal(g.Attrs(), err)
	}
}

type weekday int

func (d weekday) MarshalText() ([]byte, error) { return []byte(time.Weekday(d).String()), nil }
