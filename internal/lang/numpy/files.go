package numpy

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/internal/format/npz"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/stdlib/pyobjects"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func defineFiles() {
	bind.Functions(numpy, func() []row {
		return []row{
			{"load(file, mmap_mode=None, allow_pickle=False, fix_imports=True, encoding='ASCII', *, max_header_size=None) -> array", loadFile},
			{"save(file, arr, allow_pickle=True)", func(r *value.Run, file raw, a any, allowPickle bool) error {
				pickles := withPickler(r, allowPickle, nil)
				if !pyio.IsPath(r, file) {
					return npio.Write(pyio.BinaryOf(r, file), a, env(r), pickles)
				}
				return npio.Save(withSuffix(pyio.Path(r, file), ".npy"), a, pyio.Granted(r, pickles)...)
			}},
			{"savez(file, *args, **kwds)", saveArchive("savez", false)},
			{"savez_compressed(file, *args, **kwds)", saveArchive("savez_compressed", true)},
			{"fromfile(file, dtype=None, count=-1, sep='', offset=0, *, like=None)", func(r *value.Run, file raw, opts ...np.Option) (*np.Array, error) {
				if !pyio.IsPath(r, file) {
					return npio.FromReader(pyio.Reader(r, file), opts...)
				}
				return npio.FromFile(pyio.Path(r, file), pyio.Granted(r, opts...)...)
			}},
			{"fromstring(string, dtype=None, count=-1, sep='', *, like=None)", func(r *value.Run, text raw, opts ...np.Option) (*np.Array, error) {
				return npio.FromString(pyio.Text(r, text), opts...)
			}},
		}
	})
	bind.Methods(ndarray, func() []row {
		return []row{{"tofile(self, fid, sep='', format='%s')", func(r *value.Run, a *np.Array, file raw, opts ...np.Option) error {
			if !pyio.IsPath(r, file) {
				return npio.ToWriter(pyio.BinaryOf(r, file), a, opts...)
			}
			return npio.ToFile(pyio.Path(r, file), a, pyio.Granted(r, opts...)...)
		}}}
	})
}

func withSuffix(path, suffix string) string { return strings.TrimSuffix(path, suffix) + suffix }

// A scriptPickler is the npy.Pickler of a run, which goes through its module pickle.
type scriptPickler struct {
	r        *value.Run
	encoding any
}

func (p scriptPickler) Dump(_ *core.Env, w io.Writer, a *core.Array) {
	data := bind.Send(p.r, p.r.Import("pickle"), "dumps", (*np.Array)(a), 4)
	fault.Must(w.Write(value.BytesLike(p.r, data)))
}

func (p scriptPickler) Load(_ *core.Env, in io.Reader) *core.Array {
	a, ok := p.load(in).(*np.Array)
	if !ok {
		value.Raise(value.ValueError, "the file's pickle holds no array")
	}
	return header(a)
}

func (p scriptPickler) load(in io.Reader) any {
	return pyobjects.Unpickle(p.r, in, value.String(p.r, p.encoding))
}

func pickler(r *value.Run, allowed bool, encoding any) npy.Pickler {
	if !allowed {
		return nil
	}
	return scriptPickler{r, encoding}
}

func withPickler(r *value.Run, allowed bool, encoding any) np.Option {
	return npcall.Keyword("allow_pickle", pickler(r, allowed, encoding))
}

// isPickle reports whether a file that starts so can only be a pickle.
func isPickle(start []byte) bool {
	return len(start) > 0 && !npy.IsZip(start) && start[0] != npy.Magic[0]
}

