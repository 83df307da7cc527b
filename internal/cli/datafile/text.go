package datafile

import (
	"io"

	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/np"
)

func readText(*Loader, input) *np.Array {
	panic(fault.New(fault.Unsupported, "text files cannot be read"))
}

func writeText(*Target, io.Writer, *np.Array) {
	fault.Raise(fault.Unsupported, "text files cannot be written")
}
