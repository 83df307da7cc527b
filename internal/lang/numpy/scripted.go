package numpy

import "github.com/numjit/numjit/internal/lang/bind"

// defineScripted names the parts of NumPy that are written in the script language, in stdlib/py/numpy.
func defineScripted() {
	bind.ScriptedModule("numpy.testing")
	bind.Scripted(numpy, "numpy._vectorize", "vectorize")
}
