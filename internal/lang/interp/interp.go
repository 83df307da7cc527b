// Package interp runs scripts: it joins the compiler, the JitCode machine and the
// library, and turns failures into tracebacks.
package interp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/profile"
	"github.com/numjit/numjit/internal/lang/compile"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Program is a checked script. Any number of sessions may run it at once.
type Program struct {
	script *compile.Script
}

// Compile checks a script. The name appears in tracebacks. The error is an *Error.
func Compile(name, source string) (*Program, error) {
	source = syntax.Normalize(source)
	if err := roomToCompile(source); err != nil {
		return nil, &Error{Type: value.MemoryError.Name, Message: err.Error(), Cause: err}
	}
	script, err := compile.Parse(name, source, compile.Statements)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, syntaxFailure(name, source, e)
	}
	return &Program{script}, nil
}

// bytesToCompile is about the most memory that a byte of source takes.
const bytesToCompile = 200

// roomToCompile checks the process's memory limit. The parser refuses a source that is too long.
func roomToCompile(source string) (err error) {
	defer fault.Catch(&err)
	if len(source) <= syntax.MaxSource {
		new(core.Env).Reserve(bytesToCompile * (len(source) - strings.Count(source, " ")))
	}
	return nil
}

// IsExpression reports whether the program ends with an expression, whose value Run returns.
func (p *Program) IsExpression() bool { return p.script.IsExpression() }

// MaxRecursionLimit is the deepest that calls may nest, which the Go stack can hold.
const MaxRecursionLimit = 20_000

// Config says what the scripts of a session may do. The zero Config allows no files,
// and drops what they print.
type Config struct {
	Stdout  io.Writer
	Explain io.Writer // if set, receives a description of each kernel and each hot loop
	Root    *os.Root  // the folder that scripts may use
	AnyFile bool      // they may use every file
	Modules fs.FS     // holds the modules that they may import, unless AnyFile is set
	value.Process

	// DropVariables promises that the session runs one program, and that nobody asks for
	// its variables. Array operations then fuse through global variables too.
	DropVariables bool

	// Recycler reuses the buffers of dead arrays. Nil stands for a new one with the default settings.
	Recycler *core.Recycler

	JIT            JITMode
	ValueBased     bool // promote scalars by value, as NumPy 1 did
	MemoryLimit    int  // in bytes; 0 for none
	RecursionLimit int  // 0 for the default, 1000
	AnyDepth       bool // scripts may raise it, up to MaxRecursionLimit
}

// A Session runs programs that share their global variables, one at a time.
type Session struct {
	state   host.State
	machine jitcode.Machine
}

// NewSession returns a session without variables. The caller must Close it.
func NewSession(config Config) *Session {
	s := &Session{}
	depth := min(max(config.RecursionLimit, 0), MaxRecursionLimit)
	env := core.StartRun(context.Background(), config.MemoryLimit)
	env.ValueBased = config.ValueBased
	if config.Explain != nil {
		env.Explain = func(text string) { fmt.Fprintln(config.Explain, text) }
	}
	if config.Stdout == nil {
		config.Stdout = io.Discard
	}
	main := value.NewModule("__main__")
	s.state = host.State{
		Run:     value.Run{Env: env, Stdout: config.Stdout, Root: config.Root, AnyFile: config.AnyFile, MaxDepth: depth},
		Globals: main.Globals,
		Sources: map[string]string{},

		DropVariables: config.DropVariables,
	}
	env.Objects = numpy.Objects(&s.state.Run)
	s.machine.MaxDepth, s.machine.Wrap = depth, s.wrap
	s.state.ReuseBuffers(&s.machine, cmp.Or(config.Recycler, new(core.Recycler)))
	if config.MemoryLimit > 0 {
		s.machine.OnPoll = s.state.CheckMemory
	}
	if s.state.Process, s.state.DeepestAllowed = config.Process, depth; config.AnyDepth {
		s.state.DeepestAllowed = MaxRecursionLimit
	}
	s.supply(main, config)
	config.JIT.install(&s.machine, env.Explain)
	return s
}

