package script

import (
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/interp"
)

// An Option grants a run something, or limits it. The zero Option does nothing.
type Option struct{ apply func(*settings) error }

type settings struct {
	interp.Config
	writableInputs bool
	outputLimit    int
}

func configure(options []Option) (*settings, error) {
	s := &settings{}
	for _, o := range options {
		if o.apply == nil {
			continue
		}
		if err := o.apply(s); err != nil {
			return nil, err
		}
	}
	if s.Stdout != nil && s.outputLimit > 0 {
		s.Stdout = &limitedWriter{s.Stdout, s.outputLimit, s.outputLimit}
	}
	if s.Stderr != nil && s.outputLimit > 0 {
		s.Stderr = &limitedWriter{s.Stderr, s.outputLimit, s.outputLimit}
	}
	return s, nil
}

func option(set func(*settings)) Option {
	return Option{func(s *settings) error { set(s); return nil }}
}

// limit returns an option that sets a field to n, which must be from 1 to most.
func limit(what string, n, most int, field func(*settings) *int) Option {
	return Option{func(s *settings) error {
		if n < 1 || n > most {
			return fmt.Errorf("script: the %s limit must be from 1 to %d, not %d", what, most, n)
		}
		*field(s) = n
		return nil
	}}
}

const unbounded = int(^uint(0) >> 1)

// WithOutput sends what the script prints to w. Without it, that is dropped.
func WithOutput(w io.Writer) Option { return option(func(s *settings) { s.Stdout = w }) }

// WithOutputLimit makes print raise OSError once the script has written so many bytes.
// The error output has the same limit of its own.
func WithOutputLimit(bytes int) Option {
	return limit("output", bytes, unbounded, func(s *settings) *int { return &s.outputLimit })
}

// WithMemoryLimit makes the script raise MemoryError rather than hold more than about
// so many bytes at once. The caller's own arrays do not count.
func WithMemoryLimit(bytes int) Option {
	return limit("memory", bytes, unbounded, func(s *settings) *int { return &s.MemoryLimit })
}

// WithRecursionLimit sets how deep calls and containers may nest before RecursionError.
// The default is 1,000, and the most 20,000.
func WithRecursionLimit(depth int) Option {
	return limit("recursion", depth, interp.MaxRecursionLimit, func(s *settings) *int { return &s.RecursionLimit })
}

// WithRoot lets the script read and write the files in one folder, and no others.
func WithRoot(root *os.Root) Option { return option(func(s *settings) { s.Root = root }) }

// WithModules lets the script import the .py files and the packages at the top of fsys. Without
// it, a script can import only the built-in modules. Each run executes the modules anew.
func WithModules(fsys fs.FS) Option { return option(func(s *settings) { s.Modules = fsys }) }

// WithArgs sets sys.argv, whose first item is by custom the script's name.
func WithArgs(argv ...string) Option { return option(func(s *settings) { s.Args = argv }) }

// WithEnvironment fills os.environ from entries of the form NAME=value, as os.Environ gives them.
// The script changes only its own copy.
func WithEnvironment(entries ...string) Option {
	return option(func(s *settings) { s.Environ = entries })
}

// WithInput lets sys.stdin and input read r. Without it, they are at their end. A read that blocks does not end with the context.
func WithInput(r io.Reader) Option { return option(func(s *settings) { s.Stdin = r }) }

// WithErrorOutput sends what goes to sys.stderr, such as warnings and logging, to w. Without it, that is dropped.
func WithErrorOutput(w io.Writer) Option { return option(func(s *settings) { s.Stderr = w }) }

// WithWriteableInputs lets the script write to the arrays that it is given, which are
// otherwise read-only to it. A slice is always copied: pass np.Wrap of it to see the writes.
func WithWriteableInputs() Option { return option(func(s *settings) { s.writableInputs = true }) }

// WithPromotion chooses how Python's scalars combine with arrays: "weak" as in NumPy 2,
// which is the default, or "value" as in NumPy 1.
func WithPromotion(mode string) Option {
	return Option{func(s *settings) error {
		if mode != "weak" && mode != "value" {
			return fmt.Errorf(`script: the promotion must be "weak" or "value", not %q`, mode)
		}
		s.ValueBased = mode == "value"
		return nil
	}}
}

// WithJIT says whether hot loops are compiled, as they are by default. Results are the same.
func WithJIT(enabled bool) Option {
	return option(func(s *settings) {
		s.JIT = interp.JITOff
		if enabled {
			s.JIT = interp.JITOn
		}
	})
}

// WithExplain writes to w what the run compiles: each kernel and each hot loop. The
// text is for people, and may change between releases.
func WithExplain(w io.Writer) Option { return option(func(s *settings) { s.Explain = w }) }

type limitedWriter struct {
	w           io.Writer
	left, limit int
}

func (l *limitedWriter) Write(p []byte) (int, error) {
	n, err := l.w.Write(p[:min(len(p), l.left)])
	l.left -= n
	if err == nil && n < len(p) {
		err = fault.New(fault.IO, "the script printed more than its limit of %d bytes", l.limit)
	}
	return n, err
}
