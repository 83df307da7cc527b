// Package typenum bounds NumPy's type numbers, for the tables that they index. The bound
// is no part of package dtype's API, because a new dtype would raise it.
package typenum

// Limit is above every result of dtype.DType.Num.
const Limit = 24