// PollSoon makes the running program poll its environment, even in a loop that calls no library.
// Any goroutine may call it.
func (s *Session) PollSoon() { s.machine.Interrupt(func() { s.state.Env.Poll() }) }

// supply gives the session its built-ins and its modules.
func (s *Session) supply(main *value.Module, config Config) {
	r := &s.state.Run
	l := &library{state: &s.state, run: r, files: config.Modules, own: map[*value.Namespace]bool{}}
	if config.AnyFile {
		l.files = anyFile{}
	}
	s.state.Library, r.Modules, r.Path = l, value.NewDict(), value.NewList([]any{""})
	s.state.Install(&s.machine)
	r.NoClasses = jitcode.NewGlobal("__no_classes__", nil)
	r.Import = func(name string) any { return l.Import(name, nil) }
	if r.Modules.Set(r, main.Name, main); config.JIT != JITOff {
		r.NewDriver = l.newDriver
	}
}

// Locate says which file the program is, so that it has a __file__ and imports the modules beside it.
func (s *Session) Locate(file string) {
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	s.Set("__file__", file)
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	s.state.Path.Items[0] = filepath.Dir(file)
}

// Finish calls the functions of atexit and then each __del__, and writes out the files that scripts left open.
// Those get a second to be written even once ctx is done.
func (s *Session) Finish(ctx context.Context) (err error) {
	if _, imported := s.state.Modules.Get(&s.state.Run, "atexit"); imported {
		err = s.Do(ctx, func(r *value.Run) { value.CallWith(r, value.GetAttr(r, r.Import("atexit"), "_run_exitfuncs")) })
	}
	if s.state.HasMortals() && ctx.Err() == nil {
		err = cmp.Or(err, s.Do(ctx, (*value.Run).FinaliseAll))
	}
	if !pyio.HasOutput(&s.state.Run) {
		return err
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
	}
	return cmp.Or(err, s.Do(ctx, pyio.Finish))
}

// Close closes the session's files, and frees its arrays from its context and its limits.
func (s *Session) Close() {
	s.state.TakeMortals()
	pyio.Release(&s.state.Run)
	s.state.Env.EndRun()
}

// Set binds a global variable to a script value.
func (s *Session) Set(name string, v any) { s.state.Globals.Set(name, v) }

// Variables returns the global variables, as script values.
func (s *Session) Variables() map[string]any {
	variables := maps.Collect(s.state.Globals.All())
	for name := range value.NewModule("").Globals.All() {
		delete(variables, name)
	}
	return variables
}

// Names lists the global variables and the built-in names.
func (s *Session) Names() []string {
	return append(slices.Sorted(maps.Keys(s.Variables())), s.state.Library.Builtins()...)
}

// Run runs p, and returns the script value of its last statement if that is an
// expression. The error is an *Error.
func (s *Session) Run(ctx context.Context, p *Program) (result any, err error) {
	err = s.Do(ctx, func(*value.Run) { result = s.machine.Call(p.script.Code(&s.state, s.state.Globals)).Ref })
	return result, err
}

// Do calls f, which works on script values. Whatever it raises becomes an *Error.
func (s *Session) Do(ctx context.Context, f func(r *value.Run)) error {
	if profile.Labelling() { // traced loops run under this label
		defer profile.Restore(ctx)
		ctx = profile.Label(ctx, "script")
	}
	s.state.Env.Context = ctx
	defer s.state.StopReusing()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	_, err := s.machine.Protect(ctx, func() jitcode.Value {
		defer containBugs()
		f(&s.state.Run)
		return jitcode.Value{}
	})
	if err != nil {
		s.state.Discard()
		s.state.Depth, s.state.Handling = 0, nil
		return s.failure(ctx, err)
	}
	return nil
}

// wrap returns the exception object for what a host function panicked with. It keeps
// the traceback of its first raise.
func (s *Session) wrap(err error) any {
	e := value.Caught(err)
	if e == nil {
		return nil
	}
	if e.Trace == nil {
		s.state.Raising(e)
	}
	return e
}
