package npio

import (
	"bufio"
	"io"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/internal/format/pickle"
	"github.com/numjit/numjit/np"
)

const headerLimitKey, pickleKey = "max_header_size", "allow_pickle"

var (
	loadNPY = format{"load", []string{headerLimitKey, pickleKey}}
	saveNPY = format{"save", []string{pickleKey}}
)

// WithMaxHeaderSize sets the longest .npy header that is read, 1 MiB by default.
func WithMaxHeaderSize(bytes int) np.Option { return npcall.Keyword(headerLimitKey, bytes) }

// WithAllowPickle lets .npy and .npz files hold arrays of dtype Object or String, which NumPy
// pickles. Only data is read, and no code runs: a list or a set is a []any, a tuple an np.Tuple, a
// dict a map[string]any or else a map[any]any, a date a time.Time and a Fraction a *big.Rat.
// An instance of any other class is refused.
func WithAllowPickle() np.Option { return npcall.Keyword(pickleKey, true) }

// pickler returns what reads and writes objects, or nil if the call does not allow them. Scripts bring their own.
func pickler(c *core.Call) npy.Pickler {
	if own, ok := c.Any(pickleKey).(npy.Pickler); ok {
		return own
	} else if c.Bool(pickleKey, false) {
		return pickle.GoValues{}
	}
	return nil
}

func headerLimit(c *core.Call) int { return c.Int(headerLimitKey, npy.MaxHeaderSize) }

// Load reads an .npy file, with the dtype, byte order and memory order that it has.
// Options: WithMaxHeaderSize, and WithAllowPickle, without which it refuses objects.
func Load(path string, opts ...np.Option) (*np.Array, error) {
	return loadNPY.load(path, opts, decodeNPY)
}

// Read is [Load] for a stream. It reads nothing past the array, so several may follow
// each other; after the last, the error matches io.EOF.
func Read(r io.Reader, opts ...np.Option) (*np.Array, error) { return loadNPY.read(r, opts, decodeNPY) }

func decodeNPY(c *core.Call, in source) *core.Array {
	if in.file == nil {
		return npy.ReadWith(c.Env, in, -1, headerLimit(c), pickler(c))
	}
	file := io.NewSectionReader(in.file, 0, int64(in.size))
	h, start := npy.ReadHeader(file, headerLimit(c))
	if p := pickler(c); p != nil && h.DType.HasObject() {
		return p.Load(c.Env, bufio.NewReader(file))
	}
	h.CheckFits(in.size - start)
	return h.ReadAt(c.Env, in.file, start)
}

// Save writes x, an array or anything that np.AsArray takes, as the .npy file that NumPy would.
// Option: WithAllowPickle, without which it refuses objects and strings of dtype String.
func Save(path string, x any, opts ...np.Option) error { return saveNPY.save(path, opts, encodeNPY(x)) }

// Write is [Save] for a stream.
func Write(w io.Writer, x any, opts ...np.Option) error { return saveNPY.write(w, opts, encodeNPY(x)) }

func encodeNPY(x any) encoder {
	return func(c *core.Call, w io.Writer) {
		a := operand(c, x)
		npy.WriteWith(c.Env, w, a, pickler(c))
	}
}
