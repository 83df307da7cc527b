// Package np is NumPy for Go: n-dimensional arrays with NumPy 2's dtypes, rules and
// answers. The loop that a call needs is compiled to machine code when it is first needed.
//
// # Names
//
// NumPy's functions are functions, in Go's case: np.take_along_axis is
// [TakeAlongAxis], and np.array is [NewArray]. Its operators and methods are methods:
// (a + b).sum() is a.Add(b).Sum(). A function leaves its inputs alone, and a method
// that works in place says so in its name. Where NumPy returns a scalar, the result
// is an array with no axes, which [Item] reads.
//
// # Operands
//
// A parameter of type any takes an *[Array], a Go number, a slice or nested slices, a
// string, a time.Time or a time.Duration. The types int, uint, float64 and complex128
// are weak, like Python's scalars: they take the dtype of the array that they meet.
// Sized types, slices and [Scalar] values are strong.
//
// # Keywords
//
// NumPy's keyword arguments are trailing [Option] values: [Axis], [KeepDims], [Out],
// and otherwise With and the keyword, as in [WithDType]. One that does not apply is an
// error. Every function with options takes [WithContext] and [WithPromotion].
//
// # Fusion
//
// Calls are eager. After [Array.Lazy], ufuncs, casts, reductions and views build an
// expression instead, which [Array.Eval] runs in as few passes as it can. The result
// has the same bits either way, on any machine and with any number of threads.
//
// # Errors
//
// A bad shape, axis, index, cast or value panics with an *[Error], so that calls
// chain. [Catch] and [Try] turn that into an error, which errors.Is matches against
// [ErrShape] and its kin.
//
// # Concurrency
//
// Any number of goroutines may read an array and run operations at once. Only
// [SetThreads] and [SetMemoryLimit] change global state.
package np
