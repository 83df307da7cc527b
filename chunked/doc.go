// Package chunked computes with arrays that are larger than memory, a chunk at a time.
//
// An [Array] is an expression over Zarr arrays, .npy files and ordinary arrays. Its
// methods are named as np.Array's are, [Apply] gives it every ufunc, and building one
// reads nothing. A bad shape, dtype or axis panics with an *np.Error at the call that causes it, as
// in package np. What has no chunked form fails with np.ErrUnsupported, and never loads the whole array.
//
// [NewPlan] cuts expressions into stages of tasks, and knows their peak memory before anything
// runs. [Plan.Run] runs them here, or on the machines of an [Executor], with the same bits
// either way. [Array.Eval] does both, for a result that fits in memory.
package chunked
