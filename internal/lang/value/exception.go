package value

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// Exception is an instance of an exception class.
type Exception struct {
	Class *Type
	Args  Tuple
	Cause error // the Go error that it stands for, if any

	Trace    []jitcode.Site // the calls that were running when it was raised, outermost first
	CaughtAt int            // how many of them were left when it was last caught

	From, Context *Exception // __cause__ and __context__
	HidesContext  bool

	Missing string        // the name of the variable, attribute or module that was not found
	Hint    func() string // if set, gives advice for the end of a traceback

	attrs *Dict
	group *group
}

// ExceptionClasses lists every exception class.
var ExceptionClasses []*Type

func exceptionClass(module, name string, bases ...*Type) *Type {
	t := &Type{Name: name, Module: module, Bases: bases}
	ExceptionClasses = append(ExceptionClasses, t)
	return t
}

// The exception classes.
var (
	BaseException       = exceptionClass("", "BaseException")
	KeyboardInterrupt   = exceptionClass("", "KeyboardInterrupt", BaseException)
	SystemExit          = exceptionClass("", "SystemExit", BaseException)
	AnyException        = exceptionClass("", "Exception", BaseException)
	ArithmeticError     = exceptionClass("", "ArithmeticError", AnyException)
	FloatingPointError  = exceptionClass("", "FloatingPointError", ArithmeticError)
	OverflowError       = exceptionClass("", "OverflowError", ArithmeticError)
	ZeroDivisionError   = exceptionClass("", "ZeroDivisionError", ArithmeticError)
	AssertionError      = exceptionClass("", "AssertionError", AnyException)
	AttributeError      = exceptionClass("", "AttributeError", AnyException)
	EOFError            = exceptionClass("", "EOFError", AnyException)
	ImportError         = exceptionClass("", "ImportError", AnyException)
	ModuleNotFoundError = exceptionClass("", "ModuleNotFoundError", ImportError)
	LookupError         = exceptionClass("", "LookupError", AnyException)
	IndexError          = exceptionClass("", "IndexError", LookupError)
	KeyError            = exceptionClass("", "KeyError", LookupError)
	MemoryError         = exceptionClass("", "MemoryError", AnyException)
	NameError           = exceptionClass("", "NameError", AnyException)
	UnboundLocalError   = exceptionClass("", "UnboundLocalError", NameError)
	OSError             = exceptionClass("", "OSError", AnyException)
	FileExistsError     = exceptionClass("", "FileExistsError", OSError)
	FileNotFoundError   = exceptionClass("", "FileNotFoundError", OSError)
	PermissionError     = exceptionClass("", "PermissionError", OSError)
	RuntimeError        = exceptionClass("", "RuntimeError", AnyException)
	NotImplementedError = exceptionClass("", "NotImplementedError", RuntimeError)
	RecursionError      = exceptionClass("", "RecursionError", RuntimeError)
	StopIteration       = exceptionClass("", "StopIteration", AnyException)
	SyntaxError         = exceptionClass("", "SyntaxError", AnyException)
	TypeError           = exceptionClass("", "TypeError", AnyException)
	ValueError          = exceptionClass("", "ValueError", AnyException)
	UnicodeError        = exceptionClass("", "UnicodeError", ValueError)
	UnicodeDecodeError  = exceptionClass("", "UnicodeDecodeError", UnicodeError)
	UnicodeEncodeError  = exceptionClass("", "UnicodeEncodeError", UnicodeError)
	Warning             = exceptionClass("", "Warning", AnyException)
	RuntimeWarning      = exceptionClass("", "RuntimeWarning", Warning)
	UserWarning         = exceptionClass("", "UserWarning", Warning)
	DeprecationWarning  = exceptionClass("", "DeprecationWarning", Warning)
	FutureWarning       = exceptionClass("", "FutureWarning", Warning)
	GeneratorExit       = exceptionClass("", "GeneratorExit", BaseException)
	StopAsyncIteration  = exceptionClass("", "StopAsyncIteration", AnyException)
	BufferError         = exceptionClass("", "BufferError", AnyException)
	ReferenceError      = exceptionClass("", "ReferenceError", AnyException)
	SystemError         = exceptionClass("", "SystemError", AnyException)
	IndentationError    = exceptionClass("", "IndentationError", SyntaxError)
	TabError            = exceptionClass("", "TabError", IndentationError)
	IsADirectoryError   = exceptionClass("", "IsADirectoryError", OSError)
	NotADirectoryError  = exceptionClass("", "NotADirectoryError", OSError)
	InterruptedError    = exceptionClass("", "InterruptedError", OSError)
	TimeoutError        = exceptionClass("", "TimeoutError", OSError)
	ConnectionError     = exceptionClass("", "ConnectionError", OSError)
	BrokenPipeError     = exceptionClass("", "BrokenPipeError", ConnectionError)
	_                   = exceptionClass("", "ConnectionAbortedError", ConnectionError)
	_                   = exceptionClass("", "ConnectionRefusedError", ConnectionError)
	_                   = exceptionClass("", "ConnectionResetError", ConnectionError)
	_                   = exceptionClass("", "BlockingIOError", OSError)
	_                   = exceptionClass("", "ChildProcessError", OSError)
	_                   = exceptionClass("", "ProcessLookupError", OSError)
	_                   = exceptionClass("", "UnicodeTranslateError", UnicodeError)
	_                   = exceptionClass("", "BytesWarning", Warning)
	_                   = exceptionClass("", "EncodingWarning", Warning)
	_                   = exceptionClass("", "ImportWarning", Warning)
	_                   = exceptionClass("", "PendingDeprecationWarning", Warning)
	_                   = exceptionClass("", "ResourceWarning", Warning)
	_                   = exceptionClass("", "SyntaxWarning", Warning)
	_                   = exceptionClass("", "UnicodeWarning", Warning)
	TooHardError        = exceptionClass("numpy.exceptions", "TooHardError", RuntimeError)
	ComplexWarning      = exceptionClass("numpy.exceptions", "ComplexWarning", RuntimeWarning)
	RankWarning         = exceptionClass("numpy.exceptions", "RankWarning", RuntimeWarning)
	DTypePromotionError = exceptionClass("numpy.exceptions", "DTypePromotionError", TypeError)
	_                   = exceptionClass("numpy.exceptions", "ModuleDeprecationWarning", DeprecationWarning)
	_                   = exceptionClass("numpy.exceptions", "VisibleDeprecationWarning", UserWarning)
	AxisError           = exceptionClass("numpy.exceptions", "AxisError", ValueError, IndexError)
	LinAlgError         = exceptionClass("numpy.linalg", "LinAlgError", ValueError)
)

