package np

import (
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// WithParallel lets [Map] call its function from several goroutines at once, in any order.
func WithParallel() Option { return keyword("parallel", true) }

// Map returns a new array of x's shape that holds f of each element. The elements become
// a T as in [Values], and the results an array as in [FromSlice], so text, times and structs
// serve as well as numbers. A T or an R that is a Go array takes up or adds the last axes.
//
// Unless WithParallel is given, f runs on the calling goroutine, in C order. A panic in it
// reaches the caller. Map does not fuse: it evaluates a lazy x first. Other option: Out.
func Map[T, R any](f func(T) R, x any, opts ...Option) *Array {
	c := begin("Map", opts, "parallel", "out")
	c.needs(f != nil)
	a := c.eval(c.operand(x))
	var in []T
	if dt := element.NumberType[T](); dt.IsZero() {
		in = exported[T](&c, a)
	} else {
		c.checkGoCast(a.DType(), dt)
		c.checkFits(a, dt)
		in = core.Elements[T](c.dense(a, dt).core())
	}
	shape := a.shape()[:outerAxes[T](a)]
	if dt := element.NumberType[R](); !dt.IsZero() {
		result := c.zeros(dt, shape...)
		mapSlice(&c, f, core.Elements[R](result.core()), in)
		return c.deliver(result, dtype.SameKind)
	}
	out := core.Make[R](c.Env, len(in))
	mapSlice(&c, f, out, in)
	result := convert(&c, out, dtype.DType{})
	return c.deliver(c.reshape(result, append(shape[:len(shape):len(shape)], result.shape()[1:]...)), dtype.SameKind)
}

func mapSlice[T, R any](c *call, f func(T) R, out []R, in []T) {
	run := func(lo, hi int) {
		out := out[lo:hi]
		for i, x := range in[lo:hi] {
			out[i] = f(x)
		}
	}
	// Nothing is known of f, so the first calls are timed, in batches that double.
	const enough = 20 * time.Microsecond
	done, nanos := 0, 0.0
	for start := time.Now(); done < len(in) && nanos*float64(done) < float64(enough); {
		next := min(2*done+1, len(in))
		run(done, next)
		done, nanos = next, float64(time.Since(start))/float64(next)
	}
	if c.Bool("parallel", false) {
		parallel.For(c.Env, len(in)-done, nanos, func(lo, hi int) { run(done+lo, done+hi) })
		return
	}
	for batch := 1 + int(parallel.PerChunk/max(nanos, 1)); done < len(in); done += batch {
		c.Env.Poll()
		run(done, min(done+batch, len(in)))
	}
}
