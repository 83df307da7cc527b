package core

import (
	"context"
	"slices"

	"github.com/numjit/numjit/internal/base/fault"
)

// An Option is a keyword argument. The zero Option stands for none.
type Option struct {
	key   string
	value any
}

// Keyword returns the option for NumPy's keyword key. A nil value is one not given.
func Keyword(key string, value any) Option { return Option{key, value} }

// None is the value of a keyword that was given as Python's None where that is not
// its default, as in sort(a, axis=None). The getters take it as not given.
type None struct{}

// Every function takes these keywords, which make up its environment.
const (
	envKey       = "(env)"
	ContextKey   = "context"
	PromotionKey = "promotion"
	ScopeKey     = "scope"
	ErrStateKey  = "errstate"
)

// WithEnv returns the option that runs a call in env.
func WithEnv(env *Env) Option { return Option{envKey, env} }

// Key returns the option's keyword.
func (o Option) Key() string { return o.key }

// Value returns the option's value.
func (o Option) Value() any { return o.value }

// Env returns the environment of an option made by WithEnv.
func (o Option) Env() (env *Env, ok bool) {
	env, ok = o.value.(*Env)
	return env, ok
}

// AnyOption is Option, or a public type defined on it.
type AnyOption interface {
	~struct {
		key   string
		value any
	}
}

// A Call is one call of a public function: its name, keywords and environment.
type Call struct {
	Name string
	Env  *Env

	first Option // apart from the rest, so that a call with one keyword allocates nothing
	rest  []Option
}

// Begin starts a call of the function name, which takes the keywords keys.
func Begin[O AnyOption](name string, opts []O, keys ...string) Call {
	c := Call{Name: name}
	for _, public := range opts {
		switch o := Option(public); o.key {
		case "":
		case envKey:
			c.Env, _ = o.Env()
		case ContextKey:
			c.Env = c.Env.derive()
			c.Env.Context, _ = o.value.(context.Context)
		case PromotionKey:
			c.Env = c.Env.derive()
			c.Env.ValueBased = c.choose(o, []string{"weak", "value"}) == "value"
		case ErrStateKey:
			c.setErrState(o)
		case ScopeKey:
			if s, _ := o.value.(*Scope); s != nil {
				s.CheckLive()
				c.Env = c.Env.derive()
				c.Env.scope, c.Env.chosen = s, true
				c.Env.ValueBased = c.Env.ValueBased || s.env.ValueBased
				c.Env.ErrState = c.Env.ErrState.within(s.env.ErrState)
			}
		default:
			if !slices.Contains(keys, o.key) {
				fault.Raise(fault.Option, "%s() got an unexpected keyword argument '%s'", name, o.key)
			}
			c.Set(o.key, o.value)
		}
	}
	return c
}

// Set gives the keyword key a value, or with nil takes it away.
func (c *Call) Set(key string, value any) {
	if c.first.key == "" || c.first.key == key {
		c.first = Option{key, value}
	} else if i := slices.IndexFunc(c.rest, func(o Option) bool { return o.key == key }); i >= 0 {
		c.rest[i].value = value
	} else {
		c.rest = append(c.rest, Option{key, value})
	}
}

func (c *Call) given(key string) any {
	if c.first.key == key {
		return c.first.value
	}
	for _, o := range c.rest {
		if o.key == key {
			return o.value
		}
	}
	return nil
}

// HasOnly reports whether the call has no keyword other than key.
func (c *Call) HasOnly(key string) bool {
	return len(c.rest) == 0 && (c.first.key == "" || c.first.key == key)
}

// Adopt makes the call run in the environment of its operand a, unless it has one, and in
// a's scope, unless it has a newer one. It fails if that scope has been released.
func (c *Call) Adopt(a *Array) {
	if a.buffer != nil || c.Env == nil && a.env != nil {
		a.CheckLive()
		c.Env = c.Env.meet(a.Env())
	}
}

// Pass returns the options that hand c's environment, and those of the keywords keys
// that it was given, on to another function.
func Pass[O AnyOption](c *Call, keys ...string) []O {
	var opts []O
	if c.Env != nil {
		opts = append(opts, O(WithEnv(c.Env)))
	}
	for _, key := range keys {
		if value := c.given(key); value != nil {
			opts = append(opts, O(Option{key, value}))
		}
	}
	return slices.Clip(opts)
}

// Fail panics with an error whose message starts with the function's name.
func (c *Call) Fail(kind *fault.Kind, format string, args ...any) {
	fault.Raise(kind, c.Name+": "+format, args...)
}
