package zarr_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/zarr"
)

func TestACorruptChunkNamesItsKey(t *testing.T) {
	x := np.Arange(4000).Reshape(40, 100)
	for name, opts := range map[string][]np.Option{
		"zstd": nil, "gzip": {zarr.WithCompressor("gzip", 1)}, "zlib": {zarr.WithCompressor("zlib", 1)},
		"blosc": {zarr.WithCompressor("blosc:lz4", 5)}, "none": {zarr.WithCompressor("none", 0)},
		"checksum": {zarr.WithCompressor("none", 0), zarr.WithChecksum()},
		"shards":   {zarr.WithChunks(10, 25), zarr.WithShards(20, 50)},
	} {
		for damage, f := range map[string]func([]byte) []byte{
			"empty": func([]byte) []byte { return []byte{} }, "halved": func(b []byte) []byte { return b[:len(b)/2] },
			"one short": func(b []byte) []byte { return b[:len(b)-1] }, "text": func([]byte) []byte { return []byte("<html>Please log in</html>") },
			"flipped": func(b []byte) []byte { b[len(b)/2] ^= 0x10; return b },
		} {
			if damage == "flipped" && (name == "none" || name == "blosc") {
				continue // they have no checksum
			}
			t.Run(name+" "+damage, func(t *testing.T) {
				store := newMemory()
				check(t, zarr.Save(t.Context(), store, x, append([]np.Option{zarr.WithChunks(20, 50)}, opts...)...))
				store.values["c/1/0"] = f(store.values["c/1/0"])
				a := must(zarr.Open(t.Context(), store))
				_, err := a.Read(t.Context())
				fails(t, err, zarr.ErrFormat, "memory/c/1/0", "corrupt")
				same(t, "the other chunks", must(a.Read(t.Context(), np.To(20))), x.Index(np.To(20)))
				check(t, a.Write(t.Context(), x))
				same(t, "written again", must(a.Read(t.Context())), x)
			})
		}
	}
}

const plainDocument = `{"zarr_format": 3, "node_type": "array", "shape": [8], "data_type": "int16", "fill_value": 0,
"chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [8]}}, "chunk_key_encoding": "default", "codecs": ["bytes"]}`

// shardOf returns the codec of a shard whose index has no checksum, so that damage reaches what reads it.
func shardOf(chunk int, inner string) string {
	return fmt.Sprintf(`{"name": "sharding_indexed", "configuration": {"chunk_shape": [%d], "codecs": [%s], "index_codecs": ["bytes"]}}`, chunk, inner)
}

func storeOf(replacements ...string) *memory {
	store := newMemory()
	store.values["zarr.json"] = []byte(strings.NewReplacer(replacements...).Replace(plainDocument))
	return store
}