func loadFile(r *value.Run, file, mode raw, allowPickle bool, _, encoding raw, opts ...np.Option) (any, error) {
	if !slices.Contains([]string{"ASCII", "latin1", "bytes"}, value.String(r, encoding)) {
		value.Raise(value.ValueError, "encoding must be 'ASCII', 'latin1', or 'bytes'")
	}
	pickles := withPickler(r, allowPickle, encoding)
	if !pyio.IsPath(r, file) {
		if mode != nil {
			value.Raise(value.ValueError, "load: mmap_mode needs a path, not an open file")
		}
		in := pyio.BinaryOf(r, file)
		if allowPickle && isPickle(in.Peek(4)) {
			return scriptPickler{r, encoding}.load(in), nil
		}
		return loadStream(in, append(slices.Clip(opts), pickles))
	}
	path := pyio.Path(r, file)
	opts = pyio.Granted(r, opts...)
	var loaded any
	var isZip, done bool
	files.Of(pyio.GrantedCall(r, "load")).Read(path, func(f *os.File, size int) {
		if size < 0 { // a pipe can be opened only once
			loaded, done = (*np.Array)(npy.ReadWith(r.Env, f, -1, npy.MaxHeaderSize, pickler(r, allowPickle, encoding))), true
			return
		}
		start := fault.Must(io.ReadAll(io.LimitReader(f, 4)))
		if isZip = npy.IsZip(start); allowPickle && isPickle(start) {
			loaded, done = scriptPickler{r, encoding}.load(bufio.NewReader(io.NewSectionReader(f, 0, int64(size)))), true
		}
	})
	switch {
	case done:
		return loaded, nil
	case isZip:
		archive, err := npio.OpenNPZ(path, append(slices.Clip(opts), pickles)...)
		return &npzFile{archive: archive, path: path}, err
	case mode == nil:
		return npio.Load(path, append(slices.Clip(opts), pickles)...)
	case mode == "w+" || mode == "write":
		value.Raise(value.ValueError, "load: mmap_mode 'w+' would erase the file; use 'r+', or np.lib.format.open_memmap for a new one")
	}
	return mapFile(r, npio.MapNPY, file, value.String(r, mode), opts), nil
}

// loadStream reads one array and no further, or else the rest as an archive.
func loadStream(in *pyio.Binary, opts []np.Option) (any, error) {
	if !npy.IsZip(in.Peek(4)) {
		return npio.Read(in, opts...)
	}
	data := in.Rest()
	archive, err := npio.ReadNPZ(bytes.NewReader(data), int64(len(data)), opts...)
	return &npzFile{archive: archive, path: "object"}, err
}

// saveArchive keeps the members in NumPy's order: the named ones, then the numbered ones.
func saveArchive(name string, compressed bool) value.Func {
	return func(r *value.Run, args []any, kw []value.Keyword) any {
		value.ForceAll(r, args)
		allowPickle := !slices.ContainsFunc(kw, func(k value.Keyword) bool { return k.Name == "allow_pickle" && !value.Truth(r, k.Value) })
		kw = slices.DeleteFunc(slices.Clone(kw), func(k value.Keyword) bool { return k.Name == "allow_pickle" })
		if i := slices.IndexFunc(kw, func(k value.Keyword) bool { return k.Name == "file" }); i >= 0 && len(args) == 0 {
			args = []any{kw[i].Value}
			kw = slices.Delete(kw, i, i+1)
		}
		if len(args) == 0 {
			value.Raise(value.TypeError, "%s() missing 1 required positional argument: 'file'", name)
		}
		for i, x := range args[1:] {
			kw = append(kw, value.Keyword{Name: "arr_" + strconv.Itoa(i), Value: x})
		}
		names, arrays, taken := make([]string, len(kw)), make([]*core.Array, len(kw)), map[string]bool{}
		for i, k := range kw {
			if taken[k.Name] {
				value.Raise(value.ValueError, "Cannot use un-named variables and keyword %s", k.Name)
			}
			names[i], arrays[i], taken[k.Name] = k.Name, header(toArray(r, value.Force(r, k.Value))), true
		}
		write := func(w io.Writer) { npz.Write(r.Env, w, names, arrays, compressed, pickler(r, allowPickle, nil)) }
		if !pyio.IsPath(r, args[0]) {
			write(pyio.BinaryOf(r, args[0]))
			return nil
		}
		files.Of(pyio.GrantedCall(r, name)).Replace(withSuffix(pyio.Path(r, args[0]), ".npz"), func(f *os.File) { files.Buffered(f, write) })
		return nil
	}
}
