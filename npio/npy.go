package npio

import (
	"io"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/np"
)

const headerLimitKey = "max_header_size"

var (
	loadNPY = format{"load", []string{headerLimitKey}}
	saveNPY = format{name: "save"}
)

// WithMaxHeaderSize sets the longest .npy header that is read, 1 MiB by default.
func WithMaxHeaderSize(bytes int) np.Option { return npcall.Keyword(headerLimitKey, bytes) }

func headerLimit(c *core.Call) int { return c.Int(headerLimitKey, npy.MaxHeaderSize) }

// Load reads an .npy file, with the dtype, byte order and memory order that it has.
// It refuses pickles. Option: WithMaxHeaderSize.
func Load(path string, opts ...np.Option) (*np.Array, error) {
	return loadNPY.load(path, opts, decodeNPY)
}

// Read is [Load] for a stream. It reads nothing past the array, so several may follow
// each other; after the last, the error matches io.EOF.
func Read(r io.Reader, opts ...np.Option) (*np.Array, error) { return loadNPY.read(r, opts, decodeNPY) }

func decodeNPY(c *core.Call, in source) *core.Array {
	if in.file != nil {
		return npy.ReadAt(c.Env, in.file, in.size, headerLimit(c))
	}
	return npy.Read(c.Env, in, -1, headerLimit(c))
}

// Save writes x, an array or anything that np.AsArray takes, as the .npy file that NumPy would.
func Save(path string, x any, opts ...np.Option) error { return saveNPY.save(path, opts, encodeNPY(x)) }

// Write is [Save] for a stream.
func Write(w io.Writer, x any, opts ...np.Option) error { return saveNPY.write(w, opts, encodeNPY(x)) }

func encodeNPY(x any) encoder {
	return func(c *core.Call, w io.Writer) {
		a := operand(c, x)
		npy.Write(c.Env, w, a)
	}
}
