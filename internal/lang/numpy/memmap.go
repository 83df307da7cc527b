package numpy

import (
	"runtime"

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

// A mappedFile is the attribute _mmap of a memmap.
type mappedFile struct {
	region *mmap.Region
	array  *np.Array // keeps the file mapped
}

func defineMemmap() {
	bind.Functions(bind.Module("numpy._arrays"), func() []row {
		return []row{{"map_file(filename, dtype=None, mode='r+', offset=0, shape=None, order='C')", memMap}}
	})
	bind.Module("numpy._arrays").Extend(func() value.Members {
		return value.Functions(value.Def("is_mapped(array)", func(_ *value.Run, a []any) any { return header(target(a[0])).Is(core.Mapped) }))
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

func memMap(r *value.Run, file, dt raw, mode string, opts ...np.Option) raw {
	if !pyio.IsPath(r, file) {
		file = value.GetAttr(r, file, "name")
	}
	return mapFile(r, npio.Map, file, mode, append(pyio.Granted(r, opts...), bind.Option(r, "dtype", dt)))
}

// openMemMap picks the oldest version that holds the header, whatever is asked for.
func openMemMap(r *value.Run, file raw, mode string, dt, shape raw, fortran bool, _ raw, opts ...np.Option) raw {
	opts = append(pyio.Granted(r, opts...), bind.Option(r, "dtype", dt), bind.Option(r, "shape", shape))
	if fortran {
		opts = append(opts, np.WithOrder("F"))
	}
	return mapFile(r, npio.MapNPY, file, mode, opts)
}

// mapFile returns a memmap. The file stays mapped until the script's last view of it is gone.
func mapFile(r *value.Run, open func(string, ...np.Option) (*npio.Mapping, error), path any, mode string, opts []np.Option) any {
	m := fault.Must(open(pyio.Path(r, path), append(opts, np.WithMode(mode))...))
	file := &mappedFile{(*mmap.Owner[core.Array])(m).Region(), m.Array()}
	runtime.AddCleanup(header(m.Array()).Base(), func(region *mmap.Region) { files.Release(region) }, file.region)
	return bind.Send(r, r.Import("numpy._memmap"), "_describe", m.Array(), file, path, file.region.Offset, mode)
}
