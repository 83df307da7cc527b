package compression

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestCodecsKeepWithinTheirBuffers(t *testing.T) {
	noise := make([]byte, 70_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for name, c := range map[string]Codec{"zstd": Zstd, "gzip": Gzip, "zlib": Zlib, "bzip2": Bzip2, "lz4": LZ4, "snappy": Snappy} {
		for _, data := range [][]byte{{7}, noise, make([]byte, 1<<20)} {
			for _, level := range []int{-1, 0, 1, 9} {
				packed := c.Encode([]byte("x"), data, level)[1:]
				buffer := bytes.Repeat([]byte{0xee}, len(data)+1)
				if n, err := c.Decode(buffer[:len(data)-1], packed); err == nil || buffer[len(data)-1] != 0xee {
					t.Errorf("%s %d: %d bytes fit a buffer one short, as %d", name, level, len(data), n)
				}
				if n, err := c.Decode(buffer, packed); err != nil || !bytes.Equal(buffer[:n], data) || len(packed) > Bound(len(data)) {
					t.Errorf("%s %d: %d bytes became %d, and then %d (%v)", name, level, len(data), len(packed), n, err)
				}
			}
		}
	}
}
