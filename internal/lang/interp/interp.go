// Package interp runs scripts: it joins the compiler, the JitCode machine and the
// library, and turns failures into tracebacks.
package interp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/compile"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Program is a checked script. Any number of sessions may run it at once.
type Program struct {
	name, source string
	script       *compile.Script
}

// Compile checks a script. The name appears in tracebacks. The error is an *Error.
func Compile(name, source string) (*Program, error) {
	source = syntax.Normalize(source)
	if err := roomToCompile(source); err != nil {
		return nil, &Error{Type: value.MemoryError.Name, Message: err.Error(), Cause: err}
	}
	script, err := compile.Parse(name, source)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		line := int(e.Line)
		return nil, &Error{Type: e.Exception, Message: e.Message, Frames: []Frame{
			{File: name, Line: line, Column: int(e.Col), Text: syntax.Line(source, line)},
		}}
	}
	return &Program{name, source, script}, nil
}

// roomToCompile checks the process's memory limit. The parser refuses a source that is too long.
func roomToCompile(source string) (err error) {
	defer fault.Catch(&err)
	const perByte = 200
	if len(source) <= syntax.MaxSource {
		new(core.Env).Reserve(perByte * (len(source) - strings.Count(source, " ")))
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

	// DropVariables promises that the session runs one program, and that nobody asks for
	// its variables. Array operations then fuse through global variables too.
	DropVariables bool

	// Pool, if set, lets dead arrays' buffers be reused. The caller must then hold no array
	// of the session's while a program runs.
	Pool *core.Pool

	JIT            JITMode
	ValueBased     bool // promote scalars by value, as NumPy 1 did
	MemoryLimit    int  // in bytes; 0 for none
	RecursionLimit int  // 0 for the default, 1000
}

// A Session runs programs that share their global variables, one at a time.
type Session struct {
	state   host.State
	machine jitcode.Machine
	sources map[string]string // by file name
}

// NewSession returns a session without variables. The caller must Close it.
func NewSession(config Config) *Session {
	s := &Session{sources: map[string]string{}}
	depth := min(max(config.RecursionLimit, 0), MaxRecursionLimit)
	env := core.StartRun(context.Background(), config.MemoryLimit)
	env.ValueBased, env.Pool = config.ValueBased, config.Pool
	if config.Explain != nil {
		env.Explain = func(text string) { fmt.Fprintln(config.Explain, text) }
	}
	if config.Stdout == nil {
		config.Stdout = io.Discard
	}
	s.state = host.State{
		Run:     value.Run{Env: env, Stdout: config.Stdout, Root: config.Root, AnyFile: config.AnyFile, MaxDepth: depth},
		Library: library{},
		Globals: map[string]*jitcode.Cell{},

		DropVariables: config.DropVariables,
	}
	s.machine.Host, s.machine.MaxDepth, s.machine.Wrap = &s.state, depth, s.wrap
	config.JIT.install(&s.machine, env.Explain)
	return s
}

// Close frees the arrays that the session made from its context and its limits.
func (s *Session) Close() { s.state.Env.EndRun() }

// Set binds a global variable to a script value.
func (s *Session) Set(name string, v any) { s.state.Global(name).Set(v) }

// Variables returns the global variables, as script values.
func (s *Session) Variables() map[string]any { return s.state.Variables() }

// Names lists the global variables and the built-in names.
func (s *Session) Names() []string { return s.state.Names() }

// Run runs p, and returns the script value of its last statement if that is an
// expression. The error is an *Error.
func (s *Session) Run(ctx context.Context, p *Program) (result any, err error) {
	s.sources[p.name] = p.source
	err = s.Do(ctx, func(*value.Run) { result = s.machine.Call(p.script.Code(&s.state)).Ref })
	return result, err
}

// Do calls f, which works on script values. Whatever it raises becomes an *Error.
func (s *Session) Do(ctx context.Context, f func(r *value.Run)) error {
	s.state.Env.Context = ctx
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	_, err := s.machine.Protect(ctx, func() jitcode.Value {
		defer containBugs()
		f(&s.state.Run)
		return jitcode.Value{}
	})
	if err != nil {
		s.state.Discard()
		s.state.Depth = 0
		return s.failure(err)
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
		stack := s.machine.Stack()
		e.Trace = stack
		s.state.Env.Track(unsafe.Pointer(e), len(stack)*int(unsafe.Sizeof(stack[0])))
	}
	return e
}