func TestBadMetadataIsRefused(t *testing.T) {
	nested := `"bytes"`
	for range 5 {
		nested = shardOf(8, nested)
	}
	for _, c := range [][]string{
		{"not JSON", "}]}", "}]", `"bytes"]}`, `"bytes"`},
		{"version 4", `"zarr_format": 3`, `"zarr_format": 4`},
		{"shape is missing", `"shape": [8],`, ``},
		{"negative", `"shape": [8]`, `"shape": [-8]`},
		{"integer of 64 bits", `"shape": [8]`, `"shape": [1e30]`},
		{"4 EiB", `"shape": [8]`, `"shape": [9000000000000000000]`},
		{"2 GiB", "[8]", "[2000000000]"},
		{"are empty", `"chunk_shape": [8]`, `"chunk_shape": [0]`},
		{"axes", `"shape": [8]`, `"shape": [8, 8]`},
		{`"float128" is not supported`, "int16", "float128"},
		{"elements of", `"int16"`, `"r800000000"`},
		{"fill_value", `"fill_value": 0`, `"fill_value": "NaN"`},
		{"70000", `"fill_value": 0`, `"fill_value": 70000`},
		{`"rectilinear" is not supported`, "regular", "rectilinear"},
		{"separator", `"default"`, `{"name": "default", "configuration": {"separator": "/../"}}`},
		{`"lzma" is not supported`, `"bytes"`, `"bytes", "numcodecs.lzma"`},
		{"follows none", `"bytes"`, `"gzip", "bytes"`},
		{"does not take", `"bytes"`, `"vlen-utf8"`},
		{"does not take", "int16", "string"},
		{"limit is 16", `"bytes"`, `"bytes"` + strings.Repeat(`, "gzip"`, 16)},
		{"permutation", `"bytes"`, `{"name": "transpose", "configuration": {"order": [1]}}, "bytes"`},
		{"do not divide", `"bytes"`, shardOf(3, `"bytes"`)},
		{"past the limit", "[8]", "[100000000]", `"bytes"`, shardOf(1, `"bytes"`)},
		{"nested more than 4", `"bytes"`, nested},
		{`"extra" is not supported`, `"codecs"`, `"extra": {}, "codecs"`},
		{"nested more than", `"codecs"`, `"attributes": {"a": ` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + `}, "codecs"`},
		{"64 MiB", `"codecs"`, strings.Repeat(" ", 64<<20) + `"codecs"`},
	} {
		_, err := zarr.Open(t.Context(), storeOf(c[1:]...))
		fails(t, err, nil, "zarr.json", c[0])
	}
	for _, c := range [][]string{{`{"zarr_format"`, "\ufeff" + `{"zarr_format"`, "\n", "\r\n"}, {`"codecs"`, `"extra": {"must_understand": false}, "codecs"`}} {
		same(t, c[1], must(zarr.Load(t.Context(), storeOf(c...))), np.Zeros(dtype.Int16, 8))
	}
}

func TestPickledObjectsAreRefused(t *testing.T) {
	store := inMemory("arrays/v2-string")
	store.values[".zarray"] = bytes.Replace(store.values[".zarray"], []byte("vlen-utf8"), []byte("pickle"), 1)
	_, err := zarr.Open(t.Context(), store)
	fails(t, err, nil, `"|O" is not supported`)
	_, err = zarr.Create(t.Context(), newMemory(), dtype.Object, []int{2})
	fails(t, err, np.ErrType, "object")
}

func shard(data string, index ...uint64) []byte {
	return must(binary.Append([]byte(data), binary.LittleEndian, index))
}

func TestAShardsIndexIsChecked(t *testing.T) {
	const absent = 1<<64 - 1
	store := storeOf(`"bytes"`, shardOf(4, `"bytes"`))
	store.values["c/0"] = shard("--\x01\x00\x02\x00\x03\x00\x04\x00", absent, absent, 2, 8)
	same(t, "sound", must(zarr.Load(t.Context(), store)), np.FromSlice([]int16{0, 0, 0, 0, 1, 2, 3, 4}))
	for _, entry := range [][2]uint64{{0, 7}, {0, 0}, {0, 1 << 40}, {1 << 40, 8}, {1 << 63, 8}, {absent, 8}, {0, absent}} {
		store.values["c/0"] = shard("01234567", 0, 8, entry[0], entry[1])
		a := must(zarr.Open(t.Context(), store))
		_, err := a.Read(t.Context())
		fails(t, err, zarr.ErrFormat, "c/0")
		fails(t, a.Write(t.Context(), 1, 7), zarr.ErrFormat, "c/0")
	}
}

// exercise reads and changes a corner of an array that may be damaged. That may fail, and must
// neither panic nor lose the write.
func exercise(t *testing.T, a *zarr.Array) {
	size := a.DType().ItemSize()
	for _, n := range slices.Concat(a.Chunks(), a.Shards()) {
		if size *= min(n, 1<<20); size > 1<<22 {
			return // within the limits, and too slow for a fuzzer
		}
	}
	corner := slices.Repeat([]any{np.To(9)}, len(a.Shape()))
	if len(corner) > 3 {
		copy(corner, slices.Repeat([]any{np.To(1)}, len(corner)-3))
	}
	x, err := a.Read(t.Context(), corner...)
	if err != nil {
		fails(t, err, nil, "memory/")
		return
	}
	if x = np.Flip(x).Copy(); a.Write(t.Context(), x, corner...) == nil {
		y := must(a.Read(t.Context(), corner...))
		if !slices.Equal(x.Shape(), y.Shape()) || x.DType().IsInteger() && content(x) != content(y) && !lossy(a) {
			t.Fatalf("wrote %v, and read %v", x, y)
		}
	}
}

