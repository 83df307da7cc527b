package blosc

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/format/compression"
)

// Frames of the C library are read, and ours read by it, in the tests of package zarr.

var compressors = []string{"blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd"}

// sample returns bytes that repeat at distances near and far.
func sample(r *rand.Rand, n int) (data []byte) {
	for len(data) < n {
		if len(data) == 0 || r.IntN(3) > 0 {
			data = append(data, byte(r.Uint32()))
			continue
		}
		for from, i := r.IntN(len(data)), r.IntN(600); i > 0; from, i = from+1, i-1 {
			data = append(data, data[from])
		}
	}
	return data[:n]
}

func roundTrip(t *testing.T, data []byte, o Options) {
	frame := Encode([]byte("x"), data, o)[1:]
	got := make([]byte, len(data))
	if n, err := Decode(got, frame); err != nil || n != len(data) || !bytes.Equal(got, data) || len(frame) > len(data)+headerSize {
		t.Fatalf("%+v: %d bytes became %d, and then %d (%v)", o, len(data), len(frame), n, err)
	}
}

func TestRoundTrips(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		o := Options{compressors[r.IntN(len(compressors))], r.IntN(7), Shuffle(r.IntN(3)), 1 + r.IntN(18), r.IntN(2) * r.IntN(9000)}
		roundTrip(t, sample(r, r.IntN(1<<r.IntN(18))), o)
	}
}

func TestShufflesMoveWhatTheyShould(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for size := 1; size <= 20; size++ {
		for _, n := range []int{1, 7, 8, 27, 40, 136} {
			src, got := sample(r, n*size), make([]byte, n*size)
			ShuffleBytes(got, src, size)
			for i, b := range src {
				if got[i%size*n+i/size] != b {
					t.Fatalf("byte %d of %d elements of %d", i, n, size)
				}
			}
			if n%8 != 0 {
				continue
			}
			shuffleBits(got, src, size)
			for bit := range 8 * len(src) {
				if to := bit%(8*size)*n + bit/(8*size); got[to/8]>>(to%8)&1 != src[bit/8]>>(bit%8)&1 {
					t.Fatalf("bit %d of %d elements of %d", bit, n, size)
				}
			}
		}
	}
}

func TestLimits(t *testing.T) {
	frame := Encode(nil, make([]byte, 4096), Options{"zlib", 5, ByteShuffle, 4, 0})
	if _, err := Decode(make([]byte, 4095), frame); !errors.Is(err, compression.ErrTooLarge) {
		t.Error(err)
	}
	for want, damage := range map[string]func(b []byte){
		"version 5": func(b []byte) { b[0] = 5 }, "no size": func(b []byte) { b[3] = 0 }, "unknown compressor": func(b []byte) { b[2] |= 0xe0 },
		"cut short": func(b []byte) { le.PutUint32(b[8:], 1) }, "outside": func(b []byte) { le.PutUint32(b[16:], 1<<31) },
		"far longer": func(b []byte) { le.PutUint32(b[4:], 1); le.PutUint32(b[20:], 67) },
	} {
		damaged := bytes.Clone(frame)
		damage(damaged)
		if _, err := Decode(make([]byte, 4096), damaged); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, name := range compressors {
		for shuffle := range Shuffle(3) {
			f.Add(Encode(nil, sample(r, 1300), Options{name, 5, shuffle, 1 << r.IntN(3), 600}))
		}
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		const room = 1 << 12
		buffer := make([]byte, room+64)
		n, err := Decode(buffer[:room], frame)
		if err == nil && n > room || !bytes.Equal(buffer[room:], make([]byte, 64)) {
			t.Fatalf("it wrote past its buffer, and returned %d", n)
		}
		roundTrip(t, frame, Options{"blosclz", 5, Shuffle(len(frame) % 3), 1 + len(frame)%9, 0})
	})
}