// NewException returns an exception whose one argument is a formatted message.
func NewException(class *Type, format string, args ...any) *Exception {
	fault.Shorten(format, args)
	return &Exception{Class: class, Args: Tuple{fmt.Sprintf(format, args...)}}
}

// Raise panics with NewException(class, format, args...).
func Raise(class *Type, format string, args ...any) {
	panic(NewException(class, format, args...))
}

// RaiseKey raises the KeyError for a missing key.
func RaiseKey(key any) { panic(&Exception{Class: KeyError, Args: Tuple{key}}) }

// Message is str(e).
func (e *Exception) Message(r *Run) string {
	switch {
	case e.group != nil:
		return fmt.Sprintf("%s (%d sub-exception%s)", e.group.message, len(e.group.members), "s"[:min(len(e.group.members)-1, 1)])
	case len(e.Args) == 0:
		return ""
	case len(e.Args) == 2 && e.Class.IsSubclass(SyntaxError) && e.place(1) != nil:
		return Str(r, e.Args[0]) + " (" + Str(r, e.place(0)) + ", line " + Str(r, e.place(1)) + ")"
	case len(e.Args) == 2 && e.Class.IsSubclass(OSError):
		text := "[Errno " + Str(r, e.Args[0]) + "] " + Str(r, e.Args[1])
		if file, ok := ownAttr(r, e, "filename"); ok && file != nil {
			text += ": " + Repr(r, file)
		}
		return text
	case len(e.Args) > 1 && e.Args[1] != nil && e.Class.IsSubclass(AxisError):
		text := "axis " + Str(r, e.Args[0]) + " is out of bounds for array of dimension " + Str(r, e.Args[1])
		if len(e.Args) > 2 && e.Args[2] != nil {
			return Str(r, e.Args[2]) + ": " + text
		}
		return text
	case len(e.Args) > 1 && e.Class.IsSubclass(AxisError):
		return Str(r, e.Args[0])
	case len(e.Args) > 1:
		return Repr(r, e.Args)
	case e.Class.IsSubclass(KeyError) && e.Cause == nil:
		return Repr(r, e.Args[0])
	}
	return Str(r, e.Args[0])
}

// Error gives the last line of a traceback, such as "ValueError: no data".
func (e *Exception) Error() (text string) {
	text = e.Class.Name
	defer func() { _ = recover() }() // arguments that cannot be printed are left out
	if message := e.Message(&Run{}); message != "" {
		text += ": " + message
	}
	return text
}

// TypeName names the type in the errors of packages that know nothing of scripts.
func (e *Exception) TypeName() string { return e.Class.Name }

func (e *Exception) Unwrap() error { return e.Cause }

// Caught returns the exception that a recovered value stands for, or nil if the
// panic is not a script's failure.
func Caught(recovered any) *Exception {
	switch x := recovered.(type) {
	case *Exception:
		return x
	case *jitcode.Exception:
		e, _ := x.Value.(*Exception)
		return e
	case *fault.Error, interface{ Addr() uintptr }:
		err := fault.Recovered(x)
		return &Exception{Class: classOf(err), Args: Tuple{err.Error()}, Cause: err}
	}
	return nil
}

func classOf(err *fault.Error) *Type {
	name := fault.Exception(err)
	if name == OSError.Name {
		return osErrorClass(err)
	}
	for _, class := range ExceptionClasses {
		if class.Name == name {
			return class
		}
	}
	return RuntimeError
}

func osErrorClass(err error) *Type {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return FileNotFoundError
	case errors.Is(err, syscall.ENOTEMPTY): // which Go counts as ErrExist
	case errors.Is(err, fs.ErrExist):
		return FileExistsError
	case errors.Is(err, fs.ErrPermission):
		return PermissionError
	case errors.Is(err, syscall.EISDIR):
		return IsADirectoryError
	case errors.Is(err, syscall.ENOTDIR):
		return NotADirectoryError
	}
	return OSError
}

// ToException returns what "raise x" raises.
func ToException(r *Run, x any) *Exception {
	if class, ok := x.(*Type); ok && class.IsSubclass(BaseException) {
		x = class.construct(r, nil, nil)
	}
	if e, ok := x.(*Exception); ok {
		return e
	}
	panic(NewException(TypeError, "exceptions must derive from BaseException"))
}

// Matches reports whether "except classes" catches e.
func Matches(e *Exception, classes any) bool {
	if tuple, ok := Unwrap(classes).(Tuple); ok {
		return slices.ContainsFunc(tuple, func(class any) bool { return matchesClass(e, class) })
	}
	return matchesClass(e, classes)
}

func matchesClass(e *Exception, x any) bool {
	class, ok := x.(*Type)
	if !ok || !class.IsSubclass(BaseException) {
		Raise(TypeError, "catching classes that do not inherit from BaseException is not allowed")
	}
	return e.Class.IsSubclass(class)
}
