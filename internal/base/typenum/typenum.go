// Package typenum bounds NumPy's type numbers, for the tables that they index. The bound
// is no part of package dtype's API, because a new dtype would raise it.
package typenum

// The numbers after NumPy's own. Those that ml_dtypes gets depend on the order of imports.
const (
	BFloat16 = 24 + iota
	Float8E4M3FN
	Float8E5M2
	String // StringDType, which NumPy numbers 2056

	Limit // above every result of dtype.DType.Num
)

// Letter is the Go type for which dtype.Of gives the dtype that scripts spell "c". That equals "S1",
// but a string given for it stands for a row of its letters.
type Letter byte
