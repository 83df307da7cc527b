package numpy

import (
	"cmp"
	"runtime"
	"sync"
	"weak"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/base/mmap"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// A script's memmap is an ordinary array. What NumPy keeps in its subclass is found here,
// by the header that all its views have as their base, and goes with that header.
var mappedFiles sync.Map // from weak.Pointer[core.Array] to *mappedFile

type mappedFile struct {
	region     *mmap.Region
	path, mode string
}

func defineMemmap() {
	bind.Functions(numpy, func() []row {
		return []row{{"memmap(filename, dtype=None, mode='r+', offset=0, shape=None, order='C') -> array", memMap}}
	})
	bind.Functions(bind.Module("numpy.lib.format"), func() []row {
		return []row{
			{"open_memmap(filename, mode='r+', dtype=None, shape=None, fortran_order=False, version=None, *, max_header_size=None) -> array", openMemMap},
			{"dtype_to_descr(dtype)", dtypespec.Format},
			{"descr_to_dtype(descr)", func(r *value.Run, descr raw) dtype.DType { return dtypespec.FromFormat(operand(r, descr)) }},
		}
	})
	t := bind.Class[*mappedFile]("numpy.lib.format", "mmap")
	bind.Methods(t, func() []row {
		return []row{
			{"close(self)", func(m *mappedFile) error { return m.region.Close() }},
			{"flush(self)", func(m *mappedFile) error { return m.region.Flush() }},
		}
	})
}

func memMap(r *value.Run, file, dt raw, mode string, opts ...np.Option) *np.Array {
	if !pyio.IsPath(r, file) {
		file = value.GetAttr(r, file, "name")
	}
	return mapFile(npio.Map, pyio.Path(r, file), mode, append(pyio.Granted(r, opts...), bind.Option(r, "dtype", dt)))
}

// openMemMap picks the oldest version that holds the header, whatever is asked for.
func openMemMap(r *value.Run, file raw, mode string, dt, shape raw, fortran bool, _ raw, opts ...np.Option) *np.Array {
	opts = append(pyio.Granted(r, opts...), bind.Option(r, "dtype", dt), bind.Option(r, "shape", shape))
	if fortran {
		opts = append(opts, np.WithOrder("F"))
	}
	return mapFile(npio.MapNPY, pyio.Path(r, file), mode, opts)
}

// mapFile maps a file until the script's last view of it is gone.
func mapFile(open func(string, ...np.Option) (*npio.Mapping, error), path, mode string, opts []np.Option) *np.Array {
	m := fault.Must(open(path, append(opts, np.WithMode(mode))...))
	file := &mappedFile{(*mmap.Owner[core.Array])(m).Region(), path, mode}
	base := header(m.Array()).Base()
	key := weak.Make(base)
	mappedFiles.Store(key, file)
	runtime.AddCleanup(base, func(region *mmap.Region) {
		mappedFiles.Delete(key)
		files.Release(region)
	}, file.region)
	return m.Array()
}

// mapAttr gives the attributes that only a memmap has.
func mapAttr(_ *value.Run, x any, name string) (any, bool) {
	a := header(x.(*np.Array))
	if !a.Is(core.Mapped) {
		return nil, false
	}
	found, ok := mappedFiles.Load(weak.Make(cmp.Or(a.Base(), a)))
	if !ok {
		return nil, false
	}
	switch file := found.(*mappedFile); name {
	case "filename":
		return file.path, true
	case "mode":
		return file.mode, true
	case "offset":
		return file.region.Offset, true
	case "_mmap":
		return file, true
	case "flush":
		return value.Def("flush()", func(r *value.Run, _ []any) any {
			r.Flush()
			fault.Check(file.region.Flush())
			runtime.KeepAlive(a)
			return nil
		}), true
	}
	return nil, false
}
