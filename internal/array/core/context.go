package core

import "context"

// Context returns what cancels the call, for code that blocks rather than polls.
func (c *Call) Context() context.Context {
	if c.Env == nil || c.Env.Context == nil {
		return context.Background()
	}
	return c.Env.Context
}
