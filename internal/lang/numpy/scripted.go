package numpy

import (
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
)

// defineScripted names the parts of NumPy that are written in the script language, in stdlib/py/numpy.
func defineScripted() {
	bind.ScriptedModule("numpy.testing")
	bind.ScriptedModule("numpy.core")
	bind.Scripted(numpy, "numpy._copymode", "_CopyMode")
	bind.Scripted(numpy, "numpy._vectorize", "vectorize")
	bind.Scripted(numpy, "numpy._misc", "__array_namespace_info__", "info", "typename", "show_config", "show_runtime", "fromregex")
	bind.Scripted(bind.Module("numpy.lib"), "numpy.lib._misc", "Arrayterator", "NumpyVersion")
	bind.Scripted(bind.Module("numpy.lib.array_utils"), "numpy.lib._misc", "normalize_axis_tuple")
	bind.Scripted(bind.Module("numpy.lib.format"), "numpy.lib._format", strings.Fields(`ARRAY_ALIGN BUFFER_SIZE EXPECTED_KEYS
		GROWTH_AXIS_MAX_DIGITS MAGIC_LEN MAGIC_PREFIX drop_metadata header_data_from_array_1_0 magic read_array read_array_header_1_0
		read_array_header_2_0 read_magic write_array write_array_header_1_0 write_array_header_2_0`)...)
}