// lossy reports whether a filter may take an array's bytes for floats, and round them.
func lossy(a *zarr.Array) bool {
	return bytes.Contains(a.Store().(*memory).values[".zarray"], []byte("delta"))
}

func FuzzMetadata(f *testing.F) {
	for _, pattern := range []string{"arrays/*/zarr.json", "arrays/*/.zarray", "*-v3/zarr.json", "*-v2/.zmetadata"} {
		for _, name := range must(fs.Glob(python(), pattern)) {
			chunk := []byte("no chunk")
			for _, key := range []string{"0", "0.0.0", "c/0", "c/0/0", "c/0/0/0"} {
				if data, err := fs.ReadFile(python(), path.Join(path.Dir(name), key)); err == nil {
					chunk = data
				}
			}
			f.Add(bytes.Join(bytes.Fields(must(fs.ReadFile(python(), name))), nil), chunk)
		}
	}
	f.Fuzz(func(t *testing.T, document, chunk []byte) {
		for _, key := range []string{"zarr.json", ".zarray", ".zmetadata"} {
			store := newMemory()
			for _, key := range []string{"c", "0", "0.0", "0.0.0", "c/0", "c/0/0", "c/0/0/0"} {
				store.values[key] = chunk
			}
			store.values[key], store.values[".zgroup"] = document, []byte(`{"zarr_format": 2}`)
			if a, err := zarr.Open(t.Context(), store); err == nil {
				exercise(t, a)
			} else if g, err := zarr.OpenGroup(t.Context(), store); err == nil {
				arrays, _, _ := g.Members(t.Context())
				for _, name := range arrays {
					if a, err := g.Open(t.Context(), name); err == nil {
						a.Attrs()
					}
				}
			}
		}
	})
}

func FuzzShardIndex(f *testing.F) {
	inner := []string{`"bytes"`, `"bytes", "gzip"`, shardOf(1, `"bytes"`), `"vlen-utf8"`}
	open := func(kind uint8) *memory {
		codecs := inner[int(kind)%len(inner)]
		if codecs == `"vlen-utf8"` {
			return storeOf(`"bytes"`, shardOf(2, codecs), "int16", "string")
		}
		return storeOf(`"bytes"`, shardOf(2, codecs))
	}
	for kind := range uint8(len(inner)) {
		store := open(kind)
		check(f, must(zarr.Open(f.Context(), store)).Write(f.Context(), np.Arange(6), np.To(6)))
		f.Add(kind, store.values["c/0"])
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		store := open(kind)
		store.values["c/0"] = data
		a := must(zarr.Open(t.Context(), store))
		_, err := a.Read(t.Context())
		for _, err := range []error{err, a.Write(t.Context(), np.Arange(3), np.Span(3, 6))} {
			if err != nil && !errors.Is(err, zarr.ErrFormat) {
				t.Fatal(err)
			}
		}
		exercise(t, a)
	})
}

func TestALyingIndexTakesNoMemory(t *testing.T) {
	store := storeOf(`"bytes"`, shardOf(8, `"vlen-utf8"`), "int16", "string")
	a, long := must(zarr.Open(t.Context(), store)), np.NewArray(strings.Repeat("long", 100_000), np.WithDType(dtype.String))
	check(t, a.Write(t.Context(), long, 3))
	same(t, "far more than was guessed", must(a.Read(t.Context(), 3)), long)
	store.values["c/0"] = shard("01234567", 0, 1<<31)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := a.Read(t.Context())
	runtime.ReadMemStats(&after)
	if fails(t, err, zarr.ErrFormat, "c/0"); after.TotalAlloc-before.TotalAlloc > 16<<20 {
		t.Errorf("it took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}
