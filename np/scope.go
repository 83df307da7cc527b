package np

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// A Scope lends memory to arrays until it is released. What is computed from an array of a
// scope belongs to that scope too, in this package and the others, as does the working memory.
// The memory comes from a pool, last in and first out, so it is still in the cache, and the
// collector has nothing to do.
//
// A scope holds all its arrays until Release, so give one to each request, or to each turn of a
// long loop. Where the operands of a call are from several scopes, the newest gets the result.
// Several goroutines may compute in a scope at once, but none while it is being released.
type Scope core.Scope

// NewScope returns a scope, which the caller should Release. Its options hold for all that is
// computed in it: WithContext, WithMemoryLimit, WithPromotion, WithErrState. With WithScope it
// lies within another, whose context and limit hold too, and which releases it at the latest.
func NewScope(opts ...Option) *Scope {
	if len(opts) == 0 {
		return (*Scope)(core.NewScope(nil, 0))
	}
	c := begin("NewScope", opts, "memory_limit")
	limit := c.Int("memory_limit", 0)
	if limit < 0 {
		c.Fail(fault.Value, "the memory limit is negative: %d", limit)
	}
	return (*Scope)(core.NewScope(c.Env, limit))
}

// WithScope makes a call take its memory from s, whatever its operands. It is for the
// functions that have no array operand. A nil s has no effect.
func WithScope(s *Scope) Option { return keyword(core.ScopeKey, (*core.Scope)(s)) }

// WithMemoryLimit bounds the bytes that a scope holds. Past it a call fails with ErrMemory.
func WithMemoryLimit(bytes int) Option { return keyword("memory_limit", bytes) }

func (s *Scope) core() *core.Scope {
	h := (*core.Scope)(s)
	if h == nil || h.Env().Scope() != h {
		fault.Raise(fault.Type, "the scope is nil, or a zero Scope that NewScope did not make")
	}
	return h
}

// Use returns a view of a that belongs to s, so that what is computed from it does too. Of a
// lazy array it returns a lazy one. Release leaves a itself alone.
func (s *Scope) Use(a *Array) *Array {
	s.core().CheckLive()
	if a.IsLazy() {
		return a.AsType(a.DType(), WithScope(s))
	}
	return public(s.core().Borrow(a.core()))
}

// Keep takes a, and every array that shares its memory, out of the scope, and returns a. It
// then belongs to the scope that s lies within, if any. A lazy array is evaluated first.
// [Data] and [Array.Interface] take an array out of all scopes.
func (s *Scope) Keep(a *Array) *Array {
	s.core().CheckLive()
	a = a.Eval()
	s.core().Keep(a.core())
	return a
}

// Release returns the scope's memory to the pool. From then on any use of one of its arrays,
// or of a view of one, fails with ErrValue. Further calls do nothing.
func (s *Scope) Release() { s.core().Release() }
