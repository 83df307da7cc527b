package nptemporal

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"go.temporal.io/sdk/temporal"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/base/fault"
)

// kinds are what errors.Is still finds once a failure has crossed Temporal, by the names that
// they have there. The first that matches is sent.
var kinds = []struct {
	name string
	err  error
}{
	{"Plan", chunked.ErrPlan}, {"Permission", fs.ErrPermission}, {"Format", fault.Format}, {"Memory", fault.Memory},
	{"FloatingPoint", fault.FloatingPoint}, {"Shape", fault.Shape}, {"Type", fault.Type}, {"Runtime", fault.Runtime}, {"Value", fault.Value}, {"IO", fault.IO},
}

func checkProtocol(given int) error {
	if given != protocol {
		return fmt.Errorf("%w: its messages have version %d, and the worker knows version %d; run the same release on both sides", chunked.ErrPlan, given, protocol)
	}
	return nil
}

// mayPass reports whether another try could succeed, which it can only where a store failed.
func mayPass(err error) bool {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		if _, fromSystem := errors.AsType[syscall.Errno](e); !fromSystem { // such as a link that leaves its folder
			return false
		}
	}
	return errors.Is(err, fault.IO) && !errors.Is(err, chunked.ErrPlan) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrInvalid)
}

// asFailure returns a worker's error as it is to cross Temporal.
func asFailure(err error) error {
	name := "Runtime"
	for _, kind := range kinds {
		if errors.Is(err, kind.err) {
			name = kind.name
			break
		}
	}
	return temporal.NewApplicationErrorWithOptions(err.Error(), name, temporal.ApplicationErrorOptions{NonRetryable: !mayPass(err)})
}

// A failure is a worker's error, as the caller of Execute gets it.
type failure struct {
	message string
	kind    error
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.kind }

// fromFailure returns the cause of a workflow's failure, without Temporal's wrappings.
func fromFailure(err error) error {
	_, terminated := errors.AsType[*temporal.TerminatedError](err)
	_, silent := errors.AsType[*temporal.TimeoutError](err)
	switch cause, fromWorker := errors.AsType[*temporal.ApplicationError](err); {
	case terminated:
		return errors.New("the job was terminated in Temporal, as it is when the same job is started again")
	case temporal.IsCanceledError(err):
		return errors.New("the job was cancelled in Temporal")
	case silent:
		return fmt.Errorf("workers stopped answering on %d tries of the same tasks; they may be running out of memory", retries.MaximumAttempts)
	case fromWorker:
		f := &failure{message: cause.Message()}
		if activity, ok := errors.AsType[*temporal.ActivityError](err); ok {
			f.message = "on worker " + strings.TrimSuffix(activity.Identity(), "@") + ": " + f.message
		}
		for _, kind := range kinds {
			if kind.name == cause.Type() {
				f.kind = kind.err
			}
		}
		if kind, ok := f.kind.(*fault.Kind); ok { //nolint:errorlint // it is the kind itself
			return fault.New(kind, "%w", f)
		}
		return f
	}
	return err
}
