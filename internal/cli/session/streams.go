package session

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/spf13/cobra"
)

// EnvOf returns an environment that Ctrl-C cancels.
func EnvOf(cmd *cobra.Command) *core.Env { return &core.Env{Context: cmd.Context()} }

// Interruptible returns a file whose reads and writes the first Ctrl-C stops, should they block.
func Interruptible(ctx context.Context, f *os.File) io.ReadWriter {
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		return f
	}
	return files.NewStream(ctx, f)
}

// ReadText reads a file of source text, or standard input for "-".
func ReadText(cmd *cobra.Command, path string) (string, error) {
	in := cmd.InOrStdin()
	if path != datafile.Standard {
		f, _ := files.Anywhere(cmd.Context()).Open(path, os.O_RDONLY)
		defer files.Release(f)
		in = Interruptible(cmd.Context(), f)
	}
	text, err := io.ReadAll(io.LimitReader(in, syntax.MaxSource+1))
	if len(text) > syntax.MaxSource {
		return "", fmt.Errorf("%s is longer than %d bytes", path, syntax.MaxSource)
	}
	return string(text), err
}

// canDraw reports whether progress can be drawn on a stream.
func canDraw(stream any) bool { return pyio.IsTerminal(stream) && os.Getenv("TERM") != "dumb" }

// Unlimited is a number of arguments.
const Unlimited = math.MaxInt

// Needs checks the number of arguments, and says what is wanted.
func Needs(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s takes %s\nusage: %s", cmd.Name(), what, cmd.UseLine())
		}
		return nil
	}
}
