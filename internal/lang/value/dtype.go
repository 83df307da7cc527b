package value

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// A DType is a dtype object that says more than its dtype.DType, or whose fields can be renamed.
// Any other is a plain dtype.DType. An array keeps only that.
type DType struct {
	dtype.DType
	ShowsOrder bool           // it is native, but came from newbyteorder, and so prints with "<"
	Metadata   *Dict          // or nil
	Scalar     *Type          // the subclass of np.void that its elements have, or nil
	Parts      map[string]any // the fields that were given as such objects, and under "" a subarray's base
	Owner      *np.Array      // whose dtype it is, if it came from one
}

// sameDType is Is for dtype objects, which are made afresh whenever an array is asked for its own.
func sameDType(x, y *DType) bool {
	return x == y || x.DType == y.DType && x.ShowsOrder == y.ShowsOrder && x.Metadata == y.Metadata && x.Scalar == y.Scalar
}
