// Package random is NumPy's np.random. A seed gives the samples that it gives in NumPy.
//
//	rng := random.DefaultRNG(42)
//	noise := rng.Normal(0, 0.1, random.WithSize(3, 4))
//
// [Generator] is what np.random.default_rng returns. [RandomState] gives the older streams of
// np.random.seed and np.random.rand. The package has no generator of its own. A generator is
// for one goroutine at a time; [Generator.Spawn] makes independent ones. None is fit for secrets.
//
// A parameter of a distribution is anything that package np takes. Parameters broadcast together,
// and to the shape of [WithSize] if that is given. The result is a new array of that shape,
// 0-d for one sample, of float64 or int64 unless a method says otherwise. [Generator.Float64],
// [Generator.NormFloat64], [Generator.ExpFloat64] and [Generator.IntN] draw one Go number
// without allocating.
//
// Every function with options takes np.WithContext. A bad parameter panics with an *np.Error,
// as in package np, before anything is drawn.
package random
