// Package np is NumPy for Go: n-dimensional arrays with NumPy 2's dtypes, rules and
// answers. The loop that a call needs is compiled to machine code when it is first needed.
//
// # Names
//
// NumPy's functions are functions, in Go's case: np.take_along_axis is
// [TakeAlongAxis], and np.array is [NewArray]. Its operators and methods are methods:
// (a + b).sum() is a.Add(b).Sum(). Each word has a capital ([ArgSort], [CumSum],
// [NanSum], [IsNaN]), but names that Go's math has are spelt as there ([Copysign]), and
// [Linspace] and [Meshgrid] are one word.
//
// # Results
//
// A result is a new array unless its comment says that it is a view. Where NumPy returns
// a scalar, it is an array with no axes, which [Item] reads. No option changes the number
// of results: see [Unique] and [UniqueCounts].
//
// A call leaves its inputs alone. Those that exist to write, such as [CopyTo], [Put] and
// [Array.Set], take an *Array and return nothing, and a method that has a copying twin
// ends in InPlace. They fail for a read-only array.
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
// error. Every function with options takes [WithContext] and [WithPromotion]. Of two with
// one keyword the later counts. In comments, a default stands in parentheses after its option.
//
// A keyword that is off unless given takes no argument ([WithStable]), and one that is on
// by default anywhere takes a bool ([WithEndpoint]). The other packages use the options of
// this one, and define only the keywords that it lacks.
//
// # Ufuncs
//
// The ufuncs, such as [Add], [Sqrt] and [Less], and the operator methods work element by
// element, on operands that they broadcast together and promote by NumPy 2's rules. Each
// takes [Out], [WithWhere], [WithDType], [WithCasting] and [WithOrder], and fails for shapes
// that do not broadcast and for dtypes that it has no loop for. As an [Op], a ufunc also
// serves [Reduce], [Accumulate], [ReduceAt] and [At].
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
// [SetThreads], [SetMemoryLimit] and [SetProfileLabels] change global state.
package np
