package host

import (
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// InExceptions is the Why of the functions that raise and catch.
const InExceptions = "it raises or catches an exception"

func init() {
	for _, f := range []*jitcode.Func{Raising, Handled, Matches, Caught, Handle} {
		f.Why = InExceptions
	}
}

// Exceptions. Compiled code raises one itself: by a jump if the handler is in the same function.
var (
	// Raising(x) gives the exception for "raise x", and Raising(x, cause) for "raise x from cause".
	Raising = define("raising", func(c *jitcode.Call) any {
		r := run(c)
		e := value.ToException(r, c.R[0])
		if len(c.R) > 1 {
			var cause *value.Exception
			if c.R[1] != nil {
				cause = value.ToException(r, c.R[1])
			}
			e.From, e.HidesContext = cause, true
		}
		r.Raising(e)
		return e
	})
	// Handled() gives the exception for a bare raise.
	Handled = define("handled", func(c *jitcode.Call) any {
		if run(c).Handling == nil {
			value.Raise(value.RuntimeError, "No active exception to reraise")
		}
		return run(c).Handling
	})
	// Fail(class, message) raises a new exception.
	Fail = procedure("fail", func(c *jitcode.Call) { value.Raise(c.R[0].(*value.Type), "%s", c.R[1]) })
	// Matches(exception, classes) gives # whether "except classes" catches the exception.
	Matches = predicate("matches", func(c *jitcode.Call) bool { return value.Matches(c.R[0].(*value.Exception), c.R[1]) })
	// Caught(exception) starts a handler. It drops the pending array operations of the statement that raised.
	Caught = procedure("caught", func(c *jitcode.Call) {
		run(c).Discard()
		c.R[0].(*value.Exception).CaughtAt = c.M.Depth()
	})
	// Handle(exception or None) makes that the one being handled, and gives the one that was.
	Handle = define("handle", func(c *jitcode.Call) any {
		r := run(c)
		previous := r.Handling
		if r.Handling, _ = c.R[0].(*value.Exception); previous == nil {
			return nil
		}
		return previous
	})
	// Exit(manager, exception) ends a with statement that raised, and gives the exception or, if it is swallowed, None.
	Exit = define("exit", func(c *jitcode.Call) any {
		r, e := run(c), c.R[1].(*value.Exception)
		defer func(handled *value.Exception) { r.Handling = handled }(r.Handling)
		r.Handling = e
		var swallowed bool
		exit := value.GetAttr(r, c.R[0], "__exit__")
		if failure := r.Catch(value.BaseException, func() { swallowed = value.Truth(r, value.CallWith(r, exit, e.Class, e, e.Traceback())) }); failure != nil {
			return failure
		} else if swallowed {
			return nil
		}
		return e
	})
)

// The parts of a try statement with except* clauses.
var (
	// Share(exception) gives a *value.Sharing.
	Share = define("share", func(c *jitcode.Call) any {
		e := c.R[0].(*value.Exception)
		return &value.Sharing{Whole: e, Rest: e}
	})
	// TakeShare(sharing, classes) gives the group that a clause handles, or None.
	TakeShare = define("take_share", func(c *jitcode.Call) any { return c.R[0].(*value.Sharing).Take(run(c), c.R[1]) })
	// ShareRaised(sharing, exception) notes what a clause has raised.
	ShareRaised = procedure("share_raised", func(c *jitcode.Call) { c.R[0].(*value.Sharing).Raised(c.R[1].(*value.Exception)) })
	// EndSharing(sharing) gives the exception to raise, or None.
	EndSharing = define("end_sharing", func(c *jitcode.Call) any { return c.R[0].(*value.Sharing).End(run(c)) })
)
