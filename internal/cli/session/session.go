// Package session holds what the commands share: their flags, their streams, and the running of
// script code with files bound to its variables.
package session

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/interp"
	"github.com/numjit/numjit/internal/lang/stdlib/pychunked"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/spf13/cobra"
)

// Running is the command's session, if it has one.
var Running atomic.Pointer[interp.Session]

// JITUsage describes the flag --jit.
const JITUsage = "when loops are compiled: once hot, never, or at once"

// Flags are the flags of every command that runs script code.
type Flags struct {
	LoadFlags
	Plans
	explain   bool
	jit       interp.JITMode
	promotion string

	Once       bool // the session runs one program, and its variables end with it
	Argv       []string
	StdinTaken bool // by the code, so that no binding can read it
}

// AddTo gives a command the flags.
func (f *Flags) AddTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.explain, "explain", false, "describe each kernel, hot loop and chunked plan on standard error")
	cmd.Flags().Var(&f.jit, "jit", JITUsage)
	cmd.Flags().StringVar(&f.promotion, "promotion", "weak", "how Python scalars promote: weak (NumPy 2) or value (NumPy 1)")
	cmd.Flags().Var(&f.memory, "memory", "the most that chunked arrays may take, such as 256MB; with it, .npy files are chunked too")
	f.LoadFlags.AddTo(cmd)
}

// With calls use with a session that the flags describe, which holds the bindings
// in args and prints to out.
func (f *Flags) With(cmd *cobra.Command, args []string, out io.Writer, use func(*interp.Session) error) (err error) {
	if f.promotion != "weak" && f.promotion != "value" {
		return fmt.Errorf("--promotion must be weak or value, not %q", f.promotion)
	}
	bindings, err := parseBindings(args)
	if err != nil {
		return err
	}
	config := interp.Config{Stdout: out, AnyFile: true, JIT: f.jit, ValueBased: f.promotion == "value"}
	config.Recycler = &core.Recycler{Collects: true}
	config.DropVariables = f.Once
	config.Process = value.Process{Stdin: cmd.InOrStdin(), Stderr: cmd.ErrOrStderr(), Args: f.Argv, Environ: os.Environ()}
	config.AnyDepth = true
	if f.explain {
		config.Explain = cmd.ErrOrStderr()
	} else if f.Once && !pyio.IsTerminal(out) {
		buffered := bufio.NewWriter(out)
		defer func() { err = cmp.Or(err, buffered.Flush()) }()
		config.Stdout = buffered
	}
	session := interp.NewSession(config)
	defer session.Close()
	Running.Store(session)
	if err := session.Do(cmd.Context(), func(r *value.Run) { pychunked.Configure(r, f.host(cmd, f.explain)) }); err != nil {
		return err
	}
	loader := f.Loader(cmd)
	loader.OpenStore, loader.Memory, loader.ChunkNPY = f.Open, int(f.memory), f.memory > 0 || f.Connect != nil
	if f.StdinTaken {
		loader.Stdin = nil
	}
	for _, b := range bindings {
		if err := b.load(cmd, loader, session); err != nil {
			return err
		}
	}
	return cmp.Or(use(session), session.Finish(cmd.Context()))
}
