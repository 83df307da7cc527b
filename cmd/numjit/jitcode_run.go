package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/jitcode"
	"github.com/numjit/numjit/internal/jitcode/micronumpy"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/value"
)

const listingArgumentsHelp = `Each ARG is a script expression. An int goes to the next i register, a float to the next
f register, and anything else to the next r register. Where the listing has no r register
left, an array goes to an i register as its address. Flags come before FILE.`

// A listingCall is a linked listing with its arguments.
type listingCall struct {
	*micronumpy.Program
	args jitcode.Args
}

// callCommand returns a command that links a listing, evaluates its arguments, has run
// call it, and prints the result.
func callCommand(name, short string, run func(cmd *cobra.Command, call listingCall) (jitcode.Value, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use: name + " FILE [ARG...]", Short: short, Long: short + ".\n\n" + listingArgumentsHelp,
		Example: "  numjit jitcode " + name + " collatz.jitcode 27\n  numjit jitcode " + name + ` wider.jitcode 'np.dtype("i4")' np.float64`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s := interp.NewSession(interp.Config{Stdout: cmd.OutOrStdout(), AnyFile: true})
			defer s.Close()
			call, err := prepareCall(cmd, s, args[0], args[1:])
			if err != nil {
				return err
			}
			result, err := call.Result(run(cmd, call))
			if _, stopped := errors.AsType[*jitcode.Fault](err); stopped {
				return err
			}
			return s.Do(cmd.Context(), func(r *value.Run) {
				fault.Check(err)
				_, err := io.WriteString(r.Stdout, value.Repr(r, scriptValue(r, result))+"\n")
				fault.Check(err)
			})
		},
	}
	cmd.Flags().SetInterspersed(false) // an argument may be a negative number
	return cmd
}

func prepareCall(cmd *cobra.Command, s *interp.Session, path string, expressions []string) (call listingCall, err error) {
	l, err := readListing(cmd, path)
	if err != nil {
		return call, err
	}
	if call.Program, err = micronumpy.Link(l, os.DirFS(filepath.Dir(path))); err != nil {
		return call, err
	}
	operands := make([]any, len(expressions))
	for i, expr := range expressions {
		v, err := evaluate(cmd, s, fmt.Sprintf("<argument %d>", i+1), expr)
		if err == nil {
			err = s.Do(cmd.Context(), func(r *value.Run) { operands[i] = listingOperand(r, v) })
		}
		if err != nil {
			return call, err
		}
	}
	call.args, err = call.Arguments(operands)
	return call, err
}

func listingOperand(r *value.Run, v any) any {
	if f, ok := v.(*value.Builtin); ok {
		if u := micronumpy.LookupUfunc(f.Name); u != nil {
			return u
		}
	}
	return bind.ToGo(r, v)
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
	return callCommand("run", "Run a listing, and print its result", func(cmd *cobra.Command, call listingCall) (jitcode.Value, error) {
		return call.Machine.Run(cmd.Context(), call.Code, call.args)
	})
}
