package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/session"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/listing"
	"github.com/numjit/numjit/internal/vm/micronumpy"
	"github.com/numjit/numjit/internal/vm/tracer"
	"github.com/spf13/cobra"
)

const listingArgumentsHelp = `Each ARG is a script expression. An int goes to the next i register, a float to the next
f register, and anything else to the next r register. Where the listing has no r register
left, an array goes to an i register as its address. Flags come before FILE.`

// A listingCall is a listing, and the expressions of its arguments.
type listingCall struct {
	cmd         *cobra.Command
	session     *interp.Session
	listing     *listing.Listing
	expressions []string
}

// callCommand returns a command that has run call a listing, and prints the result.
func callCommand(name, short string, run func(listingCall) (any, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use: name + " FILE [ARG...]", Short: short, Long: short + ".\n\n" + listingArgumentsHelp,
		Example: "  numjit jitcode " + name + " collatz.jitcode 27\n  numjit jitcode " + name + ` wider.jitcode 'np.dtype("i4")' np.float64`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := readListing(cmd, args[0])
			if err != nil {
				return err
			}
			s := interp.NewSession(interp.Config{Stdout: cmd.OutOrStdout(), AnyFile: true})
			defer s.Close()
			result, err := run(listingCall{cmd, s, l, args[1:]})
			raised, _ := err.(*fault.Error) //nolint:errorlint // other errors may wrap one, but were not raised
			if err != nil && raised == nil {
				return err
			}
			return s.Do(cmd.Context(), func(r *value.Run) {
				fault.Check(err)
				fault.Must(io.WriteString(r.Stdout, value.Repr(r, scriptValue(r, result))+"\n"))
			})
		},
	}
	cmd.Flags().SetInterspersed(false) // an argument may be a negative number
	return cmd
}

// with links the listing and evaluates its arguments afresh, and has start call it.
func (c listingCall) with(start func(*micronumpy.Program, jitcode.Args) jitcode.Value) (any, error) {
	p, err := micronumpy.Link(c.listing, os.DirFS(filepath.Dir(c.listing.Name)))
	if err != nil {
		return nil, err
	}
	operands := make([]any, len(c.expressions))
	for i, expr := range c.expressions {
		v, err := evaluate(c.cmd, c.session, fmt.Sprintf("<argument %d>", i+1), expr)
		if err == nil {
			err = c.session.Do(c.cmd.Context(), func(r *value.Run) { operands[i] = listingOperand(r, v) })
		}
		if err != nil {
			return nil, err
		}
	}
	args, err := p.Arguments(operands)
	if err != nil {
		return nil, err
	}
	return p.Result(p.Machine.Protect(c.cmd.Context(), func() jitcode.Value { return start(p, args) }))
}

func listingOperand(r *value.Run, v any) any {
	if f, ok := v.(*value.Builtin); ok {
		if u := micronumpy.LookupUfunc(f.Name); u != nil {
			return u
		}
	}
	return numpy.ToGo(r, v)
}

// scriptValue is bind.FromGo for a listing's result, whose dicts keep their order.
func scriptValue(r *value.Run, result any) any {
	d, ok := result.(*micronumpy.Dict)
	if !ok {
		return bind.FromGo(r, result)
	}
	converted := value.NewDict()
	for _, key := range d.Keys {
		converted.Set(r, key, scriptValue(r, d.Values[key]))
	}
	return converted
}

func newRunListing() *cobra.Command {
	var jit interp.JITMode
	cmd := callCommand("run", "Run a listing, and print its result", func(call listingCall) (any, error) {
		return call.with(func(p *micronumpy.Program, args jitcode.Args) jitcode.Value {
			switch jit {
			case interp.JITOn:
				tracer.New(p.Machine, tracer.Options{})
			case interp.JITForce:
				tracer.New(p.Machine, tracer.Options{Threshold: 2})
			}
			return p.Machine.Resume(p.Machine.Enter(p.Code, &args), nil)
		})
	})
	cmd.Flags().Var(&jit, "jit", session.JITUsage)
	return cmd
}

func newTraceListing() *cobra.Command {
	var variable bool
	cmd := callCommand("trace", "Print the recorded and the optimised trace of a call", func(call listingCall) (any, error) {
		var report tracer.Report
		trace := func(constant bool) (any, error) {
			return call.with(func(p *micronumpy.Program, args jitcode.Args) jitcode.Value {
				return tracer.New(p.Machine, tracer.Options{}).Trace(p.Code, args, constant, &report)
			})
		}
		result, err := trace(false)
		if report.Recorded == "" {
			if report.Reason != "" {
				fmt.Fprintf(call.cmd.OutOrStdout(), "no trace: %s\n\n", report.Reason)
			}
			return result, err
		}
		recorded, title := report.Recorded, "optimised trace"
		if !variable {
			result, err = trace(true)
			title += ", with the arguments as constants"
		}
		fmt.Fprintf(call.cmd.OutOrStdout(), "recorded trace:\n%s\n%s:\n%s\n", recorded, title, report.Optimised)
		return result, err
	})
	cmd.Flags().BoolVar(&variable, "variable", false, "optimise for any arguments that take the same path, not for these as constants")
	return cmd
}
