package numpy

import (
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// No other library lives in a script, so a DLPack capsule holds an array, and passes only between objects that wrap those.

var dlpackCPU = value.Tuple{1, 0}

func defineDLPack() {
	bind.Functions(numpy, func() []row { return []row{{"from_dlpack(x, /, *, device=None, copy=None) -> array", fromDLPack}} })
	bind.Methods(ndarray, func() []row {
		return []row{
			{"__dlpack__(self, /, *, stream=None, max_version=None, dl_device=None, copy=None)", toDLPack},
			{"__dlpack_device__(self, /)", func(*np.Array) raw { return dlpackCPU }},
		}
	})
}

func toDLPack(r *value.Run, a *np.Array, stream, _, device, copies raw) *capsule {
	switch {
	case stream != nil:
		value.Raise(value.RuntimeError, "arrays are on the CPU, which has no streams")
	case device != nil && !value.Equal(r, device, dlpackCPU):
		value.Raise(value.BufferError, "unsupported device requested")
	case !a.DType().IsNumeric() || !a.DType().IsNative():
		value.Raise(value.BufferError, "DLPack only supports numbers in native byte order, not %v", a.DType())
	case bind.Flag(r, copies):
		a = np.Copy(a, env(r))
	}
	header(a).Escape()
	return &capsule{sameView(a)}
}

func fromDLPack(r *value.Run, x raw, opts ...np.Option) *np.Array {
	c, ok := bind.Send(r, x, "__dlpack__").(*capsule)
	if !ok {
		value.Raise(value.ValueError, "__dlpack__ did not return a capsule")
	}
	return np.AsArray(sameView(c.array), opts...)
}
